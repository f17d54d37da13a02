package telemetry

import (
	"context"
	"iter"
	"time"

	"github.com/joulemap/joulemap/internal/sensor"
)

// Watch yields this machine's features, or the reason why it cannot, once for
// each window until ctx ends. The first window is at most a second, so that a
// node is not left without features for long after a restart.
func Watch(ctx context.Context, procfs string, window time.Duration) iter.Seq2[Sample, error] {
	return func(yield func(Sample, error) bool) {
		var before *sensor.Reading
		for {
			after, err := sensor.Read(procfs)
			wait := window
			switch {
			case err != nil:
				if !yield(nil, err) {
					return
				}
			case before == nil:
				wait = min(window, time.Second)
			case !yield(Between(before, after)):
				return
			}
			before = after
			select {
			case <-ctx.Done():
				return
			case <-time.After(wait):
			}
		}
	}
}
