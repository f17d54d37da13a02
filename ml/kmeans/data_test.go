package kmeans_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/kmeans"
)

func seeded(seed uint64) *rand.Rand { return rand.New(rand.NewPCG(seed, 0)) }

// blobs draws rows in turn from k unit normals whose centres have the given spread.
func blobs(rng *rand.Rand, rows, cols, k int, spread float64) *mat.Dense {
	centres, x := mat.NewDense(k, cols, nil), mat.NewDense(rows, cols, nil)
	centres.Apply(func(_, _ int, _ float64) float64 { return spread * rng.NormFloat64() }, centres)
	x.Apply(func(i, j int, _ float64) float64 { return centres.At(i%k, j) + rng.NormFloat64() }, x)
	return x
}

func column(values ...float64) *mat.Dense { return mat.NewDense(len(values), 1, values) }

func exactly(k int) kmeans.Growth { return kmeans.Growth{MinClusters: k, MaxClusters: k} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pointsOf(x mat.Matrix) *kmeans.Points { return must(kmeans.NewPoints(x)) }

func wantNear(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		t.Errorf("%s is %v, want %v within %v", what, got, want, tolerance)
	}
}
