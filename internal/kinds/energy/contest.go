package energy

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/internal/table"
)

const (
	// leastFreshRows are needed to judge a model by.
	leastFreshRows = 3 * stretches
	// A new model is not promoted if its error is clearlyWorse times the served one's,
	// and higher by leastExcess of the watts, or of the rows for classes.
	clearlyWorse, leastExcess = 1.25, 0.02
)

// Continues has each retrain judged against the served model.
func (r resource) Continues() bool { return r.Spec.Data.Curve == nil }

// contest says why a new model must not replace the served one, or returns "". The two
// are compared on held-out rows that are newer than any the served one has seen.
func (f *fitter) contest(ctx context.Context, served *body, outcomes []outcome) (string, error) {
	columns := make([]*table.Column, len(served.Features))
	for i, feature := range served.Features {
		if columns[i], _ = f.Column("", feature.Name); columns[i] == nil || f.clock == nil || served.LastSample == 0 || served.Scope != f.body.Scope {
			return "", nil
		}
	}
	var ours, theirs []float64
	whole := 0.0
	for _, o := range outcomes {
		rival := served.find(o.Name)
		batch := make(table.Batch, len(columns))
		var fresh []int
		for i, row := range o.heldOut {
			if rival != nil && f.clock.Values[row] > served.LastSample && !slices.ContainsFunc(columns, func(c *table.Column) bool { return c.IsGap(row) }) {
				fresh, ours = append(fresh, row), append(ours, f.loss(&f.body, o.chosen.verdicts[i], row))
			}
		}
		if fresh == nil {
			continue
		}
		if f.watts != nil {
			whole += floats.Sum(table.Gather(f.watts.Values, fresh))
		} else {
			whole += float64(len(fresh))
		}
		for i, column := range columns {
			batch[i] = table.Gather(column.Values, fresh)
		}
		predictions, err := served.predict(ctx, rival, batch)
		if err != nil {
			return "", err
		}
		for i, p := range predictions {
			theirs = append(theirs, f.loss(served, p.verdict, fresh[i]))
		}
	}
	rows := len(ours)
	excess := func(from, to int) float64 { return floats.Sum(ours[from:to]) - floats.Sum(theirs[from:to]) }
	if rows < leastFreshRows || floats.Sum(ours) <= clearlyWorse*floats.Sum(theirs) || excess(0, rows) <= leastExcess*whole || !clearly(rows, excess) {
		return "", nil
	}
	unit, scale := " W", 1/float64(rows)
	if f.watts == nil {
		unit, scale = "%", 100*scale
	}
	return fmt.Sprintf("its error on %d fresh rows is %.1f%[4]s, and the served model's %.1[3]f%[4]s", rows, scale*floats.Sum(ours), scale*floats.Sum(theirs), unit), nil
}

// loss is a verdict's error in watts, or 1 for a wrong class.
func (f *fitter) loss(b *body, v verdict, row int) float64 {
	if f.watts != nil {
		return math.Abs(v.watts - f.watts.Values[row])
	}
	if b.spell(v.level) != f.class.Categories[int(f.class.Values[row])] {
		return 1
	}
	return 0
}

// lastSample returns the latest time stamp, in the file's own unit, or 0.
func (f *fitter) lastSample() float64 {
	if f.clock == nil {
		return 0
	}
	return max(0, table.Range(f.clock.Values)[1])
}
