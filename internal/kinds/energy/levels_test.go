package energy

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

func TestThresholdsAreRoundedForPeople(t *testing.T) {
	for usual, want := range map[[2]float64]string{
		{148, 274.23}:   "173.25,198.5,223.74,248.99",
		{100.1, 300.1}:  "140.1,180.1,220.1,260.1",
		{1.2345, 9.876}: "2.963,4.692,6.42,8.148",
		{20000, 90001}:  "34001,48001,62001,76001",
	} {
		if got, err := thresholds(nil, usual); err != nil || spellWatts(got...) != want {
			t.Errorf("%v: got %v and %v, want %s", usual, got, err, want)
		}
	}
}

func TestWattsAlwaysLieWithinTheirLevel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := math.Pow(10, rapid.Float64Range(-3, 6).Draw(t, "magnitude"))
		high := low * (1 + math.Pow(10, rapid.Float64Range(-8, 2).Draw(t, "spread")))
		cuts, err := thresholds(&v1alpha1.Levels{Count: rapid.Int32Range(2, 20).Draw(t, "count")}, [2]float64{low, high})
		if err != nil || len(slices.Compact(slices.Clone(cuts))) != len(cuts) || !rising(cuts) {
			t.Fatalf("got %v, %v", cuts, err)
		}
		watts, level := rapid.Float64Range(-high, 2*high).Draw(t, "watts"), rapid.IntRange(0, len(cuts)).Draw(t, "level")
		got := within(cuts, level, watts)
		if levelOf(cuts, got) != level || got < 0 {
			t.Fatalf("%v is not in level %d of %v", got, level, cuts)
		}
		if watts > 1e-6 && levelOf(cuts, watts) == level && math.Abs(got-watts) > 0.002*watts {
			t.Fatalf("%v was in its level already, but became %v", watts, got)
		}
	})
}
