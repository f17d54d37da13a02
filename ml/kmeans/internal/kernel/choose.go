package kernel

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"sync"
)

// Best returns the widest form that the processor has and that passes a
// self-check. The form is always usable; the error names wider ones that failed.
var Best = sync.OnceValues(func() (*Form, error) { return choose(vectorForms()) })

func choose(forms []*Form) (*Form, error) {
	var failures error
	for _, form := range forms {
		err := form.check()
		if err == nil {
			return form, failures
		}
		failures = errors.Join(failures, fmt.Errorf("%s failed its self-check: %w", form.Name, err))
	}
	return Portable, failures
}

// check compares f with the portable form, on sizes that reach every remainder case.
func (f *Form) check() error {
	const rows, cols, k = 2*Group + 5, 7, 5
	points, centroids := waves(rows, cols, 1), waves(k, cols, 2)
	got, want := NewBatch(rows, cols), NewBatch(rows, cols)
	got.SelectAll(0, rows)
	f.Nearest(got, &points, &centroids)
	if err := Verify(&points, &centroids, got.Labels, got.Gaps); err != nil {
		return err
	}
	clocks := []float32{0.1, 0.5, 0, 1, 0.3}
	f.SelectDue(got, 1, rows, got.Gaps, clocks, got.Labels)
	Portable.SelectDue(want, 1, rows, got.Gaps, clocks, got.Labels)
	if !slices.Equal(got.Rows, want.Rows) {
		return errors.New("it selects the wrong rows")
	}
	if !reflect.DeepEqual(f.tryRowwise(&points, got.Labels, k), Portable.tryRowwise(&points, got.Labels, k)) {
		return errors.New("its sums along rows are wrong")
	}
	return nil
}

type rowwiseResults struct {
	narrowed      Table
	mass, squares []float64
	sums          []int64
}

// tryRowwise runs each operation along rows once, on points labelled below k.
func (f *Form) tryRowwise(points *Table, labels []int32, k int) rowwiseResults {
	rows, cols := points.Rows, points.Cols
	r := rowwiseResults{NewTable(rows, cols), make([]float64, cols), make([]float64, rows), make([]int64, k*cols)}
	wide := make([]float64, max(rows, k)*cols)
	for i, v := range points.Values() {
		wide[i] = float64(v) / 3
	}
	f.Narrow(&r.narrowed, 0, rows, wide, cols, wide, r.mass)

	all := NewBatch(rows, cols)
	all.SelectAll(0, rows)
	f.Squares(r.squares, points, wide, all.Rows, labels)

	terms, scales := NewTerms(rows), make([]float64, cols)
	for j, mass := range r.mass {
		scales[j] = math.Ldexp(1, 50-j%8*7) / (1 + mass + math.Abs(wide[j]))
	}
	for i, label := range labels {
		terms.Add(i, int(label)*cols, float64(i%7)-2.5)
	}
	f.Accumulate(r.sums, points, scales, &terms)
	return r
}

func waves(rows, cols int, pitch float64) Table {
	t := NewTable(rows, cols)
	for i := range t.Values() {
		t.values[i] = float32(math.Sin(pitch * float64(i*i)))
	}
	return t
}

// Verify compares the labels and gaps of the first rows of points with the
// portable form's, and reports a difference that rounding cannot explain.
func Verify(points, centroids *Table, labels []int32, gaps []float32) error {
	want := NewBatch(len(labels), points.Cols)
	want.SelectAll(0, len(labels))
	Portable.Nearest(want, points, centroids)
	for i, label := range want.Labels {
		gap := float64(want.Gaps[i])
		second := math.Abs(gap) + math.Sqrt(SquaredDistance(points.Row(i), centroids.Row(int(label))))
		tolerance := Doubt + 2*second*float64(1-Shrink(points.Cols))
		if !(math.Abs(float64(gaps[i])-gap) <= tolerance) || labels[i] != label && gaps[i] > Doubt {
			return fmt.Errorf("row %d has label %d and gap %g, want %d and %g", i, labels[i], gaps[i], label, gap)
		}
	}
	return nil
}
