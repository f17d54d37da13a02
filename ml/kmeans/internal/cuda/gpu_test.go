//go:build cuda && linux

package cuda

import (
	"math/rand/v2"
	"testing"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
)

func TestNearestMatchesPortable(t *testing.T) {
	if _, err := loadDriver(); err != nil {
		t.Skip(err)
	}
	rng := rand.New(rand.NewPCG(1, 2))
	random := func(rows, cols int) *kernel.Table {
		table := kernel.NewTable(rows, cols)
		for i := range table.Values() {
			table.Values()[i] = float32(rng.NormFloat64())
		}
		return &table
	}
	for name, shape := range map[string]struct{ rows, cols, k int }{
		"one value":               {1, 1, 1},
		"a whole group and block": {threadsPerBlock, 4, centroidGroup},
		"remainders":              {1001, 21, 2*centroidGroup + 3},
		"more rows than a launch": {launchRows + 5, 1, 2},
	} {
		t.Run(name, func(t *testing.T) {
			points, centroids := random(shape.rows, shape.cols), random(shape.k, shape.cols)
			device, err := Open(points, shape.k)
			if err != nil {
				t.Fatal(err)
			}
			defer device.Close()
			labels, gaps := make([]int32, shape.rows), make([]float32, shape.rows)
			if err := device.Nearest(centroids, func(first int, l []int32, g []float32) {
				copy(labels[first:], l)
				copy(gaps[first:], g)
			}); err != nil {
				t.Fatal(err)
			}
			if err := kernel.Verify(points, centroids, labels, gaps); err != nil {
				t.Error(err)
			}
		})
	}
}
