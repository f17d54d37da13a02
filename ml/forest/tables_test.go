package forest

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// tabulate builds columns with the given numbers of categories from rows whose
// last entry is the target.
func tabulate(rows int, categories []int, row func(i int) []float64) (x []Column, y []float64) {
	x = make([]Column, len(categories))
	for i := range rows {
		values := row(i)
		for j := range x {
			x[j] = Column{append(x[j].Values, values[j]), categories[j]}
		}
		y = append(y, values[len(x)])
	}
	return x, y
}

// smooth has a strong feature, a weak one and two idle ones, under noise of 0.5.
func smooth(rows int, seed uint64) (x []Column, y []float64) {
	rng := seeded(seed)
	return tabulate(rows, make([]int, 4), func(int) []float64 {
		a, b := rng.Float64(), rng.Float64()
		return []float64{a, b, rng.Float64(), rng.Float64(), 10*math.Sin(3*a) + 4*b + 0.5*rng.NormFloat64()}
	})
}

// bands turns smooth's target into three classes.
func bands(y []float64) []int {
	labels := make([]int, len(y))
	for i, v := range y {
		labels[i] = min(max(int(v/5), 0), 2)
	}
	return labels
}

// awkward draws a table of ties, gaps, categories and extreme magnitudes.
func awkward(t *rapid.T) (x []Column, y []float64) {
	rng := seeded(rapid.Uint64().Draw(t, "seed"))
	categories := rapid.SliceOfN(rapid.SampledFrom([]int{0, 0, 1, 3, 50}), 1, 40).Draw(t, "categories")
	unit := rapid.SampledFrom([]float64{1, -1, 1e-310, 1e130}).Draw(t, "unit")
	levels := rapid.SampledFrom([]int{1, 2, 1000}).Draw(t, "levels")
	gaps := rapid.SampledFrom([]float64{0, 0.3, 1}).Draw(t, "gaps")
	return tabulate(rapid.IntRange(1, 150).Draw(t, "rows"), categories, func(int) (row []float64) {
		for j, n := range categories {
			v := unit * float64(rng.IntN(levels)-levels/3)
			if n > 0 {
				v = float64(rng.IntN(n))
			}
			if j%2 == 0 && rng.Float64() < gaps {
				v = math.NaN()
			}
			row = append(row, v)
		}
		return append(row, unit*float64(rng.IntN(20)-5))
	})
}

func fitRegressor(t *testing.T, x []Column, y []float64, o Options) (*Regressor, OutOfBag[Estimate]) {
	t.Helper()
	r, out, err := FitRegressor(t.Context(), x, y, o, seeded(1))
	if err != nil {
		t.Fatal(err)
	}
	return r, out
}

// must unwraps the result of a call whose error is not under test.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// leafDepths returns the depth of each leaf of the first tree.
func leafDepths(e *ensemble) (depths []int) {
	nodes, shift := e.groves[0].trees[0].nodes, e.viewBits()
	var visit func(at uint32, depth int)
	visit = func(at uint32, depth int) {
		if child := nodes[at].link >> shift; child != at {
			visit(child, depth+1)
			visit(child+1, depth+1)
			return
		}
		depths = append(depths, depth)
	}
	visit(0, 1)
	return depths
}
