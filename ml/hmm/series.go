package hmm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Limits on the data.
const (
	// MaxWindow is the most bins that a model keeps of one trace.
	MaxWindow = 1_000_000
	// MaxColumns is the most counts that a bin may have.
	MaxColumns = 64
	// MaxCount is the largest count.
	MaxCount = 1e15
)

// Series is the observed bins of one trace.
type Series struct {
	// Name tells the trace from the others, in this run and in later ones.
	Name string
	// Weight is the trace's share in its group's model, whatever its length. Zero means 1.
	Weight float64
	// Counts has a row for each bin and a column for each kind of request.
	// They are whole numbers.
	Counts mat.Matrix
	// Positions numbers the bins in rising order, on a scale that stays the same
	// from run to run, such as time divided by the bin width. Numbers left out
	// are gaps in collection, which are cut out and not taken for idleness.
	// Nil means 0, 1, 2 and so on.
	Positions []int64
	// First and Last are the times of the first and last observation, on any
	// clock, and may be left zero. Where a series starts in the last bin of the
	// one before, they tell Model.Update whether it repeats that bin or adds to it.
	First, Last int64
}

// bins is a run of bins, oldest first.
type bins struct {
	columns   int
	counts    []float64
	positions []int64
}

func (b bins) len() int { return len(b.positions) }

func (b bins) row(t int) []float64 { return b.counts[t*b.columns:][:b.columns] }

func (b bins) matrix() *mat.Dense { return mat.NewDense(b.len(), b.columns, b.counts) }

func (b bins) slice(from, to int) bins {
	return bins{b.columns, b.counts[from*b.columns : to*b.columns], b.positions[from:to]}
}

// followedBy copies b and next into one run.
func (b bins) followedBy(next bins) bins {
	return bins{b.columns, slices.Concat(b.counts, next.counts), slices.Concat(b.positions, next.positions)}
}

// latest keeps at most window bins.
func (b bins) latest(window int) bins { return b.slice(max(0, b.len()-window), b.len()) }

func (b bins) totals() []float64 {
	totals := make([]float64, b.len())
	for t := range totals {
		totals[t] = floats.Sum(b.row(t))
	}
	return totals
}

// newBins copies and checks the counts and positions of a Series.
func newBins(counts mat.Matrix, positions []int64) (bins, error) {
	if counts == nil {
		return bins{}, errors.New("no bins")
	}
	rows, columns := counts.Dims()
	if rows < 1 || columns < 1 || columns > MaxColumns {
		return bins{}, fmt.Errorf("%d bins of %d columns, want at least one bin and 1 to %d columns", rows, columns, MaxColumns)
	}
	if positions != nil && len(positions) != rows {
		return bins{}, fmt.Errorf("%d positions for %d bins", len(positions), rows)
	}
	b := bins{columns, mat.DenseCopyOf(counts).RawMatrix().Data, make([]int64, rows)}
	for t := range b.positions {
		b.positions[t] = int64(t)
	}
	copy(b.positions, positions)
	return b, b.check()
}

func (b bins) check() error {
	for at, count := range b.counts {
		if !(count >= 0 && count <= MaxCount) || count != math.Trunc(count) {
			return fmt.Errorf("bin %d, column %d is %v, want a whole number from 0 to %g", at/b.columns, at%b.columns, count, MaxCount)
		}
	}
	for t := 1; t < b.len(); t++ {
		if b.positions[t] <= b.positions[t-1] {
			return fmt.Errorf("bin %d has position %d, which does not follow %d", t, b.positions[t], b.positions[t-1])
		}
	}
	return nil
}

// newTraces checks the series and returns them as traces yet to be fitted.
func newTraces(series []Series) ([]*Trace, error) {
	if len(series) == 0 {
		return nil, errors.New("hmm: no traces")
	}
	traces, named := make([]*Trace, len(series)), map[string]bool{}
	for i, s := range series {
		if named[s.Name] {
			return nil, fmt.Errorf("hmm: two traces are named %q", s.Name)
		}
		named[s.Name] = true
		b, binsErr := newBins(s.Counts, s.Positions)
		weight, weightErr := weightOf(s.Weight)
		if err := cmp.Or(binsErr, weightErr); err != nil {
			return nil, fmt.Errorf("hmm: trace %q: %w", s.Name, err)
		}
		traces[i] = &Trace{name: s.Name, weight: weight, bins: b, seen: int64(b.len()), lastTime: s.Last}
	}
	return traces, nil
}
