package kmeans

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// Seed picks k rows as starting centroids by k-means++. It returns fewer when
// the points have fewer than k distinct rows.
func Seed(ctx context.Context, points *Points, k int, rng *rand.Rand) (*mat.Dense, error) {
	if k < 1 {
		return nil, fmt.Errorf("kmeans: k is %d, want at least 1", k)
	}
	odds := make([]float64, points.rows)
	for i := range odds {
		odds[i] = points.weight(i)
	}
	var seeds []float64
	for n := range k {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		pick, total := -1, 0.0
		for i, w := range odds {
			if total += w; w > 0 && rng.Float64()*total < w {
				pick = i
			}
		}
		if pick < 0 {
			break
		}
		for j := range points.cols {
			seeds = append(seeds, points.at(pick, j))
		}
		for i := range odds {
			if w := points.weight(i) * points.squaredDistance(i, seeds[n*points.cols:]); n == 0 || w < odds[i] {
				odds[i] = w
			}
		}
	}
	return mat.NewDense(len(seeds)/points.cols, points.cols, seeds), nil
}
