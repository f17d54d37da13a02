package kmeans_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/ml/kmeans"
)

func TestScores(t *testing.T) {
	for name, shift := range map[string]float64{"near zero": 0, "near 1e12": 1e12} {
		t.Run(name, func(t *testing.T) {
			points := pointsOf(column(shift, shift+2, shift+10, shift+14, shift+40))
			got := must(kmeans.Lloyd(t.Context(), points, column(shift, shift+10, shift+40), kmeans.Options{}))
			wantNear(t, "the RMSSD", got.RMSSD, math.Sqrt(10.0/2), 1e-12)
			for c, want := range []float64{math.Sqrt(2), math.Sqrt(8), 0} {
				wantNear(t, "a deviation", got.Deviations[c], want, 1e-12)
			}
			between := 2*12.2*12.2 + 2*1.2*1.2 + 26.8*26.8
			wantNear(t, "Calinski-Harabasz", got.CalinskiHarabasz(), (between/2)/(10.0/2), 1e-9)
			wantNear(t, "the silhouette", must(got.Silhouette(t.Context(), points, seeded(0))), (10.0/12+8.0/10+5.0/9+9.0/13+0)/5, 1e-12)
		})
	}
}

func TestUndefinedScoresAreZero(t *testing.T) {
	points := pointsOf(column(1, 2, 4))
	got := must(kmeans.Adaptive(t.Context(), points, exactly(1), kmeans.Options{}))
	wantNear(t, "Calinski-Harabasz", got.CalinskiHarabasz(), 0, 0)
	wantNear(t, "the silhouette", must(got.Silhouette(t.Context(), points, seeded(0))), 0, 0)
	if _, err := got.Silhouette(t.Context(), pointsOf(column(1)), seeded(0)); err == nil {
		t.Error("other points were accepted")
	}
}

func TestSampledSilhouetteIsNearTheExactOne(t *testing.T) {
	const rows, k = 6000, 4
	x := blobs(seeded(1), rows, 2, 7, 3)
	points := pointsOf(x)
	got := must(kmeans.Adaptive(t.Context(), points, exactly(k), kmeans.Options{}))
	var exact float64
	for i, own := range got.Assignments {
		means := make([]float64, k)
		for other, c := range got.Assignments {
			dx, dy := x.At(i, 0)-x.At(other, 0), x.At(i, 1)-x.At(other, 1)
			means[c] += math.Sqrt(dx*dx + dy*dy)
		}
		within := means[own] / (got.Weights[own] - 1)
		floats.Div(means, got.Weights)
		means[own] = math.Inf(1)
		exact += (floats.Min(means) - within) / max(floats.Min(means), within) / rows
	}
	wantNear(t, "the silhouette", must(got.Silhouette(t.Context(), points, seeded(2))), exact, 0.015)
}
