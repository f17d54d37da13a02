package trend_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/ml/trend"
)

func Example() {
	model, err := trend.Fit([][]float64{{0, 25, 50, 75, 100}}, []float64{100, 150, 200, 250, 300})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f\n", model.Predict([][]float64{{60, 100, 500}}))
	// Output: [221 297 297]
}

func TestItLearnsAnAdditiveLawDespiteIdleColumns(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 0))
	x, y := make([][]float64, 4), make([]float64, 500)
	for i := range y {
		a, b := rng.Float64(), 1e9*rng.Float64()
		for j, value := range []float64{a, b, b, 7} {
			x[j] = append(x[j], value)
		}
		y[i] = 50 + 100*math.Sqrt(a) - 4e-8*b
	}
	model, err := trend.Fit(x, y)
	if err != nil {
		t.Fatal(err)
	}
	mae := 0.0
	for i, got := range model.Predict(x) {
		mae += math.Abs(got-y[i]) / 500
	}
	if mae > 1.5 {
		t.Errorf("the error is %v", mae)
	}
}

func TestAnyFiniteFeaturesGiveFinitePredictions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		y := rapid.SliceOfN(rapid.Float64Range(0, 1e6), 1, 8).Draw(t, "y")
		table := rapid.SliceOfN(rapid.SliceOfN(rapid.Float64(), len(y), len(y)), 3, 3)
		model, err := trend.Fit(table.Draw(t, "x"), y)
		if err != nil {
			t.Fatal(err)
		}
		for _, got := range model.Predict(table.Draw(t, "new")) {
			if !(math.Abs(got) < 1e9) {
				t.Fatalf("got %v", got)
			}
		}
	})
}

func TestRefusals(t *testing.T) {
	if _, err := trend.Fit([][]float64{{1, 2}}, []float64{1}); err == nil {
		t.Error("ragged input was accepted")
	}
	if (trend.Model{}).Validate(1) == nil || (trend.Model{Intercept: math.NaN()}).Validate(0) == nil {
		t.Error("a damaged model was accepted")
	}
}
