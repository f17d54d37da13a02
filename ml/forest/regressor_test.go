package forest

import (
	"bytes"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func TestRegressorLearns(t *testing.T) {
	rng := seeded(2)
	effects := rng.Perm(2000)
	step := func(high bool) float64 {
		if high {
			return 10
		}
		return 0
	}
	for name, c := range map[string]struct {
		rows       int
		categories []int
		row        func(int) []float64
		options    Options
		maxError   float64
	}{
		"a step, in one split": {1000, []int{0}, func(i int) []float64 {
			return []float64{float64(i % 50), step(i%50 > 16)}
		}, Options{MaxDepth: 2}, 0.3},
		"a step far from zero": {1000, []int{0}, func(i int) []float64 {
			return []float64{1e15 + float64(i%50), 1e12 + step(i%50 > 16)}
		}, Options{}, 0.01},
		"a step in huge values": {1000, []int{0}, func(i int) []float64 {
			return []float64{float64(i%50-25) * 7e306, step(i%50 > 16)}
		}, Options{}, 0.01},
		"a flag that is nearly always set": {3000, []int{0}, func(i int) []float64 {
			return []float64{step(i%100 > 0), step(i%100 == 0)}
		}, Options{MaxDepth: 2}, 0.01},
		// With gaps only at the low end, one split would leave an error of 4.
		"gaps that behave like high values": {1000, []int{0}, func(i int) []float64 {
			return []float64{[]float64{1, 2, 3, math.NaN()}[i%4], step(i%4 >= 2)}
		}, Options{MaxDepth: 2}, 2.5},
		"a gap as a category": {1000, []int{3}, func(i int) []float64 {
			return []float64{[]float64{0, 1, 2, math.NaN()}[i%4], step(i%4 == 3)}
		}, Options{}, 0.01},
		"thousands of unordered categories, in shallow trees": {12000, []int{2000}, func(i int) []float64 {
			return []float64{float64(i % 2000), step(effects[i%2000] < 1000)}
		}, Options{MaxDepth: 6}, 0.5},
		"categories that matter only together": {1000, []int{4, 4}, func(i int) []float64 {
			a, b := i%4, i/4%4
			return []float64{float64(a), float64(b), step((a+b)%2 == 0)}
		}, Options{}, 0.01},
		"the last of many features": {300, make([]int, 70), func(i int) []float64 {
			return append(make([]float64, 69), float64(i%5), float64(i%5))
		}, Options{FeaturesPerSplit: 1}, 0.01},
	} {
		t.Run(name, func(t *testing.T) {
			x, y := tabulate(c.rows, c.categories, c.row)
			_, out := fitRegressor(t, x, y, c.options)
			if len(out.Rows) != c.rows || !(out.Error <= c.maxError) {
				t.Errorf("error %v on %d rows, want at most %v on all", out.Error, len(out.Rows), c.maxError)
			}
		})
	}
}

func TestOutOfBagErrorMatchesFreshRows(t *testing.T) {
	for name, categories := range map[string]int{"numbers": 0, "an identifier": 3000, "an idle column of small categories": 600} {
		t.Run(name, func(t *testing.T) {
			x, y := smooth(3000, 1)
			fresh, truth := smooth(3000, 2)
			if categories > 0 {
				x[3].Categories = categories
				for i := range y {
					x[3].Values[i], fresh[3].Values[i] = float64(i%categories), float64(i%categories)
				}
			}
			r, out := fitRegressor(t, x, y, Options{FeaturesPerSplit: 2})
			actual := rootMeanSquare(must(r.Predict(t.Context(), fresh)), truth)
			if actual > 0.6 || math.Abs(out.Error/actual-1) > 0.06 {
				t.Errorf("error is %v out of bag and %v on fresh rows, want both near the noise of 0.5", out.Error, actual)
			}
		})
	}
}

// A table this large has its top nodes judged by a sample and its subtrees
// grown on packed keys.
func TestLargeTable(t *testing.T) {
	x, y := smooth(250_000, 1)
	fresh, truth := smooth(2000, 2)
	for name, c := range map[string]struct {
		maxBytes int
		maxError float64
	}{"unbounded": {0, 0.64}, "bounded": {20_000, 0.54}} {
		r, _ := fitRegressor(t, x, y, Options{Trees: 2, FeaturesPerSplit: 3, MaxBytes: c.maxBytes})
		if e := rootMeanSquare(must(r.Predict(t.Context(), fresh)), truth); e > c.maxError {
			t.Errorf("%s: error %v, want at most %v", name, e, c.maxError)
		}
	}
}

func TestOptionsShapeTheTree(t *testing.T) {
	x, y := smooth(2000, 1)
	for name, c := range map[string]struct {
		options              Options
		minLeaves, maxLeaves int
	}{
		"a leaf for each drawn row": {Options{}, 1200, 1330},
		"one cut a feature":         {Options{SplitPoints: 1}, 1200, 1330},
		"every cut":                 {Options{SplitPoints: 5000}, 1200, 1330},
		"the root has depth 1":      {Options{MaxDepth: 1}, 1, 1},
		"maxDepth":                  {Options{MaxDepth: 3}, 4, 4},
		"sampleFraction":            {Options{SampleFraction: 0.05}, 90, 100},
		"minSamplesSplit":           {Options{MinSamplesSplit: 200}, 7, 60},
		"minVariance":               {Options{MinVariance: 0.01}, 200, 1000},
	} {
		t.Run(name, func(t *testing.T) {
			c.options.Trees = 1
			r, _ := fitRegressor(t, x, y, c.options)
			if leaves := len(leafDepths(&r.ensemble)); leaves < c.minLeaves || leaves > c.maxLeaves {
				t.Errorf("%d leaves, want %d to %d", leaves, c.minLeaves, c.maxLeaves)
			}
		})
	}
}

func TestMoreCandidatesFindBetterSplits(t *testing.T) {
	x, y := smooth(1000, 1)
	previous := math.Inf(1)
	for _, o := range []Options{{FeaturesPerSplit: 1, SplitPoints: 1}, {FeaturesPerSplit: 4, SplitPoints: 1}, {FeaturesPerSplit: 9, SplitPoints: 40}} {
		o.MaxDepth = 3
		_, out := fitRegressor(t, x, y, o)
		if out.Error > 0.95*previous {
			t.Errorf("%+v has error %v, after %v with fewer candidates", o, out.Error, previous)
		}
		previous = out.Error
	}
}

func TestMinVarianceKeepsTheSplitThatReachesIt(t *testing.T) {
	for _, unit := range []float64{1e-6, 1, 1e6} {
		for _, maxBytes := range []int{0, 1 << 20} {
			rng := seeded(1)
			x, y := tabulate(400, []int{0, 0}, func(i int) []float64 {
				return []float64{float64(i % 2), rng.Float64(), unit * (float64(i%2) + 0.01*rng.Float64())}
			})
			r, _ := fitRegressor(t, x, y, Options{Trees: 1, FeaturesPerSplit: 2, MinVariance: 0.01, MaxBytes: maxBytes})
			if depths := leafDepths(&r.ensemble); !slices.Equal(depths, []int{2, 2}) {
				t.Errorf("in units of %v, leaves are at depths %v, want one split", unit, depths)
			}
		}
	}
}

func TestThreadCountChangesNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	x, y := smooth(1000, 1)
	var stored [2][]byte
	var estimates [2][]Estimate
	for i, threads := range []int{1, 5} {
		runtime.GOMAXPROCS(threads)
		r, out := fitRegressor(t, x, y, Options{Trees: 20})
		stored[i], estimates[i] = must(r.MarshalBinary()), append(out.Predictions, must(r.Predict(t.Context(), x))...)
	}
	if !bytes.Equal(stored[0], stored[1]) || !slices.Equal(estimates[0], estimates[1]) {
		t.Error("one thread and five disagree")
	}
}

func TestRowsBallotsAndTablesAgree(t *testing.T) {
	x, y := smooth(200, 1)
	r, _ := fitRegressor(t, x, y, Options{Trees: 10})
	x[0].Values[7] = math.NaN()
	ballots := must(r.Ballots(t.Context(), x))
	for i, want := range must(r.Predict(t.Context(), x)) {
		row := must(r.PredictRow([]float64{x[0].Values[i], x[1].Values[i], x[2].Values[i], x[3].Values[i]}))
		b := ballots[i]
		var mean, variance float64
		for _, v := range b.Trees {
			mean += v / 10
			variance += (v - want.Value) * (v - want.Value) / 10
		}
		if row != want || b.Estimate != want || !slices.IsSorted(b.Trees) || math.Abs(mean-want.Value)+math.Abs(variance-want.Spread*want.Spread) > 1e-9 {
			t.Fatalf("row %d: %+v in the table, %+v alone, ballot %+v", i, want, row, b)
		}
	}
}

func TestBallot(t *testing.T) {
	even, odd := Ballot{Trees: []float64{1, 2, 4, 9}}, Ballot{Trees: []float64{1, 2, 9}}
	got := []float64{even.Share(2, 9), even.Share(math.Inf(-1), math.Inf(1)), even.Share(9, 2), even.Midmean(), odd.Midmean()}
	if want := []float64{0.5, 1, 0, 3, 4}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNetworksSort(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for n := 1; n <= 200; n++ {
		values := make([]float64, n)
		for i := range values {
			values[i] = float64(rng.IntN(n))
		}
		want := slices.Sorted(slices.Values(values))
		if newNetwork(n).sort(values); !slices.Equal(values, want) {
			t.Fatalf("%d values came out as %v", n, values)
		}
	}
}

func TestImportancesRankTheFeatures(t *testing.T) {
	x, y := smooth(1000, 1)
	r, _ := fitRegressor(t, x, y, Options{Trees: 30})
	fresh, truth := smooth(500, 2)
	rises := must(r.Importances(t.Context(), fresh, truth, seeded(1)))
	if rises[0] < 2*rises[1] || rises[1] < 0.3 || math.Abs(rises[2]) > 0.05 || math.Abs(rises[3]) > 0.05 {
		t.Errorf("importances %v, want strong, weak, none, none", rises)
	}
	if untouched, _ := smooth(500, 2); !reflect.DeepEqual(fresh, untouched) {
		t.Error("the caller's columns were shuffled")
	}
}

func TestProgressAndCancellation(t *testing.T) {
	x, y := smooth(200, 1)
	var seen []int
	r, _ := fitRegressor(t, x, y, Options{Trees: 4, Progress: func(done, total int) { seen = append(seen, done, total) }})
	if want := []int{1, 4, 2, 4, 3, 4, 4, 4}; !slices.Equal(seen, want) {
		t.Errorf("progress %v, want %v", seen, want)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	calls := 0
	_, _, err := FitRegressor(ctx, x, y, Options{Trees: 5000, Progress: func(int, int) { calls++; cancel() }}, seeded(1))
	if !errors.Is(err, context.Canceled) || calls > runtime.GOMAXPROCS(0) {
		t.Errorf("a cancelled fit gave %v after %d trees", err, calls)
	}
	if _, err := r.Predict(ctx, x); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled prediction gave %v", err)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	ctx, two := t.Context(), []float64{0, 1}
	x := []Column{{Values: two}}
	r, _ := fitRegressor(t, x, two, Options{})
	fit := func(x []Column, y []float64, o Options) error {
		_, _, err := FitRegressor(ctx, x, y, o, seeded(1))
		return err
	}
	classify := func(labels []int, classes int) error {
		_, _, err := FitClassifier(ctx, x, labels, classes, Options{}, seeded(1))
		return err
	}
	_, _, unseeded := FitRegressor(ctx, x, two, Options{}, nil)
	for want, err := range map[string]error{
		"no feature columns":        fit(nil, two, Options{}),
		"0 rows":                    fit([]Column{{}}, nil, Options{}),
		"column 1 has 1 rows":       fit([]Column{x[0], {Values: two[:1]}}, two, Options{}),
		"2 rows but 1 targets":      fit(x, two[:1], Options{}),
		"infinite in row 1":         fit([]Column{{Values: []float64{0, math.Inf(-1)}}}, two, Options{}),
		"want a code from 0 to 0":   fit([]Column{{two, 1}}, two, Options{}),
		"is 0.5 in row 0":           fit([]Column{{[]float64{0.5, 1}, 2}}, two, Options{}),
		"has -1 categories":         fit([]Column{{two, -1}}, two, Options{}),
		"target is NaN in row 0":    fit(x, []float64{math.NaN(), 1}, Options{}),
		"trees is -1":               fit(x, two, Options{Trees: -1}),
		"sampleFraction is 1.5":     fit(x, two, Options{SampleFraction: 1.5}),
		"maxDepth is -1":            fit(x, two, Options{MaxDepth: -1}),
		"minSamplesSplit is -1":     fit(x, two, Options{MinSamplesSplit: -1}),
		"featuresPerSplit is -1":    fit(x, two, Options{FeaturesPerSplit: -1}),
		"splitPoints is -1":         fit(x, two, Options{SplitPoints: -1}),
		"minVariance is NaN":        fit(x, two, Options{MinVariance: math.NaN()}),
		"reserveTrees is -1":        fit(x, two, Options{ReserveTrees: -1}),
		"maxBytes is -1":            fit(x, two, Options{MaxBytes: -1}),
		"need at least":             fit(x, two, Options{MaxBytes: 100}),
		"no random source":          unseeded,
		"1 classes":                 classify([]int{0, 0}, 1),
		"label is 2 in row 1":       classify([]int{0, 2}, 2),
		"was fitted on 1":           errorOf(r.PredictRow(two)),
		"infinite in row 0":         errorOf(r.PredictRow([]float64{math.Inf(1)})),
		"neither fitted nor loaded": errorOf(new(Regressor).Predict(ctx, x)),
		"2 rows and 1 targets":      errorOf(r.Importances(ctx, x, two[:1], seeded(1))),
		"0 estimates":               errorOf(Calibrate(nil, nil, 0.9)),
		"coverage is 90":            errorOf(Calibrate(make([]Estimate, 2), two, 90)),
		"cannot calibrate on row 0": errorOf(Calibrate([]Estimate{{Value: math.NaN()}}, two[:1], 0.9)),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }
