package novelty_test

import (
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/ml/novelty"
)

// together returns rows in which heavy-tailed counters of different units follow one load.
func together(rows, features int, seed uint64) [][]float64 {
	rng, x := rand.New(rand.NewPCG(seed, 0)), make([][]float64, features)
	for range rows {
		load := rng.NormFloat64()
		for j := range x {
			x[j] = append(x[j], math.Pow10(j%9)*math.Exp(load+0.2*rng.NormFloat64()))
		}
	}
	return x
}

func Example() {
	// In training, the second counter is always about ten times the first.
	detector, err := novelty.Fit(together(1000, 2, 1))
	if err != nil {
		log.Fatal(err)
	}
	for _, score := range detector.Scores([][]float64{{3, 3, 300}, {30, 3, 3000}}) {
		fmt.Println(score > 1)
	}
	// Output:
	// false
	// true
	// true
}

func TestFewRowsOfTheSameLawAreNovel(t *testing.T) {
	for _, size := range [][2]int{{100, 20}, {4000, 1}, {4000, 20}, {500, 300}} {
		detector, err := novelty.Fit(together(size[0], size[1], 1))
		if err != nil {
			t.Fatal(err)
		}
		beyond, far := 0, 0
		for _, score := range detector.Scores(together(1000, size[1], 2)) {
			if score > 0 {
				beyond++
			}
			if score > 1 {
				far++
			}
		}
		if beyond > 120 || far > 20 || len(detector.Prototypes) > 32<<10 {
			t.Errorf("%v: of 1000 rows, %d are beyond the radius and %d far beyond; %d bytes", size, beyond, far, len(detector.Prototypes))
		}
	}
}

func TestAnyFiniteRowsGiveScores(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows := rapid.IntRange(2, 40).Draw(t, "rows")
		table := rapid.SliceOfN(rapid.SliceOfN(rapid.Float64(), rows, rows), 3, 3)
		x := table.Draw(t, "x")
		detector, err := novelty.Fit(x)
		if err != nil || detector.Validate(3) != nil {
			t.Fatal(err, detector)
		}
		others := detector.Scores(table.Draw(t, "others"))
		for row, own := range detector.Scores(x) {
			if own != 0 || !(others[row] >= 0) {
				t.Fatalf("a training row scores %v, and another %v", own, others[row])
			}
		}
	})
}

func TestDamageIsFound(t *testing.T) {
	for name, damage := range map[string]func(*novelty.Detector){
		"no radius":         func(d *novelty.Detector) { d.Radius = 0 },
		"half a prototype":  func(d *novelty.Detector) { d.Prototypes = d.Prototypes[1:] },
		"a missing feature": func(d *novelty.Detector) { d.Quantiles = d.Quantiles[1:] },
		"a NaN":             func(d *novelty.Detector) { d.Quantiles[0][0] = float32(math.NaN()) },
	} {
		detector, err := novelty.Fit(together(50, 2, 1))
		if err != nil {
			t.Fatal(err)
		}
		if damage(detector); detector.Validate(2) == nil {
			t.Errorf("%s was accepted", name)
		}
	}
}
