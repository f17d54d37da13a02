package trace

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

// tableFile is the state of reading a table of Counts or Events.
type tableFile struct {
	*builder
	roles
	rows *rows
	// clock is nil if there is no time column.
	clock *tableClock
}

func (b *builder) readTable(ctx context.Context, content io.Reader) (err error) {
	reader, err := table.NewReader(table.Input{Name: b.file, Open: func() (io.ReadCloser, error) { return io.NopCloser(content), nil }}, b.DecimalMark)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	t := tableFile{builder: b, rows: &rows{Reader: reader}}
	b.where = t.rows.where
	err = t.rows.each(ctx, t.begin)
	b.dropped.Merge(reader.Skipped)
	return err
}

// begin finds the format and the roles of the columns.
func (t *tableFile) begin() (_ visitor, err error) {
	if t.roles, err = t.findRoles(t.rows); err != nil {
		return nil, err
	}
	assumed := false
	if t.time >= 0 {
		if t.clock, assumed, err = t.newClock(t.rows, t.time); err != nil {
			return nil, err
		}
	}
	switch counts, err := t.findCounts(); {
	case err != nil:
		return nil, err
	case counts:
		return t.beginCounts()
	case assumed:
		t.set.Warn("%s: %q is taken to be in seconds; spec.timeUnit sets its unit", t.file, table.Shorten(t.rows.Header[t.time]))
	}
	return t.event, t.beginEvents()
}

// findCounts reports whether the table is one of Counts, and finds their
// columns. Unless the spec says so, it is if they have the names of counts, or
// if its rows have no times or come at even steps.
func (t *tableFile) findCounts() (_ bool, err error) {
	told := t.Format == v1alpha1.FormatCounts || t.trace.Format == v1alpha1.FormatCounts
	if t.Format == v1alpha1.FormatEvents || t.trace.Format == v1alpha1.FormatEvents && !told {
		return false, nil
	}
	if t.counts, err = t.namedCounts(t.rows); err != nil || len(t.counts) > 0 {
		return true, err
	}
	sure := told || t.clock == nil
	if !sure && (t.op >= 0 || !t.even()) {
		return false, nil
	}
	t.counts, err = t.rows.numericCounts(t.roles)
	return sure || len(t.counts) > 0, err
}

// even reports whether the first rows come at even steps, one for each disk.
func (t *tableFile) even() bool {
	var times []int64
	for _, cells := range t.rows.ahead {
		if at, ok, _ := t.clock.read(cells[t.time]); ok { // the full pass reports faults
			times = append(times, at)
		}
	}
	spacing := spacingOf(times, 0)
	return spacing.single >= 0.8 && (!spacing.repeats || t.disk >= 0)
}

// timeOf reads a row's time, and counts the row as unreadable if it has none.
func (t *tableFile) timeOf(cells []string) (int64, bool, error) {
	at, ok, err := t.clock.read(cells[t.time])
	if !ok && err == nil {
		t.unreadable("its time is neither a number that fits spec.timeUnit nor a date that starts with its year")
	}
	return at, ok, err
}

func (t *tableFile) wanted(cells []string) bool { return t.disk < 0 || picks(&t.disks, cells[t.disk]) }

func (t *tableFile) beginEvents() error {
	if t.clock == nil {
		return fmt.Errorf("%s: set spec.timeColumn to the one of %s that holds each request's time", t.file, table.List(t.rows.Header))
	}
	columns := readsAndWrites
	if t.op < 0 {
		columns = requestsOnly
	}
	if err := t.holds(v1alpha1.FormatEvents, columns, fmt.Sprintf("one request a row, timed by %q", table.Shorten(t.rows.Header[t.time]))); err != nil {
		return err
	}
	t.noteUnused(t.rows, []int{t.time, t.disk, t.op, t.size}, "not a request's time, disk, direction or size")
	return nil
}

func (t *tableFile) event(cells []string) error {
	if !t.wanted(cells) {
		return nil
	}
	at, ok, err := t.timeOf(cells)
	if !ok {
		return err
	}
	column, size := reads, int64(0)
	if t.op >= 0 {
		if column, ok = direction(cells[t.op]); !ok {
			t.skip(notTransfer)
			return nil
		}
	}
	if t.size >= 0 {
		if size, ok = whole(cells[t.size]); !ok {
			value, _, err := t.rows.Number(cells[t.size])
			if err != nil {
				return err
			}
			size = int64(min(max(value, 0), MaxRequestBytes))
		}
	}
	return t.request(at, column, size)
}

func (t *tableFile) beginCounts() (_ visitor, err error) {
	if len(t.counts) == 0 || len(t.counts) > maxColumns {
		return nil, fmt.Errorf("%s: %d of the columns %s could be counts; set spec.columns to 1 to %d of them, or spec.timeColumn if each row is one request",
			t.file, len(t.counts), table.List(t.rows.Header), maxColumns)
	}
	counted := "each row's counts, one step after another"
	if t.clock != nil {
		counted = fmt.Sprintf("each row's counts, timed by %q", table.Shorten(t.rows.Header[t.time]))
	}
	var keep []int
	if t.listener != nil {
		if keep, err = t.rows.Indexes(t.listener.Keep); err != nil {
			return nil, err
		}
	}
	if err := t.holds(v1alpha1.FormatCounts, t.rows.countNames(t.counts), counted); err != nil {
		return nil, err
	}
	if t.steps == nil {
		t.steps = &stepper{}
	}
	t.noteUnused(t.rows, append([]int{t.time, t.disk}, t.counts...), "not among the counts; spec.columns chooses them")
	values := make([]float64, len(t.counts))
	return func(cells []string) error {
		at, ok, err := t.countsOf(cells, values)
		if t.listener != nil && err == nil {
			row := Row{Bin: -1, time: at, timed: ok}
			for _, index := range keep {
				row.Kept = append(row.Kept, cells[index])
			}
			err = t.note(row)
		}
		if !ok || err != nil {
			return err
		}
		return t.step(at, values)
	}, nil
}

// countsOf reads a row into values, and returns its time if it is to be counted.
func (t *tableFile) countsOf(cells []string, values []float64) (at int64, ok bool, err error) {
	if !t.wanted(cells) {
		return 0, false, nil
	}
	if t.clock == nil {
		at = t.untimed(t.records + t.unread)
	} else if at, ok, err = t.timeOf(cells); !ok {
		return 0, false, err
	}
	for i, index := range t.counts {
		if values[i], ok, err = t.rows.Number(cells[index]); err != nil {
			return 0, false, err
		} else if !ok {
			t.unreadable("a count is missing or is not a number")
			return 0, false, nil
		} else if values[i] < 0 {
			return 0, false, fmt.Errorf("%s: %q is %v, and a count cannot be negative", t.where(), table.Shorten(t.rows.Header[index]), values[i])
		}
	}
	return at, true, nil
}
