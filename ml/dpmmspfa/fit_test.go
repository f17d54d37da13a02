package dpmmspfa

import (
	"bytes"
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func with(cfg Config, change func(*Config)) Config {
	change(&cfg)
	return cfg
}

func mmfa(cfg *Config) { cfg.MaxClusters, cfg.SimilarityWeight = 1, new(0.0) }

func TestFitLearns(t *testing.T) {
	for name, test := range map[string]struct {
		cfg     Config
		classes int
		want    float64
	}{
		"two classes":               {quick(), 2, 0.95},
		"five classes":              {quick(), 5, 0.88},
		"with the similarity term":  {with(quick(), func(c *Config) { c.SimilarityWeight = new(0.02) }), 5, 0.85},
		"more classes than lanes":   {quick(), 40, 0.1},
		"the paper's form":          {with(PaperConfig(), func(c *Config) { c.BurnIn = 20 }), 2, 0.8},
		"MMFA":                      {with(quick(), mmfa), 2, 0.95},
		"one sample and no burn-in": {with(quick(), func(c *Config) { c.BurnIn, c.Samples = 0, 1 }), 2, 0.9},
	} {
		t.Run(name, func(t *testing.T) {
			x, y := levels(600, 12, test.classes, 1)
			m := fit(t, x, y, test.cfg)
			x, y = levels(1000, 12, test.classes, 2)
			if got := accuracy(m, x, y); got < test.want {
				t.Errorf("accuracy on new rows = %v, want at least %v", got, test.want)
			}
		})
	}
}

func TestClustersSeparateWhatOneMachineCannot(t *testing.T) {
	quadrants := func(seed uint64) (*mat.Dense, []int) {
		rng, x, y := seeded(seed), mat.NewDense(600, 2, nil), make([]int, 600)
		for i := range y {
			a, b := rng.IntN(2), rng.IntN(2)
			x.SetRow(i, []float64{float64(a) + rng.NormFloat64()/6, float64(b) + rng.NormFloat64()/6})
			y[i] = a ^ b
		}
		return x, y
	}
	x, y := quadrants(1)
	newX, newY := quadrants(2)
	mixture, single := accuracy(fit(t, x, y, quick()), newX, newY), accuracy(fit(t, x, y, with(quick(), mmfa)), newX, newY)
	if mixture < 0.97 || single > 0.8 {
		t.Errorf("accuracy = %v with clusters and %v without, want over 0.97 and under 0.8", mixture, single)
	}
}

func TestFitIgnoresTheThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	cfg := with(quick(), func(c *Config) { c.BurnIn, c.Samples, c.SimilarityWeight = 0, 2, new(0.01) })
	for _, rows := range []int{1200, longSweep} {
		x, y := levels(rows, 5, 3, 1)
		var want []byte
		var wantScores *mat.Dense
		for _, threads := range []int{1, 2, 7} {
			runtime.GOMAXPROCS(threads)
			m := fit(t, x, y, cfg)
			got, scores := marshal(t, m), m.Scores(x)
			if want == nil {
				want, wantScores = got, scores
			}
			if !bytes.Equal(got, want) || !mat.Equal(scores, wantScores) {
				t.Errorf("%d rows: %d threads give another result than one", rows, threads)
			}
		}
	}
}

func TestAwkwardColumns(t *testing.T) {
	// Each case rewrites a row, in training and then in use.
	same := func([]float64) {}
	for name, test := range map[string]struct{ train, use func(row []float64) }{
		"a constant moves":          {func(r []float64) { r[7] = 3 }, func(r []float64) { r[7] = 1e6 }},
		"duplicates drift apart":    {func(r []float64) { r[7] = r[6] }, func(r []float64) { r[7] = r[6] + 0.02 }},
		"a value is missing":        {same, func(r []float64) { r[7] = math.NaN() }},
		"units are extremely large": {func(r []float64) { r[0] *= 1e307 }, func(r []float64) { r[0] *= 1e307 }},
		"units are extremely small": {func(r []float64) { r[0] *= 1e-200 }, func(r []float64) { r[0] *= 1e-200 }},
	} {
		t.Run(name, func(t *testing.T) {
			data := func(seed uint64, rewrite func([]float64)) (*mat.Dense, []int) {
				x, y := levels(400, 12, 2, seed)
				for i := range y {
					rewrite(x.RawRowView(i))
				}
				return x, y
			}
			x, y := data(1, test.train)
			m := fit(t, x, y, quick())
			x, y = data(2, test.use)
			if got := accuracy(m, x, y); got < 0.88 {
				t.Errorf("accuracy = %v, want at least 0.88", got)
			}
		})
	}
}

func TestOutliersAreClipped(t *testing.T) {
	x, y := levels(200, 2, 2, 1)
	_, margins := fit(t, x, y, quick()).Predict(mat.NewDense(3, 2, []float64{100, 0, 1e300, 0, math.Inf(1), 0}))
	if margins[1] != margins[0] || margins[2] != margins[0] {
		t.Errorf("margins = %v, want all alike", margins)
	}
}

func TestNothingToLearnPredictsTheMajority(t *testing.T) {
	for name, test := range map[string]struct {
		x, want []float64
		y       []int
	}{
		"one class":         {x: []float64{1, 2, 3}, y: []int{2, 2, 2}, want: []float64{2, 0}},
		"one row":           {x: []float64{1}, y: []int{0}, want: []float64{0, 0}},
		"constant features": {x: []float64{7, 7, 7, 7}, y: []int{0, 3, 3, 3}, want: []float64{3, 0.5}},
	} {
		t.Run(name, func(t *testing.T) {
			m := fit(t, mat.NewDense(len(test.x), 1, test.x), test.y, quick())
			classes, margins := m.Predict(mat.NewDense(1, 1, []float64{5}))
			if got := []float64{float64(classes[0]), margins[0]}; !slices.Equal(got, test.want) {
				t.Errorf("class and margin = %v, want %v", got, test.want)
			}
		})
	}
}

func TestAnyFiniteTableGivesAUsableModel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rows, columns := rapid.IntRange(1, 40).Draw(t, "rows"), rapid.IntRange(1, 5).Draw(t, "columns")
		value := rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, -1, math.MaxFloat64, -math.MaxFloat64}))
		x := mat.NewDense(rows, columns, rapid.SliceOfN(value, rows*columns, rows*columns).Draw(t, "x"))
		y := rapid.SliceOfN(rapid.IntRange(0, 6), rows, rows).Draw(t, "y")
		cfg := rapid.SampledFrom([]Config{DefaultConfig(), PaperConfig()}).Draw(t, "cfg")
		cfg.BurnIn, cfg.Samples, cfg.MaxClusters = 5, 2, rapid.IntRange(1, 5).Draw(t, "clusters")
		m, err := Fit(t.Context(), x, y, cfg, seeded(1))
		if err != nil {
			t.Fatal(err)
		}
		data, err := m.MarshalBinary()
		var stored Model
		if err := errors.Join(err, stored.UnmarshalBinary(data)); err != nil {
			t.Fatal(err)
		}
		scores := m.Scores(x)
		if !mat.Equal(scores, stored.Scores(x)) || stored.Features() != columns || stored.Classes() != slices.Max(y)+1 {
			t.Fatal("the stored model differs")
		}
		for class, score := range scores.RawRowView(0) {
			if math.IsNaN(score) || slices.Contains(y, class) == math.IsInf(score, -1) {
				t.Fatalf("class %d scores %v", class, score)
			}
		}
	})
}

func TestFitRejectsBadInput(t *testing.T) {
	x, y := mat.NewDense(2, 2, []float64{1, 2, 3, 4}), []int{0, 1}
	for want, test := range map[string]struct {
		x   *mat.Dense
		y   []int
		cfg Config
	}{
		"no rows":                   {nil, nil, quick()},
		"2 rows but 1 labels":       {x, y[:1], quick()},
		"row 1 has class -1":        {x, []int{0, -1}, quick()},
		"row 0 has class 5000":      {x, []int{5000, 0}, quick()},
		"row 1, column 0 is NaN":    {mat.NewDense(2, 1, []float64{0, math.NaN()}), y, quick()},
		"Factors is 0":              {x, y, Config{}},
		"SimilarityWeight is -1":    {x, y, with(quick(), func(c *Config) { c.SimilarityWeight = new(-1.0) })},
		"MarginPenalty is NaN":      {x, y, with(quick(), func(c *Config) { c.MarginPenalty = math.NaN() })},
		"Priors.Noise.Rate is +Inf": {x, y, with(quick(), func(c *Config) { c.Priors.Noise.Rate = math.Inf(1) })},
	} {
		if _, err := Fit(t.Context(), test.x, test.y, test.cfg, seeded(1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want one with %q", err, want)
		}
	}
}

func TestExtremeSettingsGiveAnErrorOrFiniteScores(t *testing.T) {
	x, y := levels(60, 4, 3, 1)
	x.SetCol(3, mat.Col(nil, 2, x))
	rapid.Check(t, func(t *rapid.T) {
		extreme := func() float64 { return rapid.SampledFrom([]float64{1, tiny, huge}).Draw(t, "setting") }
		prior := func() Gamma { return Gamma{extreme(), extreme()} }
		cfg := quick()
		cfg.Samples, cfg.MarginPenalty, cfg.SimilarityWeight = 1, extreme(), new(extreme())
		cfg.Priors = Priors{prior(), prior(), prior(), prior(), extreme()}
		m, err := Fit(t.Context(), x, y, cfg, seeded(1))
		if err == nil && !finiteScores(m, x) || err != nil && !errors.Is(err, errDiverged) {
			t.Fatalf("error %v, and no finite scores", err)
		}
	})
}

func TestScoresNeedTheModelsColumns(t *testing.T) {
	x, y := levels(50, 3, 2, 1)
	m := fit(t, x, y, quick())
	for _, x := range []*mat.Dense{nil, {}, mat.NewDense(1, 4, nil)} {
		if classes, _ := m.Predict(x); classes != nil {
			t.Errorf("classes = %v, want nil", classes)
		}
	}
}

func TestProgressCountsEverySweep(t *testing.T) {
	x, y := levels(50, 3, 2, 1)
	cfg, calls, end := quick(), 0, 0
	cfg.Chains, cfg.Samples = 3, 5
	cfg.Progress = func(done, total int) {
		if calls, end = calls+1, total; done != calls {
			t.Errorf("call %d reports %d", calls, done)
		}
	}
	if m := fit(t, x, y, cfg); calls != end || len(m.samples) != 5 {
		t.Errorf("%d of %d sweeps kept %d samples, want all and 5", calls, end, len(m.samples))
	}
}

func TestFitStopsWhenCancelled(t *testing.T) {
	x, y := levels(50, 3, 2, 1)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	cfg, sweeps := quick(), 0
	cfg.Progress = func(done, _ int) {
		sweeps = done
		cancel()
	}
	if _, err := Fit(ctx, x, y, cfg, seeded(1)); !errors.Is(err, context.Canceled) || sweeps > cfg.Chains {
		t.Errorf("error %v after %d sweeps, want cancellation within a sweep of each chain", err, sweeps)
	}
}
