package run

import (
	"fmt"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// NextTick returns the schedule's first time after a moment, or zero without a
// schedule. Ticks that pass during a run or an outage count as one.
func NextTick(schedule string, after time.Time) (time.Time, error) {
	if schedule == "" {
		return time.Time{}, nil
	}
	if !strings.Contains(schedule, " ") && !strings.HasPrefix(schedule, "@") { // the parser panics on a lone time zone
		return time.Time{}, fmt.Errorf("%q is not a five-field cron expression", schedule)
	}
	parsed, err := cron.ParseStandard(schedule)
	if err != nil {
		return time.Time{}, err
	}
	next := parsed.Next(after.UTC())
	if next.IsZero() {
		return next, fmt.Errorf("%q names no date that exists", schedule)
	}
	return next, nil
}
