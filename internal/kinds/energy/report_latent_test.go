package energy

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/ml/kmeans"
)

func TestPartitionScoresMatchTheirDefinitions(t *testing.T) {
	x := mat.NewDense(4, 2, []float64{0, 1, 10, 1, 2, 1, 12, 1})
	points, err := kmeans.NewPoints(x)
	if err != nil {
		t.Fatal(err)
	}
	partition := partitionOf(x, []int{7, 3, 7, 3})
	silhouette, err := partition.Silhouette(t.Context(), points, report.Rand())
	if want := (9.0/11 + 7.0/9) / 2; err != nil || math.Abs(silhouette-want) > 1e-6 {
		t.Errorf("silhouette %v, want %v: %v", silhouette, want, err)
	}
	if got, want := partition.CalinskiHarabasz(), 100/(4.0/2); math.Abs(got-want) > 1e-9 {
		t.Errorf("Calinski-Harabasz %v, want %v", got, want)
	}
}
