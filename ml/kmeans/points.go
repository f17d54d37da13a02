// Package kmeans clusters the rows of a matrix.
package kmeans

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Points holds the rows to cluster, centred and in float32. It is immutable,
// so concurrent runs may share it.
type Points struct {
	rows, cols int
	values     []float32
	centre     []float64
	weights    []float64
}

// NewPoints copies the rows of x. Every value must be finite.
func NewPoints(x mat.Matrix) (*Points, error) {
	rows, cols := x.Dims()
	buffer := make([]float64, rows)
	return PointsFromColumns(rows, cols, func(j int) []float64 { return mat.Col(buffer, j, x) })
}

// PointsFromColumns builds points one column at a time. It calls column once
// for each j in order and does not keep the slice, so one buffer can serve all.
func PointsFromColumns(rows, cols int, column func(j int) []float64) (*Points, error) {
	if rows < 1 || cols < 1 {
		return nil, errors.New("kmeans: no data")
	}
	p := &Points{rows: rows, cols: cols, values: make([]float32, rows*cols), centre: make([]float64, cols)}
	for j := range cols {
		values := column(j)
		if len(values) != rows {
			return nil, fmt.Errorf("kmeans: column %d has %d rows, want %d", j, len(values), rows)
		}
		for i, v := range values {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				return nil, fmt.Errorf("kmeans: row %d, column %d is not a finite number", i, j)
			}
			p.centre[j] += (v - p.centre[j]) / float64(i+1)
		}
		for i, v := range values {
			p.values[i*cols+j] = float32(v - p.centre[j])
		}
	}
	return p, nil
}

// WithWeights returns the same rows, each counting as often as its weight
// says. Weights must be positive and finite.
func (p *Points) WithWeights(weights []float64) (*Points, error) {
	if len(weights) != p.rows {
		return nil, fmt.Errorf("kmeans: %d weights for %d rows", len(weights), p.rows)
	}
	for i, w := range weights {
		if !(w > 0) || math.IsInf(w, 0) {
			return nil, fmt.Errorf("kmeans: weight %d is %v, want a positive number", i, w)
		}
	}
	weighted := *p
	weighted.weights = append([]float64(nil), weights...)
	return &weighted, nil
}

// Dims returns the number of rows and columns.
func (p *Points) Dims() (rows, cols int) { return p.rows, p.cols }

func (p *Points) at(i, j int) float64 { return float64(p.values[i*p.cols+j]) + p.centre[j] }

func (p *Points) weight(i int) float64 {
	if p.weights == nil {
		return 1
	}
	return p.weights[i]
}

func (p *Points) squaredDistance(i int, to []float64) (sum float64) {
	for j, c := range to {
		d := p.at(i, j) - c
		sum += d * d
	}
	return sum
}
