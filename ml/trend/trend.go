// Package trend fits a smooth, additive function of several features by ridge
// regression. Trees that learn what it leaves over can follow a slope between
// their training rows, where trees alone can only step.
package trend

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

const (
	// penalty is the ridge penalty for each row, on standardised terms.
	penalty = 0.01
	// clip bounds a standardised term, as counters have heavy tails.
	clip = 4
)

// Model is Intercept plus the effect of each feature. Its fields are plain
// numbers, for the caller to store.
type Model struct {
	// Intercept is the mean of the target.
	Intercept float64 `json:"intercept"`
	// Effects has one entry for each feature.
	Effects []Effect `json:"effects"`
}

// Effect is one feature's part of a [Model]. With u the place of its value
// from Low to High, between 0 and 1, it is the sum of a term in u and one in √u.
type Effect struct {
	// Low is the least value in training.
	Low float64 `json:"low"`
	// High is the greatest.
	High float64 `json:"high"`
	// Terms are those in u and in √u.
	Terms [2]Term `json:"terms"`
}

// Term is Weight × (v - Mean) × Scale, where the last two factors together are held within ±4.
type Term struct {
	// Mean is that of v in training.
	Mean float64 `json:"mean"`
	// Scale is one over its deviation, or 0 if it was constant.
	Scale float64 `json:"scale"`
	// Weight is in the target's unit.
	Weight float64 `json:"weight"`
}

func (t *Term) standardise(v float64) float64 { return max(-clip, min(clip, (v-t.Mean)*t.Scale)) }

// basis returns u and √u. Halves keep the differences of any two numbers finite.
func (e *Effect) basis(value float64) [2]float64 {
	u := (value/2 - e.Low/2) / (e.High/2 - e.Low/2)
	if !(u > 0) || e.High <= e.Low {
		return [2]float64{}
	}
	return [2]float64{min(u, 1), math.Sqrt(min(u, 1))}
}

// Fit learns y from x, which has a slice of finite values for each feature.
// It takes time in proportion to the rows and to the square of the features.
func Fit(x [][]float64, y []float64) (Model, error) {
	if len(x) == 0 || len(y) == 0 || slices.ContainsFunc(x, func(values []float64) bool { return len(values) != len(y) }) {
		return Model{}, errors.New("trend: want at least one feature and one row, and as many values as targets")
	}
	m := Model{Intercept: stat.Mean(y, nil), Effects: make([]Effect, len(x))}
	terms := mat.NewDense(2*len(x), len(y), nil)
	for j, values := range x {
		e := &m.Effects[j]
		e.Low, e.High = floats.Min(values), floats.Max(values)
		for k := range e.Terms {
			term, row := &e.Terms[k], terms.RawRowView(2*j+k)
			for i, value := range values {
				row[i] = e.basis(value)[k]
			}
			if mean, spread := stat.PopMeanStdDev(row, nil); spread > 0 {
				term.Mean, term.Scale = mean, 1/spread
			}
			for i, v := range row {
				row[i] = term.standardise(v)
			}
		}
	}
	weights, err := ridge(terms, y, m.Intercept)
	if err != nil {
		return Model{}, err
	}
	for i, weight := range weights {
		m.Effects[i/2].Terms[i%2].Weight = weight
	}
	return m, m.Validate(len(x))
}

// ridge returns the weight of each row of terms.
func ridge(terms *mat.Dense, y []float64, mean float64) ([]float64, error) {
	var gram mat.SymDense
	gram.SymOuterK(1, terms)
	for i := range gram.SymmetricDim() {
		gram.SetSym(i, i, gram.At(i, i)+penalty*float64(len(y)))
	}
	centred := slices.Clone(y)
	floats.AddConst(-mean, centred)
	var moments, weights mat.VecDense
	moments.MulVec(terms, mat.NewVecDense(len(y), centred))
	var factors mat.Cholesky
	if !factors.Factorize(&gram) || factors.SolveVecTo(&weights, &moments) != nil {
		return nil, errors.New("trend: the features are not finite")
	}
	return weights.RawVector().Data, nil
}

// Predict returns the trend at each row of x, which has the features of
// training. Beyond a feature's training range its effect is flat.
func (m Model) Predict(x [][]float64) []float64 {
	y := slices.Repeat([]float64{m.Intercept}, len(x[0]))
	for j := range m.Effects {
		e := &m.Effects[j]
		for i, value := range x[j] {
			for k, v := range e.basis(value) {
				y[i] += e.Terms[k].Weight * e.Terms[k].standardise(v)
			}
		}
	}
	return y
}

// Validate reports why a model from elsewhere, such as a file, would not
// predict finite numbers from this many features.
func (m Model) Validate(features int) error {
	if len(m.Effects) != features {
		return fmt.Errorf("trend: %d effects for %d features", len(m.Effects), features)
	}
	size := math.Abs(m.Intercept)
	for _, e := range m.Effects {
		for _, t := range e.Terms {
			size += math.Abs(t.Mean) + math.Abs(t.Scale) + math.Abs(t.Weight)
		}
	}
	if !(size < 1e150) {
		return errors.New("trend: the coefficients are too large, or not numbers")
	}
	return nil
}
