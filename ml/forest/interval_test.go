package forest

import (
	"math"
	"testing"
)

// families has ten rows of each, which share a size, a speed and an effect
// that only the family's code gives away.
func families(first, count int) (x []Column, y []float64) {
	rng := seeded(uint64(first))
	var size, speed, effect float64
	return tabulate(10*count, []int{first + count, 0, 0, 0}, func(i int) []float64 {
		if i%10 == 0 {
			size, speed, effect = rng.Float64(), rng.Float64(), rng.NormFloat64()
		}
		load := rng.Float64()
		return []float64{float64(first + i/10), size, speed, load, 20*size + 10*speed + 2*load + effect}
	})
}

func coverage(c Calibration, estimates []Estimate, truth []float64) float64 {
	covered := 0.0
	for i, e := range estimates {
		if low, high := c.Interval(e); low <= truth[i] && truth[i] <= high {
			covered++
		}
	}
	return covered / float64(len(truth))
}

func TestIntervalsCoverRowsLikeTheirCalibration(t *testing.T) {
	x, y := smooth(2000, 1)
	r, out := fitRegressor(t, x, y, Options{})
	fresh, truth := smooth(2000, 2)
	for _, want := range []float64{0.5, 0.9} {
		got := coverage(must(Calibrate(out.Predictions, y, want)), must(r.Predict(t.Context(), fresh)), truth)
		if math.Abs(got-want) > 0.04 {
			t.Errorf("%v intervals cover %v", want, got)
		}
	}
}

func TestHeldOutFamiliesCalibrateNewOnes(t *testing.T) {
	x, y := families(0, 200)
	r, out := fitRegressor(t, x, y, Options{ReserveTrees: 33})
	held, heldTruth := families(200, 400)
	fresh, truth := families(600, 400)
	estimates := must(r.Predict(t.Context(), fresh))
	grouped := coverage(must(Calibrate(must(r.Predict(t.Context(), held)), heldTruth, 0.9)), estimates, truth)
	flattered := coverage(must(Calibrate(out.Predictions, y, 0.9)), estimates, truth)
	if grouped < 0.85 || grouped > 0.95 || flattered >= grouped {
		t.Errorf("90%% intervals cover %v when calibrated on families and %v out of bag", grouped, flattered)
	}
}

func TestReserveTreesAnswerUnseenCategories(t *testing.T) {
	x, y := families(0, 200)
	plain, _ := fitRegressor(t, x, y, Options{})
	reserved, _ := fitRegressor(t, x, y, Options{ReserveTrees: 33})
	fresh, truth := families(200, 200)
	with, without := rootMeanSquare(must(reserved.Predict(t.Context(), fresh)), truth), rootMeanSquare(must(plain.Predict(t.Context(), fresh)), truth)
	if with > 0.7*without {
		t.Errorf("error on new families is %v with a reserve and %v without", with, without)
	}
	known := []float64{3, 0.5, 0.5, 0.5}
	if a, b := must(reserved.PredictRow(known)), must(plain.PredictRow(known)); a != b {
		t.Errorf("a known family gets %+v with a reserve and %+v without", a, b)
	}
}

func TestUnknownValuesWidenTheInterval(t *testing.T) {
	rng := seeded(1)
	// No row has category 4.
	x, y := tabulate(1000, []int{5, 0}, func(i int) []float64 {
		load := rng.Float64()
		return []float64{float64(i % 4), load, 10*float64(i%4) + 10*load + rng.NormFloat64()}
	})
	r, out := fitRegressor(t, x, y, Options{})
	c := must(Calibrate(out.Predictions, y, 0.9))
	low, high := c.Interval(must(r.PredictRow([]float64{1, 0.5})))
	for name, row := range map[string][]float64{
		"a code without rows": {4, 0.5},
		"a code past the end": {99, 0.5},
		"a negative code":     {-1, 0.5},
		"a missing category":  {math.NaN(), 0.5},
		"a missing number":    {1.0, math.NaN()},
	} {
		e := must(r.PredictRow(row))
		if from, to := c.Interval(e); e.Unknown != 1 || to-from < 2*(high-low) || e.Value < 12 || e.Value > 24 {
			t.Errorf("%s gives %+v in [%v, %v]; a known row has [%v, %v]", name, e, from, to, low, high)
		}
	}
}

func TestPerfectEstimatesCalibrate(t *testing.T) {
	c := must(Calibrate([]Estimate{{Value: 3}}, []float64{3}, 0.9))
	if low, high := c.Interval(Estimate{Value: 3}); low != 3 || high != 3 {
		t.Errorf("interval [%v, %v], want [3, 3]", low, high)
	}
}
