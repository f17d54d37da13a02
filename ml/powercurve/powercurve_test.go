package powercurve_test

import (
	"fmt"
	"log"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/ml/powercurve"
)

func Example() {
	curve, err := powercurve.Fit([]float64{0, 20, 40, 60}, []float64{100, 160, 200, 220})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f, observed to %v%%\n", curve.Watts, curve.To)
	// Output: [100 130 160 180 200 210 220 233 247 260 273], observed to 60%
}

func TestCurves(t *testing.T) {
	many := func(values ...float64) []float64 { return slices.Repeat(values, 500) }
	for name, test := range map[string]struct {
		load, watts []float64
		want        string
	}{
		"a dip is pooled":           {[]float64{0, 40, 60, 100}, []float64{100, 210, 190, 250}, "{[100 120 140 160 180 200 210 220 230 240 250] 0 100}"},
		"a plateau is not overshot": {[]float64{0, 60, 100}, []float64{100, 180, 180}, "{[100 110 120 130 140 150 160 170 180 180 180] 0 100}"},
		"falling watts are flat":    {[]float64{0, 100}, []float64{60, 40}, "{[50 50 50 50 50 50 50 50 50 50 50] 0 100}"},
		"idle was never seen":       {[]float64{50, 100}, []float64{40, 140}, "{[0 0 0 0 20 40 60 80 100 120 140] 50 100}"},
		"strays are left out": {append(many(0, 50), 100, 50, math.NaN(), 900), append(many(100, 150), 101, 9000, 1, 1),
			"{[100 110 120 130 140 150 160 170 180 190 200] 0 50}"},
		"a narrow load": {[]float64{0, 3, 6}, []float64{1, 2, 3}, "the load stays between 0 and 4.5%"},
		"another unit":  {[]float64{0, 400, 800}, []float64{1, 2, 3}, "only 1 of 3 rows"},
		"no rows":       {nil, nil, "only 0 of 0 rows"},
		"a mismatch":    {[]float64{1}, nil, "1 loads but 0"},
	} {
		curve, err := powercurve.Fit(test.load, test.watts)
		if got := fmt.Sprintf("%.0f %v", curve, err); !strings.Contains(got, test.want) {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
	}
}

func TestACurveNeverFalls(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		load := append(rapid.SliceOfN(rapid.Float64Range(-2, 102), 0, 60).Draw(t, "load"), 30, 70)
		watts := rapid.SliceOfN(rapid.Float64Range(0, 1e6), len(load), len(load)).Draw(t, "watts")
		c, err := powercurve.Fit(load, watts)
		if err != nil || !slices.IsSorted(c.Watts[:]) || !(c.Watts[0] >= 0 && c.Watts[10] < 1e8) {
			t.Fatalf("got %v, %v", c, err)
		}
	})
}
