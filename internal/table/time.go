package table

import (
	"regexp"
	"strings"
	"time"
)

var (
	yearFirst = append([]string{"2006-01-02T15:04"}, withClocks("2006-01-02", "2006/01/02", "2006.01.02")...)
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
		if moment, ok := isoTime(cell); ok {
			return moment, true
		}
		layouts = yearFirst
	case (strings.Contains(cell, "20") || strings.Contains(cell, "19")) && laterYear.MatchString(cell):
		layouts = yearLast
	}
	for _, layout := range layouts {
		if moment, err := time.ParseInLocation(layout, cell, time.UTC); err == nil {
			return moment, true
		}
	}
	return time.Time{}, false
}

// isoTime reads the commonest dates by way of RFC 3339, which the time package parses five times as fast as other layouts.
func isoTime(cell string) (moment time.Time, ok bool) {
	const date, clock = len(time.DateOnly), len(time.DateTime)
	if len(cell) < clock || cell[4] != '-' || cell[date] != ' ' && cell[date] != 'T' {
		return moment, false
	}
	text := append(make([]byte, 0, 64), cell...)
	if text[date] = 'T'; !strings.ContainsAny(cell[clock:], "Z+-") {
		text = append(text, 'Z')
	}
	err := moment.UnmarshalText(text)
	return moment, err == nil
}
