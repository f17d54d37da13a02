package sensor

import (
	"errors"
	"fmt"
	"sync"
	"time"
)

// What a meter covers.
const (
	// ScopeWall is the whole machine or board.
	ScopeWall = "Wall"
	// ScopeCPUPackage is the processor sockets alone.
	ScopeCPUPackage = "CPUPackage"
)

// ErrNoMeter says that a machine has no meter that can be read.
var ErrNoMeter = errors.New("the node has no meter")

// Energy is what a [Meter] has counted. The difference between two of them is
// the energy used in between.
type Energy struct {
	Joules float64 `json:"joules"`
	// Seconds is the time that Joules covers. It leaves out times when the meter
	// could not be read, and starts over when the process does.
	Seconds float64 `json:"seconds"`
	// Scope is what the meter covers: Wall or CPUPackage.
	Scope string `json:"scope"`
	// Meter is its kind: acpi, ina3221 or rapl.
	Meter string `json:"meter"`
	// ResolutionSeconds is how often the meter gives a new value.
	ResolutionSeconds float64 `json:"resolutionSeconds"`
}

// device is a meter that has been found and has taken its first reading.
type device struct {
	// advance reads it again, and returns the joules since the last reading.
	advance func(elapsed time.Duration) (float64, error)
	// resolution is how often it has a new value, and poll how often it has to be read.
	resolution, poll time.Duration
}

// drivers are in order of preference. open returns nil if there is no such device.
var drivers = []struct {
	name, scope string
	open        func(sysfs string) (*device, error)
}{
	{"acpi", ScopeWall, openACPI},
	{"ina3221", ScopeWall, openNano},
	{"ina3221", ScopeWall, openOrin},
	{"rapl", ScopeCPUPackage, openRAPL},
}

// Meter adds up the energy that a machine uses. It keeps to the first kind of
// meter that works, so its scope never changes. It is safe for concurrent use.
type Meter struct {
	sysfs string

	mutex  sync.Mutex
	device *device
	last   time.Time
	total  Energy
}

// NewMeter returns the meter of the sysfs that is mounted at root. It starts
// counting at the first call of Read.
func NewMeter(root string) *Meter { return &Meter{sysfs: root} }

// Read brings the count up to now. The error is an [ErrNoMeter] until a meter has worked.
func (m *Meter) Read() (Energy, error) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	now := time.Now()
	elapsed := now.Sub(m.last)
	m.last = now
	if m.device == nil {
		if err := m.open(); err != nil {
			return Energy{}, err
		}
		return m.total, nil
	}
	joules, err := m.device.advance(elapsed)
	if err != nil {
		m.device = nil // a reloaded driver may come back under another path
		return Energy{}, err
	}
	m.total.Joules += joules
	m.total.Seconds += elapsed.Seconds()
	// Some hypervisors show their guests a counter that never moves.
	if m.total.Joules == 0 && m.total.Seconds >= 1 {
		return Energy{}, fmt.Errorf("%w: its %s counter stands still", ErrNoMeter, m.total.Meter)
	}
	return m.total, nil
}

// Poll is the longest that may pass between calls of Read for the count to be right.
func (m *Meter) Poll() time.Duration {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.device == nil {
		return time.Minute
	}
	return m.device.poll
}

func (m *Meter) open() error {
	var failure error
	for _, driver := range drivers {
		if m.total.Meter != "" && m.total.Meter != driver.name {
			continue
		}
		found, err := driver.open(m.sysfs)
		if found != nil {
			m.device, m.total.Meter, m.total.Scope, m.total.ResolutionSeconds = found, driver.name, driver.scope, found.resolution.Seconds()
			return nil
		}
		failure = errors.Join(failure, err)
	}
	switch {
	case m.total.Meter != "":
		return errors.Join(fmt.Errorf("the %s meter has stopped working", m.total.Meter), failure)
	case failure != nil:
		return fmt.Errorf("%w that can be read: %w", ErrNoMeter, failure)
	}
	return ErrNoMeter
}

// gauge makes a device of a meter that shows watts, by the trapezoid rule.
func gauge(name string, resolution, poll time.Duration, read func() (float64, error)) (*device, error) {
	// Firmware without a sensor reports zero, or all bits set.
	const maxWatts = 100_000
	checked := func() (float64, error) {
		watts, err := read()
		if err == nil && (watts <= 0 || watts > maxWatts) {
			err = fmt.Errorf("%s shows %.0f W", name, watts)
		}
		return watts, err
	}
	before, err := checked()
	if err != nil {
		return nil, err
	}
	return &device{resolution: resolution, poll: poll, advance: func(elapsed time.Duration) (float64, error) {
		after, err := checked()
		joules := (before + after) / 2 * elapsed.Seconds()
		before = after
		return joules, err
	}}, nil
}
