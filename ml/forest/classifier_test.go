package forest

import (
	"math"
	"reflect"
	"testing"
)

func TestClassifierLearns(t *testing.T) {
	x, y := smooth(2000, 1)
	fresh, truth := smooth(2000, 2)
	// The fourth class has no rows.
	c, out, err := FitClassifier(t.Context(), x, bands(y), 4, Options{}, seeded(1))
	if err != nil {
		t.Fatal(err)
	}
	verdicts := must(c.Predict(t.Context(), fresh))
	if actual := errorRate(verdicts, bands(truth)); actual > 0.11 || math.Abs(out.Error-actual) > 0.025 {
		t.Errorf("error is %v out of bag and %v on fresh rows", out.Error, actual)
	}
	alone := must(c.PredictRow([]float64{fresh[0].Values[0], fresh[1].Values[0], fresh[2].Values[0], fresh[3].Values[0]}))
	if !reflect.DeepEqual(alone, verdicts[0]) || len(alone.Probabilities) != c.Classes() || c.Features() != 4 {
		t.Errorf("a row is %+v alone and %+v in the table", alone, verdicts[0])
	}
	rises := must(c.Importances(t.Context(), fresh, bands(truth), seeded(1)))
	if rises[0] < rises[1] || rises[1] < 0.05 || math.Abs(rises[2]) > 0.01 {
		t.Errorf("importances %v, want strong, weak, none, none", rises)
	}
}

func TestProbabilitiesAreTheClassShares(t *testing.T) {
	want := [][]float64{{0.7, 0.2, 0.1}, {0, 0.5, 0.5}, {0, 0, 1}}
	x := []Column{{Categories: len(want)}}
	var labels []int
	for category, shares := range want {
		for class, share := range shares {
			for range int(500 * share) {
				x[0].Values, labels = append(x[0].Values, float64(category)), append(labels, class)
			}
		}
	}
	c, _, err := FitClassifier(t.Context(), x, labels, 3, Options{}, seeded(1))
	if err != nil {
		t.Fatal(err)
	}
	for category, shares := range want {
		got := must(c.PredictRow([]float64{float64(category)})).Probabilities
		for class, share := range shares {
			if math.Abs(got[class]-share) > 0.01 {
				t.Errorf("category %d has probabilities %v, want %v", category, got, shares)
			}
		}
	}
}
