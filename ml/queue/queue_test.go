package queue

import (
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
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

func errorOf[T any](_ T, err error) error { return err }

func seeded() *rand.Rand { return rand.New(rand.NewPCG(1, 2)) }

func near(got, want, share float64) bool { return math.Abs(got-want) <= share*want }

func poisson(rate float64) *MMPP { return must(NewMMPP(mat.NewDense(1, 1, nil), []float64{rate})) }

func bursty() *MMPP {
	return must(NewMMPP(mat.NewDense(2, 2, []float64{-0.1, 0.1, 0.3, -0.3}), []float64{1, 8}))
}

func TestKnownMeanWait(t *testing.T) {
	if got := must(bursty().MeanWait(t.Context(), 5)); math.Abs(got-2.5586) > 5e-5 {
		t.Errorf("got %v, want 2.5586", got)
	}
}

func TestEqualRatesArePoisson(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := rapid.IntRange(1, 6).Draw(t, "phases")
		switching := mat.NewDense(n, n, rapid.SliceOfN(rapid.Float64Range(1e-4, 100), n*n, n*n).Draw(t, "switching"))
		rate, utilization := rapid.Float64Range(1e-3, 1e4).Draw(t, "rate"), rapid.Float64Range(1e-6, 0.99).Draw(t, "utilization")
		got := must(must(NewMMPP(switching, slices.Repeat([]float64{rate}, n))).MeanWait(t.Context(), rate/utilization))
		if want := utilization / (rate/utilization - rate); !near(got, want, 1e-4) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// The queue is simulated event by event, and emptied at the rate 2/seconds.
func TestFiniteRunMatchesSimulation(t *testing.T) {
	const serviceRate, seconds = 3, 40
	rng, phase, length := seeded(), 0, 0
	var arrivals, ahead float64
	for range 4_000_000 {
		arrive, leave := []float64{1, 8}[phase], []float64{0.1, 0.3}[phase]
		switch u := 12 * rng.Float64(); {
		case u < arrive:
			arrivals, ahead, length = arrivals+1, ahead+float64(length), length+1
		case u < arrive+serviceRate:
			length = max(0, length-1)
		case u < arrive+serviceRate+leave:
			phase = 1 - phase
		case u < arrive+serviceRate+leave+2.0/seconds:
			length = 0
		}
	}
	if got, want := must(bursty().MeanWaitOver(t.Context(), serviceRate, seconds)), ahead/arrivals/serviceRate; !near(got, want, 0.03) {
		t.Errorf("got %v, simulated %v", got, want)
	}
}

func poissonCounts(bins int, mean func(bin int) float64) []float64 {
	rng, counts := seeded(), make([]float64, bins)
	for bin := range counts {
		if mean(bin) > 0 {
			counts[bin] = distuv.Poisson{Lambda: mean(bin), Src: rng}.Rand()
		}
	}
	return counts
}

// In M/M/1, P(wait > t) = ρ exp(-(μ - λ) t).
func TestReplayMatchesTheory(t *testing.T) {
	for name, c := range map[string]struct {
		bins  int
		width time.Duration
	}{"sparse bins": {2_000_000, 50 * time.Millisecond}, "bins of several batches": {5, 20_000 * time.Second}} {
		t.Run(name, func(t *testing.T) {
			counts := poissonCounts(c.bins, func(int) float64 { return 6 * c.width.Seconds() })
			waits := must(Replay(t.Context(), counts, c.width, []float64{10}, seeded()))[0]
			if !near(waits.Mean(), 0.15, 0.03) || !near(waits.Quantile(0.99), math.Log(60)/4, 0.04) || waits.Quantile(0.3) != 0 {
				t.Errorf("mean %v, p99 %v, p30 %v", waits.Mean(), waits.Quantile(0.99), waits.Quantile(0.3))
			}
		})
	}
}

func TestCompressedTimeKeepsTheWaits(t *testing.T) {
	counts := poissonCounts(400, func(bin int) float64 { return []float64{9000, 2000, 0, 3000}[bin/10%4] })
	rates := []float64{5000, 8000, 15_000}
	exact, short := must(replay(t.Context(), counts, 1, rates, 1, seeded())), must(replay(t.Context(), counts, 1, rates, 0.2, seeded()))
	for i, want := range exact {
		if got := short[i]; !near(got.Mean(), want.Mean(), 0.06) || !near(got.Quantile(0.99), want.Quantile(0.99), 0.1) {
			t.Errorf("at rate %v: mean %v and p99 %v, want %v and %v", rates[i], got.Mean(), got.Quantile(0.99), want.Mean(), want.Quantile(0.99))
		}
	}
}

func TestUnstableQueueIsReported(t *testing.T) {
	for _, rate := range []float64{2.75, 1} {
		if _, err := bursty().MeanWait(t.Context(), rate); !errors.Is(err, ErrUnstable) {
			t.Errorf("at rate %v got %v", rate, err)
		}
	}
	load := must(NewLoad(poisson(4), []float64{4, 4}, time.Second))
	answers := must(load.Ask(t.Context(), []float64{2, load.ServiceRate(0.5)}, seeded()))
	if slow, fast := answers[0], answers[1]; !slow.Unstable || slow.Utilization != 2 || fast.Unstable || fast.ServiceRate != 8 || fast.ModelWait <= 0 {
		t.Errorf("got %+v", answers)
	}
}

func TestRequiredRate(t *testing.T) {
	const target = 50 * time.Millisecond
	steady := poissonCounts(20_000, func(int) float64 { return 20 })
	spiked := slices.Clone(steady)
	spiked[100] = 3000
	for name, c := range map[string]struct {
		process *MMPP
		counts  []float64
		// binding returns the wait that should be at the target.
		binding func(Answer) float64
	}{
		"the model is the stricter":  {must(NewMMPP(mat.NewDense(2, 2, []float64{0, 1, 1, 0}), []float64{0, 40})), steady, func(a Answer) float64 { return a.ModelWait }},
		"the replay is the stricter": {poisson(20), spiked, func(a Answer) float64 { return a.Replay.Mean() }},
	} {
		t.Run(name, func(t *testing.T) {
			load := must(NewLoad(c.process, c.counts, time.Second))
			a := must(load.Ask(t.Context(), []float64{must(load.RequiredRate(t.Context(), target, seeded()))}, seeded()))[0]
			if !near(c.binding(a), target.Seconds(), 0.08) || max(a.ModelWait, a.Replay.Mean()) > c.binding(a) {
				t.Errorf("at rate %v the model waits %v and the replay %v", a.ServiceRate, a.ModelWait, a.Replay.Mean())
			}
		})
	}
}

func TestIdleTraceNeedsNothing(t *testing.T) {
	load := must(NewLoad(poisson(0), []float64{0, 0}, time.Second))
	a := must(load.Ask(t.Context(), []float64{1}, seeded()))[0]
	if rate := must(load.RequiredRate(t.Context(), time.Second, seeded())); rate != 0 || a.ModelWait != 0 || a.Replay.Mean() != 0 || a.Replay.Quantile(0.99) != 0 {
		t.Errorf("got rate %v and %+v", rate, a)
	}
}

func TestBadInput(t *testing.T) {
	ctx, one := t.Context(), []float64{1}
	cancelled, cancel := context.WithCancel(ctx)
	cancel()
	for name, err := range map[string]error{
		"shape":            errorOf(NewMMPP(mat.NewDense(2, 2, nil), one)),
		"NaN rate":         errorOf(NewMMPP(mat.NewDense(1, 1, nil), []float64{math.NaN()})),
		"separate phases":  errorOf(NewMMPP(mat.NewDense(2, 2, nil), []float64{1, 2})),
		"negative switch":  errorOf(NewMMPP(mat.NewDense(2, 2, []float64{0, -1, 1, 0}), []float64{1, 2})),
		"no service":       errorOf(bursty().MeanWait(ctx, 0)),
		"no time":          errorOf(bursty().MeanWaitOver(ctx, 5, 0)),
		"no bins":          errorOf(NewLoad(bursty(), nil, time.Second)),
		"no width":         errorOf(Replay(ctx, one, 0, one, seeded())),
		"negative count":   errorOf(Replay(ctx, []float64{-1}, time.Second, one, seeded())),
		"infinite service": errorOf(Replay(ctx, one, time.Second, []float64{math.Inf(1)}, seeded())),
		"no target":        errorOf(must(NewLoad(bursty(), one, time.Second)).RequiredRate(ctx, 0, seeded())),
		"cancelled solve":  errorOf(bursty().MeanWait(cancelled, 5)),
		"cancelled replay": errorOf(Replay(cancelled, one, time.Second, one, seeded())),
	} {
		if err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}
