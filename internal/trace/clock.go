package trace

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/joulemap/joulemap/internal/table"
)

// unixNano returns a moment as a time that bins can hold.
func unixNano(moment time.Time) (int64, bool) {
	return moment.UnixNano(), math.Abs(float64(moment.Unix())) < maxNumber/1e9-100
}

// tableClock reads the cells of a table's time column.
type tableClock struct {
	number func(cell string) (float64, bool, error)
	// unit is the nanoseconds in one of a numeric time.
	unit int64
	// minute and zone are the last date's text around its seconds, and base is that minute's time.
	minute, zone string
	base         int64
}

func (c *tableClock) read(cell string) (at int64, ok bool, err error) {
	// Only the table knows whether the point in 1.000 marks thousands.
	if at, ok := nanoseconds(cell, c.unit); ok && (len(cell) < 5 || len(cell) > 7 || cell[len(cell)-4] != '.') {
		return at, true, nil
	}
	if at, ok := c.date(cell); ok {
		return at, true, nil
	}
	value, ok, err := c.number(cell)
	units, fraction := math.Modf(value)
	if math.Abs(value*float64(c.unit)) >= maxNumber/2 {
		return 0, false, err
	}
	return int64(units)*c.unit + int64(math.Round(fraction*float64(c.unit))), ok, err
}

// date parses in full only once a minute, since that costs more than all else in a row.
func (c *tableClock) date(cell string) (int64, bool) {
	const secondsAt = len("2006-01-02 15:04:")
	if c.minute != "" && len(cell) >= secondsAt+2+len(c.zone) && cell[:secondsAt] == c.minute && strings.HasSuffix(cell, c.zone) {
		if seconds, ok := nanoseconds(cell[secondsAt:len(cell)-len(c.zone)], int64(time.Second)); ok && seconds < int64(time.Minute) {
			return c.base + seconds, true
		}
	}
	moment, parsed := table.Time(cell)
	at, ok := unixNano(moment)
	if parsed && ok && len(cell) > secondsAt && cell[secondsAt-1] == ':' {
		c.minute, c.zone = cell[:secondsAt], strings.TrimLeft(cell[secondsAt:], "0123456789.,")
		c.base = at - int64(moment.Second())*int64(time.Second) - int64(moment.Nanosecond())
	}
	return at, parsed && ok
}

var timeUnits = map[string]time.Duration{"s": time.Second, "ms": time.Millisecond, "us": time.Microsecond, "ns": time.Nanosecond}

// unitWords are the ways in which a column's name gives its unit.
var unitWords = map[string]*regexp.Regexp{
	"s":  regexp.MustCompile(`(?i)(^|[^\pL])(s|secs?|seconds?)\W*$`),
	"ms": regexp.MustCompile(`(?i:(^|[^\pL])(ms|msecs?|millis|milliseconds?))\W*$|[a-z]Ms$`),
	"us": regexp.MustCompile(`(?i:(^|[^\pL])([uµ]s|usecs?|micros|microseconds?))\W*$|[a-z]Us$`),
	"ns": regexp.MustCompile(`(?i:(^|[^\pL])(ns|nsecs?|nanos|nanoseconds?))\W*$|[a-z]Ns$`),
}

// unitOf returns the unit that a column's name gives, or else the one in which
// its middle value is a Unix time from 1990 to 2096, or "".
func unitOf(name string, values []float64) string {
	for unit, word := range unitWords {
		if word.MatchString(name) {
			return unit
		}
	}
	slices.Sort(values)
	for unit, length := range timeUnits {
		if seconds := values[len(values)/2] * length.Seconds(); seconds > 6.3e8 && seconds < 4e9 {
			return unit
		}
	}
	return ""
}

// iostatClock reads the lines of iostat -t, whose dates follow the locale.
type iostatClock struct {
	set bool
	now int64
	// dates are the last date read with the month first and with the day first,
	// each zero if impossible, and day is what it was taken for.
	dates [2]time.Time
	day   time.Time
}

var localStamp = regexp.MustCompile(`^(\d\d?)[/.-](\d\d?)[/.-](\d\d|\d{4}) (\d\d:\d\d:\d\d)( [AP]M)?( [A-Z]+)?$`)

// read reports whether a line is a time stamp. Nothing says whether the day or
// the month comes first, but only the time between reports matters: a new date
// is as few days after the last as either order makes it.
func (c *iostatClock) read(line string) bool {
	moment, ok := table.Time(line)
	if zoned, err := time.Parse("2006-01-02T15:04:05-0700", line); err == nil {
		moment, ok = zoned, true
	} else if parts := localStamp.FindStringSubmatch(line); parts != nil {
		layout := time.TimeOnly
		if parts[5] != "" {
			layout = "03:04:05 PM"
		}
		clock, err := time.Parse(layout, parts[4]+parts[5])
		ok = err == nil && c.advance(parts[1]+"/"+parts[2]+"/"+parts[3][len(parts[3])-2:])
		moment = c.day.Add(clock.Sub(clock.Truncate(day)))
	}
	at, inRange := unixNano(moment)
	if ok && inRange {
		c.now, c.set = at, true
	}
	return ok && inRange
}

func (c *iostatClock) advance(date string) bool {
	var dates [2]time.Time
	var next time.Time
	for i, layout := range []string{"1/2/06", "2/1/06"} {
		dates[i], _ = time.Parse(layout, date)
		if dates[i].IsZero() || c.dates[i].IsZero() || dates[i].Before(c.dates[i]) {
			continue
		}
		if later := c.day.Add(dates[i].Sub(c.dates[i])); next.IsZero() || later.Before(next) {
			next = later
		}
	}
	for _, day := range []time.Time{next, dates[0], dates[1]} {
		if !day.IsZero() {
			c.dates, c.day = dates, day
			return true
		}
	}
	return false
}
