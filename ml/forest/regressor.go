package forest

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
)

// maxTarget keeps squared errors and their sums finite.
const maxTarget = 1e140

// Regressor predicts a number as the mean over its trees.
type Regressor struct{ ensemble ensemble }

// Estimate is a regressor's answer for one row.
type Estimate struct {
	// Value is the mean of the trees' predictions.
	Value float64
	// Spread is their standard deviation. A [Calibration] turns it into an interval.
	Spread float64
	// Unknown counts the row's features that training gives no footing for: an
	// unseen category, or a gap in a column that had none.
	Unknown int
}

// FitRegressor grows a forest that predicts y from x.
func FitRegressor(ctx context.Context, x []Column, y []float64, options Options, rng *rand.Rand) (*Regressor, OutOfBag[Estimate], error) {
	if err := checkTraining(x, len(y)); err != nil {
		return nil, OutOfBag[Estimate]{}, err
	}
	if err := checkTargets(y); err != nil {
		return nil, OutOfBag[Estimate]{}, err
	}
	r := &Regressor{}
	r.ensemble.target, _ = scalingOf(y)
	l := lesson{make([]sample, len(y)), make([]uint32, len(y)), [][]float32{make([]float32, len(y))}}
	for i, v := range y {
		value := r.ensemble.target.apply(v)
		l.samples[i].value, l.order[i], l.signals[0][i] = value, uint32(i), value
	}
	v, err := r.ensemble.fit(ctx, x, l, options, rng)
	if err != nil {
		return nil, OutOfBag[Estimate]{}, err
	}
	return r, outOfBag(v, r.estimate, y, rootMeanSquare), nil
}

func checkTargets(y []float64) error {
	for i, v := range y {
		if !(math.Abs(v) <= maxTarget) {
			return fmt.Errorf("forest: the target is %v in row %d, want a number within ±%v", v, i, maxTarget)
		}
	}
	return nil
}

// Features returns the number of columns that the model was fitted on.
func (r *Regressor) Features() int { return r.ensemble.features() }

// Predict returns an estimate for each row of x, whose columns are in the
// order of training.
func (r *Regressor) Predict(ctx context.Context, x []Column) ([]Estimate, error) {
	v, err := r.ensemble.vote(ctx, x, false)
	if err != nil {
		return nil, err
	}
	return collect(v, r.estimate), nil
}

// PredictRow is [Regressor.Predict] for one row.
func (r *Regressor) PredictRow(row []float64) (Estimate, error) {
	v, err := r.ensemble.vote(context.Background(), oneRow(row), false)
	if err != nil {
		return Estimate{}, err
	}
	return r.estimate(v, 0), nil
}

// Importances returns, for each feature, how much the root mean squared error
// on x and y rises when that feature's values are shuffled. Use rows that the
// model was not fitted on.
func (r *Regressor) Importances(ctx context.Context, x []Column, y []float64, rng *rand.Rand) ([]float64, error) {
	if err := checkTargets(y); err != nil {
		return nil, err
	}
	return importances(ctx, x, y, r.Predict, rootMeanSquare, rng)
}

func (r *Regressor) estimate(v *votes, row int) Estimate {
	trees := float64(v.trees[row])
	mean := v.sums[2*row] / trees
	spread := math.Sqrt(max(0, v.sums[2*row+1]/trees-mean*mean))
	return Estimate{r.ensemble.target.invert(mean), spread / r.ensemble.target.factor, int(v.unknown[row])}
}

func rootMeanSquare(estimates []Estimate, y []float64) float64 {
	sum := 0.0
	for i, e := range estimates {
		sum += (e.Value - y[i]) * (e.Value - y[i])
	}
	return math.Sqrt(sum / float64(len(y)))
}
