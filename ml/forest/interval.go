package forest

import (
	"fmt"
	"math"
	"slices"
)

// floorShare is the part of the mean error that every row is allowed whatever
// its spread: trees can agree and still be wrong.
const floorShare = 0.5

// Calibration turns estimates into prediction intervals of half-width
//
//	Scale × (Spread + Floor) × √(1 + Unknown).
//
// It is two plain numbers, for the caller to store beside the model.
type Calibration struct {
	// Scale is the factor that gives the coverage asked for.
	Scale float64 `json:"scale"`
	// Floor, in the target's unit, stands for the error that the trees' spread does not show.
	Floor float64 `json:"floor"`
}

// Calibrate returns the narrowest calibration that covers the given share of
// rows like these (split conformal prediction). The estimates must come from
// trees that did not train on their rows: out-of-bag ones if future rows will
// resemble the training rows, or those of held-out groups if they will come
// from new groups. With fewer than 1/(1-coverage) rows, it covers them all.
func Calibrate(estimates []Estimate, truth []float64, coverage float64) (Calibration, error) {
	if len(estimates) != len(truth) || len(truth) == 0 {
		return Calibration{}, fmt.Errorf("forest: %d estimates and %d true values, want as many of each and at least 1", len(estimates), len(truth))
	}
	if !(coverage > 0 && coverage < 1) {
		return Calibration{}, fmt.Errorf("forest: coverage is %v, want between 0 and 1", coverage)
	}
	c := Calibration{Scale: 1}
	scores := make([]float64, len(truth))
	for i, e := range estimates {
		scores[i] = math.Abs(truth[i] - e.Value)
		if !(scores[i]+e.Spread <= math.MaxFloat64 && e.Spread >= 0 && e.Unknown >= 0) {
			return Calibration{}, fmt.Errorf("forest: cannot calibrate on row %d: estimate %+v, true value %v", i, e, truth[i])
		}
		c.Floor += floorShare * scores[i] / float64(len(truth))
	}
	if c.Floor == 0 {
		return c, nil
	}
	for i, e := range estimates {
		scores[i] /= c.halfWidth(e)
	}
	slices.Sort(scores)
	rank := int(math.Ceil(coverage * float64(len(scores)+1)))
	c.Scale = scores[min(rank, len(scores))-1]
	return c, nil
}

// Interval returns the bounds within which the row's true value should lie.
func (c Calibration) Interval(e Estimate) (low, high float64) {
	half := c.halfWidth(e)
	return e.Value - half, e.Value + half
}

func (c Calibration) halfWidth(e Estimate) float64 {
	return c.Scale * (e.Spread + c.Floor) * math.Sqrt(float64(1+e.Unknown))
}
