package hmm

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func randomHMM(states, symbols int, rng *rand.Rand) *HMM {
	weights := func(n int) []float64 {
		values := make([]float64, n)
		for i := range values {
			values[i] = rng.ExpFloat64()
		}
		return values
	}
	return must(New(weights(states), mat.NewDense(states, states, weights(states*states)), mat.NewDense(states, symbols, weights(states*symbols))))
}

// twoStates stays in a state with probability stay, and emits its own half of
// four symbols with probability clarity.
func twoStates(stay, clarity float64) *HMM {
	own, other := clarity/2, (1-clarity)/2
	return must(New([]float64{1, 1}, mat.NewDense(2, 2, []float64{stay, 1 - stay, 1 - stay, stay}),
		mat.NewDense(2, 4, []float64{own, own, other, other, other, other, own, own})))
}

// eachKernel runs test with the portable loops, and with the vector ones where they exist.
func eachKernel(t *testing.T, test func(*testing.T)) {
	available := vectorised
	defer func() { vectorised = available }()
	for _, vectorised = range slices.Compact([]bool{false, available}) {
		t.Run(fmt.Sprint("vectorised=", vectorised), test)
	}
}

// enumeration is what summing over every path of states gives.
type enumeration struct {
	probability, likeliest  float64
	posterior, moves, emits *mat.Dense
}

func pathProbability(h *HMM, path, symbols []uint8) float64 {
	p, odds := 1.0, h.start
	for t, state := range path {
		p, odds = p*odds[state]*h.emitting(symbols[t])[state], h.forward[int(state)*h.width:]
	}
	return p
}

func enumerate(h *HMM, symbols []uint8) enumeration {
	n := h.states
	e := enumeration{posterior: mat.NewDense(len(symbols), n, nil), moves: mat.NewDense(n, n, nil), emits: mat.NewDense(n, h.symbols, nil)}
	add := func(m *mat.Dense, i, j int, p float64) { m.Set(i, j, m.At(i, j)+p) }
	path := make([]uint8, len(symbols))
	for code := range int(math.Pow(float64(n), float64(len(symbols)))) {
		for t := range path {
			path[t], code = uint8(code%n), code/n
		}
		p := pathProbability(h, path, symbols)
		e.probability, e.likeliest = e.probability+p, max(e.likeliest, p)
		for t, state := range path {
			add(e.posterior, t, int(state), p)
			add(e.emits, int(state), int(symbols[t]), p)
			if t > 0 {
				add(e.moves, int(path[t-1]), int(state), p)
			}
		}
	}
	for _, m := range []*mat.Dense{e.posterior, e.moves, e.emits} {
		m.Scale(1/e.probability, m)
	}
	return e
}

func TestAlgorithmsMatchEnumeration(t *testing.T) {
	shapes := map[string]struct{ states, length int }{
		"one step": {3, 1}, "one state": {1, 40}, "two blocks": {2, 18}, "a whole block": {2, 17},
		"three states": {3, 8}, "four": {4, 7}, "seven": {7, 5}, "twelve": {12, 4}, "the most": {MaxStates, 3},
	}
	for name, shape := range shapes {
		rng := stream(1, shape.states)
		h := randomHMM(shape.states, 3, rng)
		_, symbols := h.Sample(shape.length, rng)
		want := enumerate(h, symbols)
		for _, m := range []*mat.Dense{want.moves, want.emits} {
			m.Apply(func(_, _ int, v float64) float64 { return v + batchPrior }, m)
		}
		stepped := must(New(h.start[:h.states], want.moves, want.emits))
		t.Run(name, func(t *testing.T) {
			eachKernel(t, func(t *testing.T) {
				if got := must(h.LogLikelihood(symbols)); math.Abs(got-math.Log(want.probability)) > 1e-9 {
					t.Errorf("log-likelihood %v, want %v", got, math.Log(want.probability))
				}
				if !mat.EqualApprox(must(h.Posterior(symbols)), want.posterior, 1e-9) {
					t.Error("the posterior differs")
				}
				if got := pathProbability(h, must(h.Viterbi(symbols)), symbols); math.Abs(got/want.likeliest-1) > 1e-9 {
					t.Errorf("the Viterbi path has probability %v, want %v", got, want.likeliest)
				}
				got, _, err := h.BaumWelch(t.Context(), []Sequence{{Symbols: symbols}}, Stop{Iterations: 1})
				if err != nil || !alike(got, stepped, 1e-8) {
					t.Errorf("one iteration differs from re-estimation by enumeration (error: %v)", err)
				}
			})
		})
	}
}

func alike(p, q *HMM, within float64) bool {
	return floats.Distance(p.forward, q.forward, math.Inf(1)) <= within && floats.Distance(p.emit, q.emit, math.Inf(1)) <= within
}

func TestExpectedCountsAddUpAndLikelihoodRises(t *testing.T) {
	eachKernel(t, func(t *testing.T) {
		rapid.Check(t, func(t *rapid.T) {
			h := randomHMM(rapid.IntRange(1, 17).Draw(t, "states"), 5, stream(rapid.Uint64().Draw(t, "seed"), 0))
			symbols := rapid.SliceOfN(rapid.Uint8Max(4), 1, 200).Draw(t, "symbols")
			c := newCounts(h)
			before := new(passes).expect(h, symbols, c)
			if n := float64(len(symbols)); math.Abs(floats.Sum(c.emits)-n) > 1e-8 || math.Abs(floats.Sum(c.moves)-n+1) > 1e-8 {
				t.Fatalf("%v emissions and %v transitions in %v steps", floats.Sum(c.emits), floats.Sum(c.moves), n)
			}
			if _, after, err := h.BaumWelch(t.Context(), []Sequence{{Symbols: symbols}}, Stop{Iterations: 2}); err != nil || after < before-1e-3 {
				t.Fatalf("log-likelihood went from %v to %v (error: %v)", before, after, err)
			}
		})
	})
}

func TestImpossibleSequenceStaysFinite(t *testing.T) {
	h := must(New([]float64{1, 0, 0}, mat.NewDiagDense(3, []float64{1, 1, 1}), mat.NewDense(3, 2, []float64{1, 0, 1, 0, 1, 0})))
	symbols := slices.Repeat([]uint8{1}, 5000)
	if got, want := must(h.LogLikelihood(symbols)), 5000*math.Log(leastProbability); math.Abs(got-want) > 1e-6 {
		t.Errorf("log-likelihood %v, want %v", got, want)
	}
	if got := mat.Sum(must(h.Posterior(symbols))); !(math.Abs(got-5000) < 1e-6) {
		t.Errorf("the posteriors sum to %v", got)
	}
}

func TestBaumWelchRecoversParameters(t *testing.T) {
	truth := twoStates(0.95, 0.9)
	_, symbols := truth.Sample(50_000, stream(1, 0))
	got, _, err := twoStates(0.6, 0.6).BaumWelch(t.Context(), []Sequence{{Symbols: symbols}}, Stop{Iterations: 200, Gain: 1e-8})
	if err != nil || !alike(got, truth, 0.01) {
		t.Errorf("got %v and %v (error: %v)", got.forward, got.emit, err)
	}
}

func TestWeightCountsAsRepetition(t *testing.T) {
	h := randomHMM(3, 4, stream(1, 0))
	_, p := twoStates(0.9, 0.9).Sample(300, stream(1, 1))
	_, q := twoStates(0.2, 0.7).Sample(200, stream(1, 2))
	weighted, _, _ := h.BaumWelch(t.Context(), []Sequence{{p, 2}, {q, 1}}, Stop{Iterations: 5})
	repeated, _, _ := h.BaumWelch(t.Context(), []Sequence{{p, 1}, {q, 1}, {p, 1}}, Stop{Iterations: 5})
	if !alike(weighted, repeated, 1e-12) {
		t.Error("a weight of 2 differs from giving the sequence twice")
	}
}

func TestDrawnPathsFollowThePosterior(t *testing.T) {
	rng := stream(2, 0)
	h := randomHMM(3, 4, rng)
	_, symbols := h.Sample(40, rng)
	const draws = 5000
	got := mat.NewDense(len(symbols), 3, nil)
	for range draws {
		for at, state := range new(passes).drawPath(h, symbols, rng) {
			got.RawRowView(at)[state] += 1.0 / draws
		}
	}
	if !mat.EqualApprox(got, must(h.Posterior(symbols)), 0.03) {
		t.Error("the states drawn do not have the posterior's frequencies")
	}
}

func TestHMMRefusesBadInput(t *testing.T) {
	h, one := twoStates(0.9, 0.9), mat.NewDense(1, 1, []float64{1})
	train := func(ctx context.Context, sequences ...Sequence) error {
		_, _, err := h.BaumWelch(ctx, sequences, Stop{Iterations: 1})
		return err
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if err := train(cancelled, Sequence{Symbols: []uint8{0}}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled training gave %v", err)
	}
	for name, err := range map[string]error{
		"shapes differ":     errorOf(New([]float64{1, 1}, one, one)),
		"NaN":               errorOf(New([]float64{1}, mat.NewDense(1, 1, []float64{math.NaN()}), one)),
		"negative":          errorOf(New([]float64{1}, one, mat.NewDense(1, 2, []float64{2, -1}))),
		"empty start":       errorOf(New([]float64{0}, one, one)),
		"no symbols":        errorOf(h.Viterbi(nil)),
		"unknown symbol":    errorOf(h.Posterior([]uint8{4})),
		"no sequences":      train(t.Context()),
		"negative weight":   train(t.Context(), Sequence{[]uint8{0}, -1}),
		"no window":         errorOf(NewSlider(h, []uint8{0}, 0, Smoothed)),
		"a slider to refit": errorOf(NewSlider(h, []uint8{0}, 10, Refit)),
		"sliding onto junk": must(NewSlider(h, []uint8{0}, 10, Smoothed)).Add([]uint8{9}),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func BenchmarkBaumWelch(b *testing.B) {
	for _, states := range []int{2, 4, 8, 16} {
		b.Run(fmt.Sprint(states, " states"), func(b *testing.B) {
			h := randomHMM(states, 11, stream(1, 0))
			_, symbols := h.Sample(10_000, stream(1, 1))
			for b.Loop() {
				if _, _, err := h.BaumWelch(b.Context(), []Sequence{{Symbols: symbols}}, Stop{Iterations: 20}); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*20*len(symbols)), "ns/bin")
		})
	}
}
