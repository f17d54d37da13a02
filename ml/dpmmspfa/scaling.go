package dpmmspfa

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// clip bounds a standardised feature, so that no outlier can decide a prediction.
const clip = 4

// scaling standardises one varying column of the input.
type scaling struct {
	column       int
	mean, spread float64
}

func (s *scaling) apply(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return max(-clip, min(clip, (value-s.mean)/s.spread))
}

// fitScalings returns a scaling for each column of x that is not constant.
func fitScalings(x *mat.Dense) ([]scaling, error) {
	rows, columns := x.Dims()
	var scalings []scaling
	values := make([]float64, rows)
	for j := range columns {
		mat.Col(values, j, x)
		for i, value := range values {
			if math.IsNaN(value) || math.IsInf(value, 0) {
				return nil, fmt.Errorf("dpmmspfa: row %d, column %d is %v, want a finite number", i, j, value)
			}
		}
		low, high := floats.Min(values), floats.Max(values)
		size := max(-low, high)
		if high-low <= 1e-14*size || size < 1e-290 {
			continue
		}
		floats.Scale(1/size, values)
		mean, spread := stat.PopMeanStdDev(values, nil)
		scalings = append(scalings, scaling{j, mean * size, spread * size})
	}
	return scalings, nil
}

// standardise applies scalings to x.
func standardise(x *mat.Dense, scalings []scaling) *mat.Dense {
	rows, _ := x.Dims()
	z := mat.NewDense(rows, len(scalings), nil)
	for i := range rows {
		from, to := x.RawRowView(i), z.RawRowView(i)
		for p := range scalings {
			to[p] = scalings[p].apply(from[scalings[p].column])
		}
	}
	return z
}
