package table

import (
	"regexp"
	"time"
)

var (
	yearFirst = append([]string{time.RFC3339, time.DateTime, "2006-01-02T15:04:05", "2006-01-02T15:04"}, withClocks("2006-01-02", "2006/01/02", "2006.01.02")...)
	yearLast  = append([]string{time.RFC1123, time.RFC1123Z, time.UnixDate, time.ANSIC},
		withClocks("2.1.2006", "2 Jan 2006", "2-Jan-2006", "2 January 2006", "Jan 2, 2006", "Jan 2 2006", "January 2, 2006")...)
	laterYear = regexp.MustCompile(`^.{3,26}[ .-](19|20)\d\d\b`)
)

func withClocks(dates ...string) (layouts []string) {
	for _, date := range dates {
		for _, clock := range []string{" 15:04:05", " 15:04", "", " 15:04:05Z07:00", " 15:04:05 -0700", " 3:04:05 PM", " 3:04 PM"} {
			layouts = append(layouts, date+clock)
		}
	}
	return layouts
}

// Time reads a date that starts with its year, names its month, or has dots, in UTC
// unless it gives an offset. Others, such as 01/02/2026, leave open which number is the day.
func Time(cell string) (time.Time, bool) {
	var layouts []string
	switch {
	case len(cell) < len("2.1.2006") || len(cell) > 50:
	case cell[4] == cell[7] && (cell[4] == '-' || cell[4] == '/' || cell[4] == '.'):
		layouts = yearFirst
	case laterYear.MatchString(cell):
		layouts = yearLast
	}
	for _, layout := range layouts {
		if moment, err := time.ParseInLocation(layout, cell, time.UTC); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

func seconds(cell string) (float64, bool) {
	moment, ok := Time(cell)
	return float64(moment.UnixMicro()) / 1e6, ok
}
