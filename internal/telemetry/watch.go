package telemetry

import (
	"context"
	"fmt"
	"iter"
	"time"

	"github.com/joulemap/joulemap/internal/sensor"
)

// Observation is one window on this machine.
type Observation struct {
	// Time is when the window ended.
	Time   time.Time
	Sample Sample
	// Energy is the meter's count at that time, or MeterErr why there is none.
	Energy   Energy
	MeterErr error
}

// MeterState says in a sentence where power comes from, or why there is none.
func (o Observation) MeterState() string {
	if o.MeterErr != nil {
		return o.MeterErr.Error()
	}
	return fmt.Sprintf("the %s meter gives %s power every %gs", o.Energy.Meter, o.Energy.Scope, o.Energy.ResolutionSeconds)
}

// Watch yields this machine's features and mean power, or the reason why it
// cannot read the features, once for each window until ctx ends. The first
// window is at most a second, so that a node is not left without features for
// long after a restart.
func Watch(ctx context.Context, procfs string, meter *sensor.Meter, window time.Duration) iter.Seq2[Observation, error] {
	return func(yield func(Observation, error) bool) {
		var before *sensor.Reading
		var last Observation
		for {
			after, err := sensor.Read(procfs)
			seen, wait := Observation{Time: time.Now()}, window
			seen.Energy, seen.MeterErr = meter.Read()
			if err == nil && before == nil {
				wait = min(window, time.Second)
			} else {
				if err == nil {
					seen.Sample, err = Between(before, after)
				}
				// A meter that was away for most of the window says little about it.
				covered := seen.Energy.Seconds - last.Energy.Seconds
				if err == nil && last.MeterErr == nil && covered > seen.Time.Sub(last.Time).Seconds()/2 {
					seen.Sample.SetPower((seen.Energy.Joules-last.Energy.Joules)/covered, seen.Energy.Scope)
				}
				if !yield(seen, err) {
					return
				}
			}
			before, last = after, seen
			if !pollUntil(ctx, meter, time.Now().Add(wait)) {
				return
			}
		}
	}
}

// pollUntil keeps the meter's count right until end, and is false if ctx ends first.
func pollUntil(ctx context.Context, meter *sensor.Meter, end time.Time) bool {
	for {
		left, poll := time.Until(end), meter.Poll()
		select {
		case <-ctx.Done():
			return false
		case <-time.After(min(left, poll)):
		}
		if left <= poll {
			return true
		}
		_, _ = meter.Read() // a failure shows as time that the count does not cover
	}
}
