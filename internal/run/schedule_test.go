package run

import (
	"testing"
	"time"
)

func TestNextTick(t *testing.T) {
	after := time.Date(2026, 7, 1, 12, 0, 0, 0, time.FixedZone("", -7*3600))
	for schedule, want := range map[string]string{
		"0 3 * * *":                       "2026-07-02T03:00:00Z",
		"CRON_TZ=Europe/Madrid 0 3 * * *": "2026-07-02T01:00:00Z",
		"CRON_TZ=Europe/Madrid":           "",
		"0 0 30 2 *":                      "",
		"daily":                           "",
	} {
		next, err := NextTick(schedule, after)
		if (err != nil) != (want == "") || err == nil && next.UTC().Format(time.RFC3339) != want {
			t.Errorf("%q: got %v, %v; want %q", schedule, next, err, want)
		}
	}
}
