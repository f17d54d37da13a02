package workload

import (
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/trace"
)

// secondColumn is the time at which a bin starts.
const secondColumn = "second"

// predict prints the state of each row of a Counts table, and of each bin of
// any other format. A row that is in no bin has an empty cell.
func predict(ctx context.Context, file *model.File, rows table.Stream) error {
	b, err := open(file)
	if err != nil {
		return err
	}
	set, err := trace.Read(ctx, rows.Inputs, trace.Options{
		TraceReading: b.Reading, DecimalMark: rows.DecimalMark, WholeNames: true, Rows: true, Keep: rows.Keep,
	})
	if err != nil {
		return err
	}
	states := make([][]uint8, len(set.Traces))
	for i, t := range set.Traces {
		if t.Format != v1alpha1.FormatCounts {
			if t.Rows, err = binRows(t, set.Bin, rows.Keep); err != nil {
				return fmt.Errorf("--keep: %w", err)
			}
		}
		if states[i], err = b.decode(t); err != nil {
			return fmt.Errorf("%s: %w", t.Name, err)
		}
	}
	out := csv.NewWriter(rows.Out)
	write(out, append(slices.Clone(rows.Keep), "state"))
	var cells []string
	for i, t := range set.Traces {
		for _, row := range t.Rows {
			if cells = append(append(cells[:0], row.Kept...), ""); row.Bin >= 0 {
				cells[len(row.Kept)] = strconv.Itoa(int(states[i][row.Bin]))
			}
			write(out, cells)
		}
	}
	for _, dropped := range set.Dropped {
		rows.Warn(fmt.Sprintf("%s: left out: %s (%d in all)", dropped.First, dropped.Reason, dropped.Rows))
	}
	for _, warning := range set.Warnings {
		rows.Warn(warning)
	}
	out.Flush()
	return out.Error()
}

// decode returns the states of a trace's bins, by the model's trace of its name or else its only one.
func (b *body) decode(t *trace.Trace) (_ []uint8, err error) {
	m := b.members()[0]
	if len(b.Shapes) > 1 {
		if m, err = b.find(t.Name); err != nil {
			return nil, fmt.Errorf("the file must have the name of one of the model's traces: %w", err)
		}
	}
	if err := t.Arrange(m.Columns); err != nil {
		return nil, err
	}
	return m.Decode(t.Matrix())
}

// binRows makes a row of each bin, which can keep its time and its counts.
func binRows(t *trace.Trace, width time.Duration, keep []string) ([]trace.Row, error) {
	rows := make([]trace.Row, len(t.Positions))
	for bin := range rows {
		rows[bin].Bin = bin
	}
	for _, name := range keep {
		column, err := table.Find(append(slices.Clone(t.Columns), secondColumn), name)
		if err != nil {
			return nil, err
		}
		for bin, position := range t.Positions {
			value := startOf(position, width)
			if column < len(t.Columns) {
				value = t.Counts[bin*len(t.Columns)+column]
			}
			rows[bin].Kept = append(rows[bin].Kept, strconv.FormatFloat(value, 'f', -1, 64))
		}
	}
	return rows, nil
}

// startOf returns the second at which a bin starts.
func startOf(position int64, width time.Duration) float64 {
	return float64(position) * (float64(width) / 1e3) / 1e6 // exact in microseconds
}

// write leaves errors to the writer, which keeps the first until it is asked.
func write(out *csv.Writer, cells []string) {
	for i, cell := range cells {
		cells[i] = table.Escape(cell)
	}
	_ = out.Write(cells)
}
