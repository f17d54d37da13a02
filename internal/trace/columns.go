package trace

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

// Column names, as [table.Key] reduces them. Of several patterns, the first that matches wins.
var (
	timeNames = []*regexp.Regexp{
		regexp.MustCompile(`^(timestamp|datetime|unixtime|epoch|arrival(time)?|starttime)` + unitSuffix + `$`),
		regexp.MustCompile(`^(time|ts|t|elapsed)` + unitSuffix + `$`),
		regexp.MustCompile(`^(seconds?|secs?|ms|us|ns|date)$`),
	}
	diskNames    = regexp.MustCompile(`^(disk|device|dev|volume)(name|id)?$`)
	opNames      = regexp.MustCompile(`^((io|request|req)?(op|operation|type|direction)(type|code)?|dir|rw|rwbs|readwrite|action|kind)$`)
	sizeNames    = regexp.MustCompile(`^((io|request|req|block)?(size|length|len)(b|bytes)?|bytes)$`)
	readNames    = regexp.MustCompile(`^read(s|count|ios|ops|requests)?$`)
	writeNames   = regexp.MustCompile(`^write(s|count|ios|ops|requests)?$`)
	requestNames = regexp.MustCompile(`^(requests|counts?|ios|ops|arrivals|events|hits)$`)
)

const unitSuffix = `(utc|[muµn]?s|[mun]?secs?|(milli|micro|nano)?seconds?|millis|micros|nanos)?`

// roles are the indexes of the columns that are read, each -1 if there is none.
type roles struct {
	time, disk, op, size int
	counts               []int
}

func (r *rows) named(pattern *regexp.Regexp) int {
	return slices.IndexFunc(r.Header, func(name string) bool { return pattern.MatchString(table.Key(name)) })
}

// mostly reports whether a test holds for more than half of a column's first cells.
func (r *rows) mostly(column int, test func(cell string) bool) bool {
	passed := 0
	for _, cells := range r.ahead {
		if test(cells[column]) {
			passed++
		}
	}
	return 2*passed > len(r.ahead)
}

// numbers returns those among a column's first cells, or nil if most are not numbers.
func (r *rows) numbers(column int) ([]float64, error) {
	var values []float64
	for _, cells := range r.ahead {
		value, ok, err := r.Number(cells[column])
		if err != nil {
			return nil, err
		} else if ok {
			values = append(values, value)
		}
	}
	if 2*len(values) <= len(r.ahead) {
		return nil, nil
	}
	return values, nil
}

// findRoles finds all but the counts.
func (b *builder) findRoles(r *rows) (found roles, err error) {
	found = roles{time: -1, disk: r.named(diskNames), op: -1, size: r.named(sizeNames)}
	for _, pattern := range timeNames {
		if found.time < 0 {
			found.time = r.named(pattern)
		}
	}
	for i, name := range r.Header {
		if found.time < 0 && r.mostly(i, func(cell string) bool { _, ok := table.Time(cell); return ok }) {
			found.time = i
		}
		if found.op < 0 && opNames.MatchString(table.Key(name)) && r.mostly(i, func(cell string) bool { _, ok := direction(cell); return ok }) {
			found.op = i
		}
	}
	if b.TimeColumn != "" {
		if found.time, err = table.Find(r.Header, string(b.TimeColumn)); err != nil {
			return found, fmt.Errorf("spec.timeColumn: %s: %w", b.file, err)
		}
	}
	return found, nil
}

// namedCounts returns the columns that the spec, an earlier file or their own names mark as counts.
func (b *builder) namedCounts(r *rows) ([]int, error) {
	var wanted []string
	for _, name := range b.Columns {
		wanted = append(wanted, string(name))
	}
	if b.trace.Format == v1alpha1.FormatCounts {
		wanted = b.trace.Columns
	}
	if len(wanted) > 0 {
		indexes, err := r.Indexes(wanted)
		if err != nil {
			return nil, fmt.Errorf("spec.columns: %w", err)
		}
		return indexes, nil
	}
	absent := func(index int) bool { return index < 0 }
	if both := slices.DeleteFunc([]int{r.named(readNames), r.named(writeNames)}, absent); len(both) > 0 {
		return both, nil
	}
	return slices.DeleteFunc([]int{r.named(requestNames)}, absent), nil
}

// numericCounts returns the columns of numbers that have no other role and do not number
// the rows. One that is headed by a number is left out: its file may have no header.
func (r *rows) numericCounts(found roles) ([]int, error) {
	var counts []int
	for i, name := range r.Header {
		if _, unnamed := whole(name); unnamed {
			continue
		}
		values, err := r.numbers(i)
		if err != nil {
			return nil, err
		}
		numbering := len(values) > 3
		for at := 1; at < len(values); at++ {
			numbering = numbering && values[at] == values[at-1]+1
		}
		if values != nil && !numbering && i != found.time && i != found.disk {
			counts = append(counts, i)
		}
	}
	return counts, nil
}

// countNames spells the usual names one way, so that traces compare.
func (r *rows) countNames(counts []int) []string {
	names := make([]string, len(counts))
	for i, index := range counts {
		if names[i] = table.Key(r.Header[index]); !slices.Contains(readsAndWrites, names[i]) && names[i] != requestsOnly[0] {
			names[i] = r.Header[index]
		}
	}
	return names
}

// noteUnused lists the columns that are not among used.
func (b *builder) noteUnused(r *rows, used []int, reason string) {
	for i, name := range r.Header {
		unused := v1alpha1.UnusedColumn{Name: table.Shorten(name), Reason: reason}
		if !slices.Contains(used, i) && len(b.set.Unused) < maxUnused && !slices.Contains(b.set.Unused, unused) {
			b.set.Unused = append(b.set.Unused, unused)
		}
	}
}

// newClock prepares to read a column of times. assumed is set if nothing gives their unit.
func (b *builder) newClock(r *rows, column int) (clock *tableClock, assumed bool, err error) {
	values, err := r.numbers(column)
	unit := b.TimeUnit
	if unit == "" && values != nil {
		unit = unitOf(r.Header[column], values)
		assumed = unit == ""
	}
	return &tableClock{number: r.Number, unit: int64(timeUnits[cmp.Or(unit, "s")])}, assumed, err
}
