package workload

import (
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/trace"
)

// secondColumn is the time at which a bin starts.
const secondColumn = "second"

// margin is how many bins on either side of a bin are decoded with it, where a trace comes in
// parts. The likeliest paths to all states agree long before they are that far back.
const margin = 2048

// predict prints the state of each row of a Counts table, and of each bin of
// any other format. A row that is in no bin has an empty cell.
func predict(ctx context.Context, file *model.File, rows table.Stream) error {
	b, err := open(file)
	if err != nil {
		return err
	}
	options := trace.Options{TraceReading: b.Reading, DecimalMark: rows.DecimalMark, WholeNames: true}
	if columns := b.Shapes[0].Columns; len(b.Shapes) == 1 && trace.OnlyInTables(columns) {
		options.Columns = nil // a few rows would not show which columns are counts
		for _, name := range columns {
			options.Columns = append(options.Columns, v1alpha1.ColumnName(name))
		}
	}
	d := decoder{body: b, keep: rows.Keep, out: csv.NewWriter(rows.Out)}
	set, err := trace.Stream(ctx, rows.Inputs, options, trace.Listener{Keep: rows.Keep, Part: d.part})
	if err != nil {
		return err
	}
	set.Dropped.Tell("left out: ", rows.Warn)
	for _, warning := range set.Warnings {
		rows.Warn(warning)
	}
	return nil
}

// decoder writes the states of traces that come in parts.
type decoder struct {
	*body
	keep  []string
	out   *csv.Writer
	begun bool
	// rows wait for the bins after them. counts are their bins, with some before.
	rows   []trace.Row
	counts []float64
}

func (d *decoder) part(t *trace.Trace, last bool) (err error) {
	if t.Format != v1alpha1.FormatCounts {
		if t.Rows, err = binRows(t, d.bin(), d.keep); err != nil {
			return fmt.Errorf("--keep: %w", err)
		}
	}
	states, err := d.decode(t)
	if err != nil {
		return fmt.Errorf("%s: %w", t.Name, err)
	}
	if !d.begun {
		table.WriteRow(d.out, append(slices.Clone(d.keep), "state"))
		d.begun = true
	}
	var cells []string
	for ; len(d.rows) > 0 && (last || d.rows[0].Bin < len(states)-margin); d.rows = d.rows[1:] {
		if cells = append(append(cells[:0], d.rows[0].Kept...), ""); d.rows[0].Bin >= 0 {
			cells[len(d.keep)] = strconv.Itoa(int(states[d.rows[0].Bin]))
		}
		table.WriteRow(d.out, cells)
	}
	spent := len(states)
	if !last {
		spent = max(0, spent-2*margin)
	}
	d.counts = slices.Delete(d.counts, 0, spent*len(t.Columns))
	shift(d.rows, -spent)
	d.out.Flush()
	return d.out.Error()
}

// decode adds a part, and returns the states of all bins in hand, by the model's trace of its name or else its only one.
func (d *decoder) decode(t *trace.Trace) (_ []uint8, err error) {
	m := d.members()[0]
	if len(d.Shapes) > 1 {
		if m, err = d.find(t.Name); err != nil {
			return nil, fmt.Errorf("the file must have the name of one of the model's traces: %w", err)
		}
	}
	if err := t.Arrange(m.Columns); err != nil {
		return nil, err
	}
	width := len(m.Columns)
	shift(t.Rows, len(d.counts)/width)
	d.rows, d.counts = append(d.rows, t.Rows...), append(d.counts, t.Counts...)
	return m.Decode(mat.NewDense(len(d.counts)/width, width, d.counts))
}

// shift renumbers the bins of the rows that are in one.
func shift(rows []trace.Row, by int) {
	for i := range rows {
		if rows[i].Bin >= 0 {
			rows[i].Bin += by
		}
	}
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
			rows[bin].Kept = append(rows[bin].Kept, table.Spell(value))
		}
	}
	return rows, nil
}

// startOf returns the second at which a bin starts.
func startOf(position int64, width time.Duration) float64 {
	return float64(position) * (float64(width) / 1e3) / 1e6 // exact in microseconds
}
