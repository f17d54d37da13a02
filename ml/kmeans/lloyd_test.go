package kmeans_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/ml/kmeans"
)

// plainLloyd measures every row in every pass. It reports false if a cluster
// empties or a row is nearly tied, where rounding may rightly differ.
func plainLloyd(x, start *mat.Dense) (labels []int32, centroids *mat.Dense, passes int, ok bool) {
	rows, cols := x.Dims()
	k, _ := start.Dims()
	labels, centroids = slices.Repeat([]int32{-1}, rows), start
	distances := make([]float64, k)
	for moved := true; moved; passes++ {
		sums, sizes := mat.NewDense(k, cols, nil), make([]float64, k)
		moved = false
		for i := range rows {
			for c := range k {
				distances[c] = floats.Distance(x.RawRowView(i), centroids.RawRowView(c), 2)
			}
			best := floats.MinIdx(distances)
			least := distances[best]
			if distances[best] = math.Inf(1); floats.Min(distances)-least < 5e-6 {
				return nil, nil, 0, false
			}
			moved, labels[i] = moved || labels[i] != int32(best), int32(best)
			floats.Add(sums.RawRowView(best), x.RawRowView(i))
			sizes[best]++
		}
		if slices.Contains(sizes, 0) {
			return nil, nil, 0, false
		}
		sums.Apply(func(c, _ int, sum float64) float64 { return sum / sizes[c] }, sums)
		centroids = sums
	}
	return labels, centroids, passes, true
}

func TestPruningChangesNothing(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		rng := seeded(rapid.Uint64().Draw(r, "seed"))
		cols, k := 1+rng.IntN(9), 1+rng.IntN(20)
		x := blobs(rng, k+rng.IntN(1300), cols, 1+rng.IntN(6), 2)
		start := mat.DenseCopyOf(x.Slice(0, k, 0, cols))
		labels, centroids, passes, ok := plainLloyd(x, start)
		if !ok {
			r.Skip()
		}
		got := must(kmeans.Lloyd(t.Context(), pointsOf(x), start, kmeans.Options{}))
		if !slices.Equal(got.Assignments, labels) || got.Passes != passes || !got.Converged || !mat.EqualApprox(got.Centroids, centroids, 1e-5) {
			r.Fatalf("sizes %v after %d passes differ from plain Lloyd's after %d", got.Sizes, got.Passes, passes)
		}
	})
}

func TestLloyd(t *testing.T) {
	for name, test := range map[string]struct {
		x, start, centroids *mat.Dense
		sizes               []int
		inertia             float64
	}{
		"two groups":               {column(0, 2, 10, 14), column(0, 2), column(1, 12), []int{2, 2}, 10},
		"one row":                  {column(7), column(0), column(7), []int{1}, 0},
		"a tie goes to the first":  {column(0, 1, 2), column(0, 2), column(0.5, 2), []int{2, 1}, 0.5},
		"an empty cluster refills": {column(0, 1, 10), column(0, 100), column(0.5, 10), []int{2, 1}, 0.5},
		"equal starts part":        {column(0, 0, 5, 5, 9), column(0, 0, 0), column(0, 9, 5), []int{2, 1, 2}, 0},
		"fewer distinct rows":      {column(3, 3, 8, 8, 8), column(3, 8, 5), column(3, 8, 5), []int{2, 3, 0}, 0},
		"more centroids than rows": {column(1), column(1, 1, 2), column(1, 1, 2), []int{1, 0, 0}, 0},
		"near 1e12":                {column(1e12, 1e12+1, 1e12+10, 1e12+11), column(1e12, 1e12+1), column(1e12+0.5, 1e12+10.5), []int{2, 2}, 1},
		"one outlier at 1e12":      {column(0, 1, 10, 11, 1e12), column(0, 1, 1e12), column(0.5, 10.5, 1e12), []int{2, 2, 1}, 1},
		"squares overflow float32": {column(0, 0x1p80, 0x9p80), column(0, 0x1p80), column(0x1p79, 0x9p80), []int{2, 1}, 0x1p159},
		"squares underflow":        {column(0, 0x1p-90, 0x9p-90), column(0, 0x1p-90), column(0x1p-91, 0x9p-90), []int{2, 1}, 0x1p-181},
		"a constant column": {
			mat.NewDense(3, 2, []float64{1e12 + 0.1, 0, 1e12 + 0.1, 2, 1e12 + 0.1, 9}), mat.NewDense(2, 2, []float64{1e12, 0, 1e12, 9}),
			mat.NewDense(2, 2, []float64{1e12 + 0.1, 1, 1e12 + 0.1, 9}), []int{2, 1}, 2,
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := must(kmeans.Lloyd(t.Context(), pointsOf(test.x), test.start, kmeans.Options{}))
			wantNear(t, "the inertia", got.Inertia, test.inertia, 1e-7*test.inertia)
			if !got.Converged || !slices.Equal(got.Sizes, test.sizes) {
				t.Errorf("sizes %v, converged %v; want %v", got.Sizes, got.Converged, test.sizes)
			}
			// Only a value far from its column's centre is rounded, by float32.
			for i, want := range test.centroids.RawMatrix().Data {
				wantNear(t, "a centroid", got.Centroids.RawMatrix().Data[i], want, 1e-7*math.Abs(want))
			}
		})
	}
}

func TestAWeightCountsLikeCopies(t *testing.T) {
	rng := seeded(1)
	x := blobs(rng, 400, 5, 4, 2)
	var weights, copies []float64
	for i := range 400 {
		n := 1 + rng.IntN(4)
		weights, copies = append(weights, float64(n)), append(copies, slices.Repeat(x.RawRowView(i), n)...)
	}
	weighted, repeated := must(pointsOf(x).WithWeights(weights)), pointsOf(mat.NewDense(len(copies)/5, 5, copies))
	got := must(kmeans.Lloyd(t.Context(), weighted, x.Slice(0, 6, 0, 5), kmeans.Options{}))
	want := must(kmeans.Lloyd(t.Context(), repeated, x.Slice(0, 6, 0, 5), kmeans.Options{}))
	if !mat.EqualApprox(got.Centroids, want.Centroids, 1e-6) || !slices.Equal(got.Weights, want.Weights) || !floats.EqualApprox(got.Deviations, want.Deviations, 1e-6) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	wantNear(t, "the RMSSD", got.RMSSD, want.RMSSD, 1e-6)
	wantNear(t, "Calinski-Harabasz", got.CalinskiHarabasz(), want.CalinskiHarabasz(), 1e-3)
	wantNear(t, "the silhouette", must(got.Silhouette(t.Context(), weighted, rng)), must(want.Silhouette(t.Context(), repeated, rng)), 1e-6)
}

func TestThreadsAndConstructorsChangeNothing(t *testing.T) {
	x := blobs(seeded(2), 20_001, 7, 5, 1.5)
	weights := make([]float64, 20_001)
	for i := range weights {
		weights[i] = 0.1 + float64(i%7)/3
	}
	type outcome struct {
		lloyd, adaptive *kmeans.Result
		silhouette      float64
	}
	fit := func(threads int, x mat.Matrix) (o outcome) {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		points := must(pointsOf(x).WithWeights(weights))
		o.lloyd = must(kmeans.Lloyd(t.Context(), points, must(kmeans.Seed(t.Context(), points, 9, seeded(3))), kmeans.Options{}))
		o.adaptive = must(kmeans.Adaptive(t.Context(), points, exactly(7), kmeans.Options{}))
		o.silhouette = must(o.adaptive.Silhouette(t.Context(), points, seeded(4)))
		if o.lloyd.Engine.Threads != threads {
			t.Errorf("%d threads worked, want %d", o.lloyd.Engine.Threads, threads)
		}
		o.lloyd.Engine, o.adaptive.Engine = kmeans.Engine{}, kmeans.Engine{}
		return o
	}
	want := fit(1, x)
	for threads, x := range map[int]mat.Matrix{2: x, 3: x.T().T(), 7: mat.DenseCopyOf(x.T()).T()} {
		if !reflect.DeepEqual(fit(threads, x), want) {
			t.Errorf("%d threads give another result than one", threads)
		}
	}
}

func TestAViewOfAMatrix(t *testing.T) {
	view := blobs(seeded(5), 600, 9, 3, 5).Slice(10, 590, 2, 8)
	got := must(kmeans.Adaptive(t.Context(), pointsOf(view), exactly(3), kmeans.Options{}))
	if want := must(kmeans.Adaptive(t.Context(), pointsOf(mat.DenseCopyOf(view)), exactly(3), kmeans.Options{})); !reflect.DeepEqual(got, want) {
		t.Error("a view and its copy give different results")
	}
}

func TestMaxPassesProgressAndCancel(t *testing.T) {
	x := blobs(seeded(6), 3000, 4, 1, 0)
	points, start := pointsOf(x), x.Slice(0, 8, 0, 4)
	var seen []kmeans.Progress
	got := must(kmeans.Lloyd(t.Context(), points, start, kmeans.Options{MaxPasses: 3, Progress: func(p kmeans.Progress) { seen = append(seen, p) }}))
	if got.Converged || got.Passes != 3 || len(seen) != 3 || seen[0] != (kmeans.Progress{Clusters: 8, Passes: 1, Moved: 3000}) {
		t.Errorf("%d passes, converged %v, progress %v", got.Passes, got.Converged, seen)
	}

	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := kmeans.Options{Progress: func(kmeans.Progress) { cancel() }}
	_, lloydErr := kmeans.Lloyd(ctx, points, start, options)
	_, adaptiveErr := kmeans.Adaptive(ctx, points, exactly(4), options)
	_, seedErr := kmeans.Seed(ctx, points, 4, seeded(0))
	_, silhouetteErr := got.Silhouette(ctx, points, seeded(0))
	_, _, assignErr := must(kmeans.NewModel(start)).Assign(ctx, x)
	for i, err := range []error{lloydErr, adaptiveErr, seedErr, silhouetteErr, assignErr} {
		if !errors.Is(err, context.Canceled) {
			t.Errorf("call %d returned %v after the cancel", i, err)
		}
	}
}

func second[T any](_ T, err error) error { return err }

func TestBadInput(t *testing.T) {
	ctx, points, nan := t.Context(), pointsOf(column(1, 2, 3)), math.NaN()
	grow := func(g kmeans.Growth) error { return second(kmeans.Adaptive(ctx, points, g, kmeans.Options{})) }
	lloyd := func(start mat.Matrix, o kmeans.Options) error { return second(kmeans.Lloyd(ctx, points, start, o)) }
	fromRows := func(n int, rows ...[]float64) error {
		return second(kmeans.PointsFromRows(n, []float64{0}, slices.Values(rows)))
	}
	for want, err := range map[string]error{
		"the data is 0 by 0":       second(kmeans.NewPoints(new(mat.Dense))),
		"row 1, column 0 is NaN":   second(kmeans.NewPoints(column(1, nan, nan))),
		"row 0, column 1 is +Inf":  second(kmeans.NewPoints(column(1, math.Inf(1)).T())),
		"too wide for float32":     second(kmeans.NewPoints(column(0, 1e300))),
		"got 1 rows, want 2":       fromRows(2, []float64{1}),
		"row 1 with 1 columns":     fromRows(1, []float64{1}, []float64{2}),
		"row 0 with 2 columns":     fromRows(1, []float64{1, 2}),
		"row 0, column 0 is NaN":   fromRows(1, []float64{nan}),
		"column 0 is too wide":     fromRows(1, []float64{1e37}),
		"the scatter is -1":        second(points.WithScatter(-1)),
		"MaxThreads -1":            lloyd(column(1), kmeans.Options{MaxThreads: -1}),
		"2 weights for 3 rows":     second(points.WithWeights([]float64{1, 1})),
		"weight 1 is 0":            second(points.WithWeights([]float64{1, 0, 1})),
		"weight 2 is NaN":          second(points.WithWeights([]float64{1, 1, nan})),
		"too small to count":       second(points.WithWeights([]float64{1, 1, 1e20})),
		"k is 0":                   second(kmeans.Seed(ctx, points, 0, seeded(0))),
		"the start is 1 by 2":      lloyd(column(1, 2).T(), kmeans.Options{}),
		"of the start is NaN":      lloyd(column(nan), kmeans.Options{}),
		"MaxPasses is -1":          lloyd(column(1), kmeans.Options{MaxPasses: -1}),
		`the accelerator is "TPU"`: lloyd(column(1), kmeans.Options{Accelerator: "TPU"}),
		"from 0 to 0 clusters":     grow(kmeans.Growth{}),
		"from 3 to 2 clusters":     grow(kmeans.Growth{MinClusters: 3, MaxClusters: 2}),
		"least improvement is NaN": grow(kmeans.Growth{MinClusters: 1, MaxClusters: 2, MinImprovement: nan}),
		`the split rule is "Size"`: grow(kmeans.Growth{MinClusters: 1, MaxClusters: 2, Split: "Size"}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func BenchmarkLloyd(b *testing.B) {
	x := blobs(seeded(7), 20_000, 16, 26, 1)
	for b.Loop() {
		must(kmeans.Lloyd(b.Context(), pointsOf(x), x.Slice(0, 20, 0, 16), kmeans.Options{}))
	}
}
