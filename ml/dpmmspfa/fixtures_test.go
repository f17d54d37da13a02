package dpmmspfa

import (
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 1)) }

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func near(t testing.TB, name string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s = %v, want %v within %v", name, got, want, tolerance)
	}
}

// levels simulates noisy readings of three hidden loads, labelled by equal
// bands of the first. The seed changes the rows but not the rule.
func levels(rows, features, classes int, seed uint64) (*mat.Dense, []int) {
	rng := seeded(seed)
	x, y := mat.NewDense(rows, features, nil), make([]int, rows)
	for i := range rows {
		a, b, c := rng.Float64(), rng.Float64(), rng.Float64()
		y[i] = int(a * float64(classes))
		for j := range features {
			angle := float64(j)
			x.Set(i, j, a*math.Cos(angle)+b*math.Sin(2*angle)+c*c*math.Sin(3*angle)+0.03*rng.NormFloat64())
		}
	}
	return x, y
}

// quick is the default model with short chains.
func quick() Config {
	cfg := DefaultConfig()
	cfg.BurnIn, cfg.Samples = 20, 4
	return cfg
}

func fit(t testing.TB, x *mat.Dense, y []int, cfg Config) *Model {
	t.Helper()
	m, err := Fit(t.Context(), x, y, cfg, seeded(1))
	must(t, err)
	return m
}

func accuracy(m *Model, x *mat.Dense, y []int) float64 {
	classes, _ := m.Predict(x)
	var hits float64
	for i, class := range classes {
		if class == y[i] {
			hits++
		}
	}
	return hits / float64(len(y))
}

// runningChain returns a sampler after some sweeps. Every class must have rows.
func runningChain(t testing.TB, x *mat.Dense, y []int, cfg Config, sweeps int) (*sampler, *problem) {
	t.Helper()
	members, err := groupRows(x, y)
	must(t, err)
	scalings, err := fitScalings(x)
	must(t, err)
	p, err := newProblem(standardise(x, scalings), members, cfg.Factors)
	must(t, err)
	s, err := newSampler(t.Context(), p, cfg, runtime.GOMAXPROCS(0), fork(seeded(1)))
	must(t, err)
	for sweep := range sweeps {
		must(t, s.sweep(sweep >= settlingSweeps))
	}
	return s, p
}
