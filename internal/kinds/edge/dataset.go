package edge

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime/debug"
	"slices"

	"gonum.org/v1/gonum/floats"
	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/resident"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/kmeans"
)

// manyValues is the size from which memory is worth handing back between steps.
const manyValues = 1 << 20

// dataset is the usable rows of a table, scaled and ready to cluster.
type dataset struct {
	points   *kmeans.Points
	features []table.Field
	scales   []float64
	report   v1alpha1.TableReport
	// inputRows counts the rows that were read, and dropped lists those with a gap, from 0.
	inputRows int
	dropped   []int32
}

func (r resource) read(ctx context.Context, inputs []table.Input, needs table.Needs) (*dataset, error) {
	_ = resident.ShedStartUp() // on a small board it is worth trying, and no more
	t, err := table.Read(ctx, inputs, table.Options{DecimalMark: table.DecimalMark(r.Spec.Data.DecimalMark), Packed: true})
	if err != nil {
		return nil, err
	}
	selection, err := t.Select(r.Spec.ColumnSelection, needs)
	if err != nil {
		return nil, err
	}
	all, dropped := survey(t, selection.Features)
	if all.Size == 0 {
		return nil, fmt.Errorf("%s: every row lacks a value in one of the features: %s", t.Name, table.List(table.Names(selection.Features)))
	}
	if j := slices.IndexFunc(all.Squares, math.IsNaN); j >= 0 {
		return nil, tooWide(t.Name, selection.Features[j].Name)
	}
	d := &dataset{features: table.Fields(selection.Features), scales: r.scales(all), inputRows: t.Rows(), dropped: dropped}
	if d.points, err = points(t, selection.Features, all, d.scales); err != nil {
		return nil, err
	}
	d.report = t.Report(selection)
	return d, nil
}

// survey sums up the rows that have every feature, and lists the others.
func survey(t *table.Table, features []*table.Column) (all group, dropped []int32) {
	all = group{Mean: make([]float64, len(features)), Squares: make([]float64, len(features))}
	dropUpTo := func(row int) {
		for next := int(all.Size) + len(dropped); next < row; next++ {
			dropped = append(dropped, int32(next))
		}
	}
	for row, values := range t.Scan(features) {
		dropUpTo(row)
		all.Size++
		share := 1 / float64(all.Size)
		for j, value := range values { // Welford's update
			step := value - all.Mean[j]
			all.Mean[j] += share * step
			all.Squares[j] += step * (value - all.Mean[j])
		}
	}
	dropUpTo(t.Rows())
	return all, dropped
}

// scales returns what divides each feature: its standard deviation, or else 1.
func (r resource) scales(all group) []float64 {
	scales := slices.Repeat([]float64{1}, len(all.Mean))
	for j := range scales {
		if deviation := all.deviation(j); deviation > 0 && ptr.Deref(r.Spec.Standardize, true) {
			scales[j] = deviation
		}
	}
	return scales
}

// points moves the rows out of the table.
func points(t *table.Table, features []*table.Column, all group, scales []float64) (*kmeans.Points, error) {
	centre := make([]float64, len(features))
	for j, column := range features {
		if centre[j] = column.Origin(); all.Squares[j] == 0 {
			centre[j] = all.Mean[j]
		}
	}
	floats.Div(centre, scales)
	// Pages that the system has just taken back need no zeroing, so the points
	// become resident only as they are filled, while the table shrinks.
	release(t.Rows() * len(t.Columns))
	points, err := kmeans.PointsFromRows(int(all.Size), centre, func(yield func([]float64) bool) {
		for _, values := range t.Drain(features) {
			if !yield(floats.DivTo(values, values, scales)) {
				return
			}
		}
	})
	if wide, ok := errors.AsType[*kmeans.RangeError](err); ok {
		return nil, tooWide(t.Name, features[wide.Column].Name)
	}
	return points, err
}

func tooWide(where, column string) error {
	return fmt.Errorf("%s: the values of column %q lie too far apart to cluster: remove the extreme ones, or list it in spec.ignore", where, column)
}

// release hands free memory back to the system, if this many values are worth it.
func release(values int) {
	if values >= manyValues {
		debug.FreeOSMemory()
	}
}
