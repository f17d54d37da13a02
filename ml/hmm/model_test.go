package hmm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"
)

// regimes returns Poisson reads at the rate of a hidden state, which lasts 25
// bins on average, and writes at a quarter of that.
func regimes(length int, seed uint64, rates ...float64) (counts *mat.Dense, states []uint8) {
	rng, state := stream(seed, 0), 0
	counts = mat.NewDense(length, 2, nil)
	for t := range length {
		if len(rates) > 1 && rng.Float64() < 0.04 {
			state = (state + 1 + rng.IntN(len(rates)-1)) % len(rates)
		}
		counts.SetRow(t, []float64{distuv.Poisson{Lambda: rates[state], Src: rng}.Rand(), distuv.Poisson{Lambda: rates[state] / 4, Src: rng}.Rand()})
		states = append(states, uint8(state))
	}
	return counts, states
}

func fitOne(counts mat.Matrix, options Options) *Model {
	return must(Fit(context.Background(), []Series{{Counts: counts}}, options, stream(1, 0)))
}

func column(counts ...float64) *mat.Dense { return mat.NewDense(len(counts), 1, counts) }

func TestFitFindsTheRegimes(t *testing.T) {
	for name, rates := range map[string][]float64{"two": {3, 40}, "three": {3, 40, 150}} {
		t.Run(name, func(t *testing.T) {
			counts, states := regimes(20_000, 1, rates...)
			trace := fitOne(counts, Options{}).Traces()[0]
			if got, _ := trace.HMM().Dims(); got != len(rates) {
				t.Fatalf("%d states, want %d", got, len(rates))
			}
			if stay := trace.HMM().Transition().Trace() / float64(len(rates)); math.Abs(stay-0.96) > 0.01 {
				t.Errorf("states stay with probability %v, want 0.96", stay)
			}
			wrong := 0
			for at, state := range must(trace.Decode(counts)) {
				if state != states[at] {
					wrong++
				}
			}
			if wrong > len(states)/200 {
				t.Errorf("%d bins are decoded wrongly", wrong)
			}
			columns, total := trace.Fidelity(5, stream(2, 0))
			for _, f := range append(columns, total) {
				if f.AutocorrelationError > 0.04 || math.Abs(f.Synthetic.Skewness-f.Real.Skewness) > 1e-6 {
					t.Errorf("fidelity is %+v", f)
				}
			}
		})
	}
}

func TestFidelityExposesAModelWithoutMemory(t *testing.T) {
	counts, _ := regimes(4000, 1, 3, 40)
	if _, total := fitOne(counts, Options{States: 1}).Traces()[0].Fidelity(5, stream(1, 0)); total.AutocorrelationError < 0.08 {
		t.Errorf("the error of independent bins is only %v", total.AutocorrelationError)
	}
}

func TestStatisticsByHand(t *testing.T) {
	x := []float64{0, 0, 0, 4}
	if got := moments(x); !floats.EqualApprox([]float64{got.Mean, got.Deviation, got.Skewness}, []float64{1, math.Sqrt(3), 2 / math.Sqrt(3)}, 1e-12) {
		t.Errorf("moments are %+v", got)
	}
	if got := autocorrelation(standardised(x)); !floats.EqualApprox(got, []float64{-1.0 / 12, -2.0 / 12}, 1e-12) {
		t.Errorf("autocorrelation is %v", got)
	}
}

func generated(trace *Trace, n int, seed uint64) (values []float64) {
	for row := range trace.Generate(n, stream(seed, 0)) {
		values = append(values, row[0])
	}
	return values
}

// Any counts give a model that can be stored, and answers without NaN.
func TestEveryTraceFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		counts := rapid.SliceOfN(rapid.SampledFrom([]float64{0, 0, 0, 1, 2, 50, 3000}), 1, 60).Draw(t, "counts")
		stored := must(fitOne(column(counts...), Options{States: rapid.IntRange(0, 5).Draw(t, "states")}).MarshalBinary())
		var m Model
		if err := m.UnmarshalBinary(stored); err != nil {
			t.Fatal(err)
		}
		trace := m.Traces()[0]
		for lap := range slices.Chunk(generated(trace, 3*len(counts), 1), len(counts)) {
			if !slices.Equal(slices.Sorted(slices.Values(lap)), slices.Sorted(slices.Values(counts))) {
				t.Fatalf("generated %v", lap)
			}
		}
		if _, total := trace.Fidelity(1, stream(1, 0)); strings.Contains(fmt.Sprint(total), "NaN") {
			t.Fatalf("fidelity is %+v", total)
		}
		process, want := must(trace.Load(time.Minute)).Process(), floats.Sum(counts)/float64(len(counts))/60
		if got := process.ArrivalRate(); math.Abs(got-want) > 1e-9*want {
			t.Fatalf("the process has rate %v, want %v", got, want)
		}
		if wait := must(process.MeanWait(t.Context(), 2*want+1)); !(wait >= 0) {
			t.Fatalf("the mean wait is %v", wait)
		}
	})
}

func TestShortLoadsAreUnbiased(t *testing.T) {
	counts, _ := regimes(300, 3, 2, 30, 200)
	trace := fitOne(counts, Options{States: 3}).Traces()[0]
	const seeds = 4000
	means := make([]float64, 40)
	for seed := range uint64(seeds) {
		floats.AddScaled(means, 1.0/seeds, generated(trace, len(means), seed))
	}
	want := mat.Sum(counts.ColView(0)) / 300
	if low, high := floats.Min(means), floats.Max(means); low < 0.93*want || high > 1.07*want {
		t.Errorf("the mean of a bin ranges from %v to %v, want %v", low, high, want)
	}
}

func TestModelWaitFollowsTheReplay(t *testing.T) {
	for name, rates := range map[string][]float64{"Poisson": {20}, "bursty": {3, 40}} {
		t.Run(name, func(t *testing.T) {
			counts, _ := regimes(20_000, 1, rates...)
			load := must(fitOne(counts, Options{States: 2}).Traces()[0].Load(time.Second))
			for _, a := range must(load.Ask(t.Context(), []float64{load.ServiceRate(0.2), load.ServiceRate(0.7)}, stream(1, 0))) {
				if ratio := a.ModelWait / a.Replay.Mean(); ratio < 0.8 || ratio > 1.25 {
					t.Errorf("at utilization %.1f the model waits %v and the replay %v", a.Utilization, a.ModelWait, a.Replay.Mean())
				}
			}
		})
	}
}

// fleet is traces of two kinds in turn, each kind at many scales.
func fleet(traces, length int) (series []Series) {
	for i := range traces {
		rates := []float64{float64(20 + i), float64(200 + 10*i)}
		if i%2 == 1 {
			rates = []float64{0.001, 0.001, 0.001, 0.001, 0.001, float64(20 + i)}
		}
		counts, _ := regimes(length, uint64(i), rates...)
		series = append(series, Series{Name: fmt.Sprint(i), Counts: counts})
	}
	return series
}

func TestGroupsShareAShapeButNotAScale(t *testing.T) {
	series := fleet(24, 2000)
	traces := must(Fit(t.Context(), series, Options{Groups: 2}, stream(1, 0))).Traces()
	if traces[0].Group() == traces[1].Group() {
		t.Error("dense and sparse traces share a group")
	}
	for i, trace := range traces {
		_, total := trace.Fidelity(10, stream(1, i))
		if trace.Group() != traces[i%2].Group() || total.AutocorrelationError > 0.1 || math.Abs(total.Synthetic.Mean*2000-mat.Sum(series[i].Counts)) > 1e-3 {
			t.Errorf("trace %d is in group %d with %+v", i, trace.Group(), total)
		}
	}
}

func TestWeightDecidesWhomTheGroupSuits(t *testing.T) {
	sample := func(stay float64) *mat.Dense {
		counts := mat.NewDense(5000, 1, nil)
		_, symbols := twoStates(stay, 0.8).Sample(5000, stream(1, 0))
		for at, symbol := range symbols {
			counts.Set(at, 0, float64(symbol))
		}
		return counts
	}
	stay := func(weight float64) float64 {
		series := []Series{{Name: "slow", Counts: sample(0.98), Weight: weight}, {Name: "fast", Counts: sample(0.7)}}
		return must(Fit(t.Context(), series, Options{Groups: 1, States: 2}, stream(1, 0))).Traces()[0].HMM().Transition().Trace() / 2
	}
	if heavy, light := stay(100), stay(0.01); math.Abs(heavy-0.98) > 0.01 || light > 0.93 {
		t.Errorf("the slow trace stays with probability %v when heavy and %v when light", heavy, light)
	}
}

func TestThreadCountChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	stored := func(threads int) []byte {
		runtime.GOMAXPROCS(threads)
		return must(must(Fit(t.Context(), fleet(10, 300), Options{Groups: 3}, stream(1, 0))).MarshalBinary())
	}
	if !bytes.Equal(stored(1), stored(5)) {
		t.Error("the models differ")
	}
}

func TestFitRefusesBadInput(t *testing.T) {
	good := column(1, 2)
	for name, c := range map[string]struct {
		series  []Series
		options Options
		want    string
	}{
		"nothing":      {want: "no traces"},
		"no counts":    {series: []Series{{Name: "a"}}, want: `"a": no bins`},
		"same name":    {series: []Series{{Counts: good}, {Counts: good}}, want: "two traces"},
		"fraction":     {series: []Series{{Counts: column(1, 0.5)}}, want: "bin 1, column 0 is 0.5"},
		"negative":     {series: []Series{{Counts: column(-1)}}, want: "whole number"},
		"NaN":          {series: []Series{{Counts: column(math.NaN())}}, want: "whole number"},
		"out of order": {series: []Series{{Counts: good, Positions: []int64{4, 4}}}, want: "does not follow"},
		"positions":    {series: []Series{{Counts: good, Positions: []int64{4}}}, want: "1 positions for 2 bins"},
		"weight":       {series: []Series{{Counts: good, Weight: -1}}, want: "weight"},
		"states":       {series: []Series{{Counts: good}}, options: Options{States: 99}, want: "options"},
	} {
		if _, err := Fit(t.Context(), c.series, c.options, stream(1, 0)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
	if _, err := fitOne(good, Options{}).Traces()[0].Decode(mat.NewDense(1, 2, nil)); err == nil {
		t.Error("decoded bins with a column too many")
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Fit(ctx, []Series{{Counts: good}}, Options{}, stream(1, 0)); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled fit gave %v", err)
	}
}

func BenchmarkThousandTraces(b *testing.B) {
	series := fleet(1000, 3600)
	for b.Loop() {
		must(Fit(b.Context(), series, Options{}, stream(1, 0)))
	}
}
