package calibrate_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/ml/calibrate"
)

func Example() {
	margins := []float64{0.1, 0.2, 0.3, 0.4, 1.1, 1.2, 1.3, 1.4}
	correct := []bool{false, true, false, true, true, true, true, true}
	curve := calibrate.Fit(margins, correct)
	fmt.Printf("%.2f %.2f %.2f\n", curve.At(0), curve.At(0.75), curve.At(9))
	// Output: 0.50 0.67 0.83
}

func TestFitRecoversTheTruth(t *testing.T) {
	truth := func(signal float64) float64 { return 1 - 0.6*math.Exp(-signal) }
	rng := rand.New(rand.NewPCG(1, 2))
	signals, correct := make([]float64, 50_000), make([]bool, 50_000)
	for i := range signals {
		signals[i] = 3 * rng.Float64()
		correct[i] = rng.Float64() < truth(signals[i])
	}
	curve := calibrate.Fit(signals, correct)
	if err := curve.Validate(); err != nil {
		t.Fatal(err)
	}
	for signal := 0.1; signal < 3; signal += 0.1 {
		if got := curve.At(signal); math.Abs(got-truth(signal)) > 0.03 {
			t.Errorf("At(%.1f) = %.3f, want %.3f", signal, got, truth(signal))
		}
	}
}

func TestFewRowsStayUncertain(t *testing.T) {
	for name, test := range map[string]struct {
		signals []float64
		correct []bool
		want    float64
	}{
		"no rows":            {nil, nil, 0.5},
		"all right":          {[]float64{1, 2, 3}, []bool{true, true, true}, 0.8},
		"all wrong":          {[]float64{1, 2, 3}, []bool{false, false, false}, 0.2},
		"a misleading trend": {[]float64{1, 2, 3, 4, 5, 6, 7, 8}, []bool{true, true, true, true, false, false, false, true}, 0.6},
		"unusable rows":      {[]float64{math.NaN(), math.Inf(1), 1, 2, 3}, []bool{false, false, true, true}, 0.75},
	} {
		if got := calibrate.Fit(test.signals, test.correct).At(100); got != test.want {
			t.Errorf("%s: got %v, want %v", name, got, test.want)
		}
	}
}

func TestCurvesAreValidAndMonotone(t *testing.T) {
	signal := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, math.MaxFloat64, -math.MaxFloat64, math.Inf(1)}))
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(0, 300).Draw(t, "rows")
		curve := calibrate.Fit(rapid.SliceOfN(signal, n, n).Draw(t, "signals"), rapid.SliceOfN(rapid.Bool(), n, n).Draw(t, "correct"))
		if err := curve.Validate(); err != nil {
			t.Fatal(err)
		}
		a, b := signal.Draw(t, "a"), signal.Draw(t, "b")
		lowest, low, high := curve.At(math.NaN()), curve.At(min(a, b)), curve.At(max(a, b))
		if ordered := 0 < lowest && lowest <= low && low <= high && high < 1; !ordered {
			t.Fatalf("probabilities %v, %v and %v are not ordered within (0, 1)", lowest, low, high)
		}
	})
}

func TestValidateRejects(t *testing.T) {
	for name, curve := range map[string][2][]float64{
		"no knots":             {},
		"unequal lengths":      {{1, 2}, {0.5}},
		"a repeated signal":    {{1, 1}, {0.4, 0.5}},
		"a NaN signal":         {{math.NaN()}, {0.5}},
		"a falling curve":      {{1, 2}, {0.5, 0.4}},
		"a NaN probability":    {{1}, {math.NaN()}},
		"more than a sure bet": {{1}, {1.1}},
	} {
		if (calibrate.Curve{Signals: curve[0], Probabilities: curve[1]}).Validate() == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
