// Package simhost simulates a Linux server under load, as its procfs and its meter show it.
//
// The figures are plausible, not measured. They give the agent something to read
// in the sandbox, and the sample training data a known law to learn.
package simhost

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"
)

// The simulated hardware.
const (
	// CPUs is the number of logical processors.
	CPUs = 8
	// MemoryBytes is the installed memory.
	MemoryBytes = 32 << 30

	diskBytesPerSecond    = 400e6
	networkBytesPerSecond = 125e6
)

// noise is the relative standard deviation of each rate over one step.
const noise = 0.03

// Load is the share of each resource in use, from 0 to 1.
type Load struct {
	CPU, Disk, Network float64
}

// Watts is what a two-socket server draws under load, from 90 W to 320 W:
//
//	90 + 200·CPU^0.8 + 20·Disk + 10·Network
//
// The exponent makes the first busy cores cost the most, as they wake the package.
func Watts(load Load) float64 {
	return 90 + 200*math.Pow(load.CPU, 0.8) + 20*load.Disk + 10*load.Network
}

// Host is one simulated server. It is not safe for concurrent use.
type Host struct {
	dir string
	rng *rand.Rand
	// sysfs is where the meter's files go, or "" if there is no meter.
	sysfs string

	// Counters keep their fractions, so that short steps lose nothing to rounding.
	uptime                                time.Duration
	cpus                                  [CPUs]cpuTime
	interrupts, softIRQs, switches, forks float64
	faults, majorFaults                   float64
	readBytes, writtenBytes, diskSeconds  float64
	receivedBytes, sentBytes              float64

	// Gauges.
	running, blocked       float64
	usedBytes, cachedBytes float64
	dirtyBytes             float64
	loadAverages           [3]float64
}

// cpuTime is the seconds that one processor has spent in each mode.
type cpuTime struct {
	user, system, idle, ioWait, softIRQ float64
}

// New returns a host that has just booted. Its files appear in dir, which stands
// for /proc, at the first call of Advance.
func New(dir string, rng *rand.Rand) *Host {
	return &Host{dir: dir, rng: rng}
}

// Advance runs the host under load for d, and replaces each of its files atomically.
func (h *Host) Advance(d time.Duration, load Load) error {
	if d < 0 {
		return fmt.Errorf("cannot advance a host by %v", d)
	}
	for _, share := range []float64{load.CPU, load.Disk, load.Network} {
		if share < 0 || share > 1 || math.IsNaN(share) {
			return fmt.Errorf("load %+v is not between 0 and 1", load)
		}
	}
	h.uptime += d
	h.advanceCPUs(d.Seconds(), load)
	h.advanceCounters(d.Seconds(), load)
	h.advanceGauges(d.Seconds(), load)
	if h.sysfs != "" {
		if err := WriteMeter(h.sysfs, Watts(load)); err != nil {
			return err
		}
	}
	return h.write()
}

func (h *Host) advanceCPUs(seconds float64, load Load) {
	for i := range h.cpus {
		busy := seconds * min(1, h.jitter(0.005+0.995*load.CPU))
		system := busy * h.jitter(0.08+0.1*load.Disk)
		softIRQ := busy * h.jitter(0.002+0.06*load.Network)
		ioWait := (seconds - busy) * h.jitter(0.15*load.Disk)
		cpu := &h.cpus[i]
		cpu.user += busy - system - softIRQ
		cpu.system += system
		cpu.softIRQ += softIRQ
		cpu.ioWait += ioWait
		cpu.idle += seconds - busy - ioWait
	}
}

func (h *Host) advanceCounters(seconds float64, load Load) {
	count := func(counter *float64, perSecond float64) { *counter += seconds * h.jitter(perSecond) }
	count(&h.interrupts, 300+8000*load.CPU+4000*load.Disk+20000*load.Network)
	count(&h.softIRQs, 200+3000*load.CPU+2000*load.Disk+25000*load.Network)
	count(&h.switches, 500+20000*load.CPU+8000*load.Disk+12000*load.Network)
	count(&h.forks, 2+40*load.CPU)
	count(&h.faults, 200+50000*load.CPU)
	count(&h.majorFaults, 20*load.Disk)
	count(&h.readBytes, 0.6*diskBytesPerSecond*load.Disk)
	count(&h.writtenBytes, 50e3+0.4*diskBytesPerSecond*load.Disk)
	count(&h.receivedBytes, 5e3+networkBytesPerSecond*load.Network)
	count(&h.sentBytes, 3e3+0.6*networkBytesPerSecond*load.Network)
	h.diskSeconds += seconds * min(1, h.jitter(0.001+load.Disk))
}

func (h *Host) advanceGauges(seconds float64, load Load) {
	h.running = h.jitter(CPUs * load.CPU)
	h.blocked = h.jitter(2 * load.Disk)
	h.usedBytes = h.jitter(MemoryBytes * (0.08 + 0.35*load.CPU))
	h.cachedBytes = h.jitter(MemoryBytes * (0.1 + 0.2*load.Disk))
	h.dirtyBytes = h.jitter(1e6 + diskBytesPerSecond*load.Disk)
	for i, minutes := range []float64{1, 5, 15} {
		weight := 1 - math.Exp(-seconds/(60*minutes))
		h.loadAverages[i] += weight * (h.running + h.blocked - h.loadAverages[i])
	}
}

// jitter is cut off at three standard deviations, so no counter ever runs backwards.
func (h *Host) jitter(mean float64) float64 {
	return mean * (1 + noise*max(-3, min(3, h.rng.NormFloat64())))
}
