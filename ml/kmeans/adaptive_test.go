package kmeans_test

import (
	"math"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/ml/kmeans"
)

func TestAdaptiveStops(t *testing.T) {
	six, plane := blobs(seeded(1), 3000, 12, 6, 10), blobs(seeded(1), 3000, 2, 3, 30)
	for name, test := range map[string]struct {
		x               *mat.Dense
		growth          kmeans.Growth
		clusters, tried int
	}{
		"at the elbow":             {six, kmeans.Growth{MinClusters: 2, MaxClusters: 64, MinImprovement: 0.01}, 6, 9},
		"by the paper's rule":      {six, kmeans.Growth{MinClusters: 2, MaxClusters: 64, MinImprovement: 0.01, Split: kmeans.StdDev}, 6, 9},
		"at the elbow, by max":     {six, kmeans.Growth{MinClusters: 2, MaxClusters: 7, MinImprovement: 0.01}, 6, 7},
		"at a sharp elbow":         {plane, kmeans.Growth{MinClusters: 2, MaxClusters: 20, MinImprovement: 0.01, SharpElbow: true}, 3, 6},
		"past a sharp elbow":       {plane, kmeans.Growth{MinClusters: 2, MaxClusters: 20, MinImprovement: 0.01}, 20, 20},
		"at min, past a sharp one": {plane, kmeans.Growth{MinClusters: 4, MaxClusters: 20, MinImprovement: 0.01, SharpElbow: true}, 4, 7},
		"at max":                   {six, kmeans.Growth{MinClusters: 2, MaxClusters: 4, MinImprovement: 0.01}, 4, 4},
		"not before min":           {six, kmeans.Growth{MinClusters: 11, MaxClusters: 64, MinImprovement: 0.01}, 11, 14},
		"at one cluster":           {six, exactly(1), 1, 1},
		"out of distinct rows":     {column(1, 1, 2, 2, 2, 7), exactly(5), 3, 3},
		"when all rows are one":    {column(4, 4, 4), exactly(2), 1, 1},
		"with a huge max":          {column(1, 2, 4), kmeans.Growth{MinClusters: 1, MaxClusters: math.MaxInt}, 3, 3},
	} {
		t.Run(name, func(t *testing.T) {
			got := must(kmeans.Adaptive(t.Context(), pointsOf(test.x), test.growth, kmeans.Options{}))
			if len(got.Sizes) != test.clusters || len(got.Curve) != test.tried {
				t.Fatalf("%d clusters of %d tried, want %d of %d", len(got.Sizes), len(got.Curve), test.clusters, test.tried)
			}
			if step := got.Curve[test.clusters-1]; step != (kmeans.Step{Clusters: test.clusters, Inertia: got.Inertia, RMSSD: got.RMSSD}) {
				t.Errorf("the curve has %+v, but the result an inertia of %v", step, got.Inertia)
			}
		})
	}
}

func TestSummariesGiveTheElbowOfTheirRows(t *testing.T) {
	rows, growth := pointsOf(blobs(seeded(1), 3000, 12, 6, 10)), kmeans.Growth{MinClusters: 2, MaxClusters: 64, MinImprovement: 0.01}
	want := must(kmeans.Adaptive(t.Context(), rows, growth, kmeans.Options{}))
	fine := must(kmeans.Adaptive(t.Context(), rows, exactly(30), kmeans.Options{MaxThreads: 1}))
	scatter := mat.Sum(must(fine.Squares(rows)))
	wantNear(t, "the sum of the squares", scatter, fine.Inertia, 1e-6)
	summaries := must(must(pointsOf(fine.Centroids).WithScatter(scatter)).WithWeights(fine.Weights))
	got := must(kmeans.Adaptive(t.Context(), summaries, growth, kmeans.Options{}))
	if len(got.Sizes) != 6 || fine.Engine.Threads != 1 {
		t.Fatalf("%d clusters on %d threads, want 6 on 1", len(got.Sizes), fine.Engine.Threads)
	}
	wantNear(t, "the RMSSD", got.RMSSD, want.RMSSD, 1e-6)
	wantNear(t, "Calinski-Harabasz", got.CalinskiHarabasz()/want.CalinskiHarabasz(), 1, 1e-6)
}

func TestSplitRules(t *testing.T) {
	// The crowd holds more squares, and the pair has the larger deviation.
	x := column(append(slices.Repeat([]float64{-2, 2}, 50), 1000, 1010)...)
	for rule, want := range map[kmeans.SplitRule][]int{kmeans.SumOfSquares: {2, 50, 50}, kmeans.StdDev: {1, 1, 100}} {
		got := must(kmeans.Adaptive(t.Context(), pointsOf(x), kmeans.Growth{MinClusters: 3, MaxClusters: 3, Split: rule}, kmeans.Options{}))
		if slices.Sort(got.Sizes); !slices.Equal(got.Sizes, want) {
			t.Errorf("%s gives sizes %v, want %v", rule, got.Sizes, want)
		}
	}
}

func TestAnExchangeMendsAGreedySplit(t *testing.T) {
	// The even spread holds more squares than the two heaps, but a split saves only 3/4 of them.
	var values []float64
	for i := range 100 {
		values = append(values, float64(i), 10_000+float64(i%2)*54)
	}
	got := must(kmeans.Adaptive(t.Context(), pointsOf(column(values...)), exactly(3), kmeans.Options{}))
	wantNear(t, "the inertia", got.Inertia, 100*(100*100-1)/12, 1e-6)
}

// Whatever the data, the result is a fixed point of Lloyd's algorithm and its figures describe it.
func TestAdaptiveOnRepeatedRows(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rng := seeded(rapid.Uint64().Draw(r, "seed"))
		rows, cols, k, levels := 1+rng.IntN(200), 1+rng.IntN(3), 1+rng.IntN(12), 1+rng.IntN(4)
		shift := rapid.SampledFrom([]float64{0, 1e12}).Draw(r, "shift")
		x, weights, distinct := mat.NewDense(rows, cols, nil), make([]float64, rows), map[[3]float64]bool{}
		x.Apply(func(_, _ int, _ float64) float64 { return shift + float64(rng.IntN(levels)) }, x)
		for i := range rows {
			var key [3]float64
			copy(key[:], x.RawRowView(i))
			distinct[key], weights[i] = true, math.Exp(2*rng.NormFloat64())
		}
		growth := exactly(k)
		growth.Split = rapid.SampledFrom([]kmeans.SplitRule{kmeans.SumOfSquares, kmeans.StdDev}).Draw(r, "rule")
		points := must(pointsOf(x).WithWeights(weights))
		if hurried := must(kmeans.Adaptive(t.Context(), points, growth, kmeans.Options{MaxPasses: 1})); len(hurried.Sizes) > k || math.IsNaN(hurried.RMSSD) {
			r.Fatalf("with one pass at each step: %+v", hurried)
		}
		got := must(kmeans.Adaptive(t.Context(), points, growth, kmeans.Options{}))
		seeds, _ := must(kmeans.Seed(t.Context(), points, k, rng)).Dims()
		if want := min(k, len(distinct)); len(got.Sizes) != want || seeds != want || slices.Contains(got.Sizes, 0) || !got.Converged {
			r.Fatalf("sizes %v, %d seeds, converged %v; want %d clusters", got.Sizes, seeds, got.Converged, want)
		}
		_, nearest, err := must(kmeans.NewModel(got.Centroids)).Assign(t.Context(), x)
		if err != nil {
			r.Fatal(err)
		}
		var inertia float64
		for i, c := range got.Assignments {
			own := floats.Distance(x.RawRowView(i), got.Centroids.RawRowView(int(c)), 2)
			if inertia += weights[i] * own * own; own > nearest[i]+1e-3 {
				r.Fatalf("row %d is %v from its centroid, and %v from another", i, own, nearest[i])
			}
		}
		scores := got.RMSSD + floats.Sum(got.Deviations) + got.CalinskiHarabasz() + must(got.Silhouette(t.Context(), points, rng))
		if math.Abs(got.Inertia-inertia) > 1e-6*floats.Sum(weights) || math.IsNaN(scores) || math.IsInf(scores, 0) {
			r.Fatalf("inertia %v, want %v; the scores sum to %v", got.Inertia, inertia, scores)
		}
	})
}

func TestMemoryStaysNearTheData(t *testing.T) {
	const rows, cols = 400_000, 6
	rng, buffer := seeded(2), make([]float64, cols)
	var before, after runtime.MemStats
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	runtime.ReadMemStats(&before)
	points := must(kmeans.PointsFromRows(rows, make([]float64, cols), func(yield func([]float64) bool) {
		for i := range rows {
			for j := range buffer {
				buffer[j] = float64(10*(i%5*j%3)) + rng.Float64()
			}
			if !yield(buffer) {
				return
			}
		}
	}))
	must(kmeans.Adaptive(t.Context(), points, exactly(3), kmeans.Options{}))
	runtime.ReadMemStats(&after)
	// This counts garbage too, so it bounds the peak whenever the collector runs.
	if got, want := after.TotalAlloc-before.TotalAlloc, uint64(rows*(4*cols+8)+1<<20); got > want {
		t.Errorf("allocated %d bytes, want at most %d: the data, 8 bytes a row and 1 MiB", got, want)
	}
}

func BenchmarkAdaptive(b *testing.B) {
	x := blobs(seeded(3), 20_000, 16, 26, 1)
	for b.Loop() {
		must(kmeans.Adaptive(b.Context(), pointsOf(x), exactly(26), kmeans.Options{}))
	}
}
