package kmeans

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
	"github.com/joulemap/joulemap/ml/parallel"
)

const (
	// widest bounds the sum of a column's distances from its centre, so that
	// nothing derived from it overflows float32.
	widest = 1e36
	// lightest is the least share of the total weight that a row may have.
	// Below it, the fixed-point sums would keep fewer digits than float32.
	lightest = 1e-12
	// centreSample is how many rows choose a column's centre.
	centreSample = 15
)

// Points holds the rows to cluster, in float32. Each column is first centred
// on a typical value, so that one of Unix times or byte counts keeps its digits.
// Points are immutable, and concurrent runs may share them.
type Points struct {
	table  kernel.Table
	centre []float64
	// mass is each column's Σ weight·|value|, which bounds any cluster's sum.
	mass        []float64
	weights     []float64 // nil when all are 1
	totalWeight float64
	// unit is the weight of one observation: 1, or the least weight if that is less.
	unit float64
	// scatter is the inertia of the observations about the rows that stand for them.
	scatter float64
}

// NewPoints copies the rows of x. Every value must be finite.
func NewPoints(x mat.Matrix) (*Points, error) {
	rows, cols := x.Dims()
	p, err := emptyPoints(rows, cols)
	if err != nil {
		return nil, err
	}
	dense, ok := x.(*mat.Dense)
	if !ok {
		dense = mat.DenseCopyOf(x)
	}
	for j := range cols {
		p.centre[j] = typical(rows, func(i int) float64 { return dense.At(i, j) })
	}
	form, _ := kernel.Best() // A run reports failed self-checks.
	raw, cuts := dense.RawMatrix(), fixedBlocks(rows)
	masses := make([][]float64, cuts.count())
	parallel.For(parallel.Workers(rows*cols>>16), len(masses), func(_, block int) {
		masses[block] = unshared[float64](cols)
		first, end := cuts.span(block)
		form.Narrow(&p.table, first, end, raw.Data, raw.Stride, p.centre, masses[block])
	})
	for _, mass := range masses {
		floats.Add(p.mass, mass)
	}
	for j, mass := range p.mass {
		if !(mass <= widest) {
			return nil, columnError(j, mat.Col(nil, j, x))
		}
	}
	return p, nil
}

// PointsFromRows copies the given number of rows as they are yielded, so that
// the data never has to be in memory as float64. centre is any typical row:
// values keep seven digits of their distance from it.
func PointsFromRows(rows int, centre []float64, each iter.Seq[[]float64]) (*Points, error) {
	p, err := emptyPoints(rows, len(centre))
	if err != nil {
		return nil, err
	}
	copy(p.centre, centre)
	i := 0
	for row := range each {
		if i == rows || len(row) != len(centre) {
			return nil, fmt.Errorf("kmeans: row %d with %d columns does not fit %d rows of %d", i, len(row), rows, len(centre))
		}
		narrow := p.table.Row(i)
		for j, v := range row {
			offset := v - centre[j]
			if p.mass[j] += math.Abs(offset); !(p.mass[j] <= widest) {
				if notFinite(v) {
					return nil, cellError(i, j, v)
				}
				return nil, &RangeError{j}
			}
			narrow[j] = float32(offset)
		}
		i++
	}
	if i < rows {
		return nil, fmt.Errorf("kmeans: got %d rows, want %d", i, rows)
	}
	return p, nil
}

// RangeError names a column whose values lie too far apart for float32.
type RangeError struct {
	// Column counts from 0.
	Column int
}

// Error implements error.
func (e *RangeError) Error() string {
	return fmt.Sprintf("kmeans: column %d is too wide for float32; scale it down", e.Column)
}

func emptyPoints(rows, cols int) (*Points, error) {
	if rows < 1 || cols < 1 || rows > math.MaxInt32 {
		return nil, fmt.Errorf("kmeans: the data is %d by %d, want 1 to %d rows and at least one column", rows, cols, math.MaxInt32)
	}
	return &Points{
		table:       kernel.NewTable(rows, cols),
		centre:      make([]float64, cols),
		mass:        make([]float64, cols),
		totalWeight: float64(rows),
		unit:        1,
	}, nil
}

// typical returns the median of evenly spaced values. Unlike a mean it needs no
// pass over the data, ignores outliers, and keeps whole numbers whole.
func typical(n int, value func(i int) float64) float64 {
	var sample [centreSample]float64
	for s := range sample {
		sample[s] = value(int((float64(s) + 0.5) / centreSample * float64(n)))
	}
	slices.Sort(sample[:])
	return sample[centreSample/2]
}

func notFinite(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) }

// columnError says why a column cannot be held.
func columnError(j int, values []float64) error {
	if i := slices.IndexFunc(values, notFinite); i >= 0 {
		return cellError(i, j, values[i])
	}
	return &RangeError{j}
}

func cellError(i, j int, v float64) error {
	return fmt.Errorf("kmeans: row %d, column %d is %v, which cannot be clustered; drop or fill it first", i, j, v)
}

// WithWeights returns the same rows, each counting as often as its weight
// says. Weights lie between 1e-30 and 1e30, and none is under 1e-12 of their sum.
func (p *Points) WithWeights(weights []float64) (*Points, error) {
	if len(weights) != p.table.Rows {
		return nil, fmt.Errorf("kmeans: %d weights for %d rows", len(weights), p.table.Rows)
	}
	weighted := &Points{table: p.table, centre: p.centre, mass: make([]float64, p.table.Cols), weights: slices.Clone(weights), scatter: p.scatter}
	for i, w := range weights {
		if !(w >= 1e-30 && w <= 1e30) {
			return nil, fmt.Errorf("kmeans: weight %d is %v, want a positive number from 1e-30 to 1e30", i, w)
		}
		weighted.totalWeight += w
		for j, v := range p.table.Row(i) {
			weighted.mass[j] += float64(w * math.Abs(float64(v)))
		}
	}
	least := slices.Min(weights)
	if least < lightest*weighted.totalWeight {
		return nil, fmt.Errorf("kmeans: a weight of %g is too small to count in a total of %g", least, weighted.totalWeight)
	}
	weighted.unit = min(1, least)
	return weighted, nil
}

// WithScatter returns the same rows as summaries: each is the mean of as many
// observations as its weight says, and scatter is the inertia of all of those about
// their rows. It counts in a result's Inertia, RMSSD and Curve, so that Adaptive
// finds the elbow of the observations, and not in its Deviations.
func (p *Points) WithScatter(scatter float64) (*Points, error) {
	if !(scatter >= 0 && scatter <= math.MaxFloat64) {
		return nil, fmt.Errorf("kmeans: the scatter is %v, want a finite number, 0 or more", scatter)
	}
	summaries := *p
	summaries.scatter = scatter
	return &summaries, nil
}

// Dims returns the number of rows and columns.
func (p *Points) Dims() (rows, cols int) { return p.table.Rows, p.table.Cols }

func (p *Points) weight(i int) float64 {
	if p.weights == nil {
		return 1
	}
	return p.weights[i]
}

// uncentre turns centred rows, end to end, into a matrix in the units of the input.
func (p *Points) uncentre(centred []float64) *mat.Dense {
	m := mat.NewDense(len(centred)/p.table.Cols, p.table.Cols, nil)
	m.Apply(func(i, j int, _ float64) float64 { return centred[i*p.table.Cols+j] + p.centre[j] }, m)
	return m
}

// spread returns √(squares / degrees of freedom) for rows of the given total
// weight about the given number of means, or 0 where no freedom is left.
func (p *Points) spread(squares, weight float64, means int) float64 {
	freedom := weight - float64(float64(means)*p.unit)
	if freedom <= 0 {
		return 0
	}
	return math.Sqrt(squares / freedom)
}
