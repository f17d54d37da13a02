package kmeans

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
	"github.com/joulemap/joulemap/ml/parallel"
)

// Seed picks k rows as starting centroids by k-means++: each is drawn with odds
// of its weight times its squared distance to the nearest one so far. It
// returns fewer when the points have fewer than k distinct rows.
func Seed(ctx context.Context, points *Points, k int, rng *rand.Rand) (*mat.Dense, error) {
	if k < 1 {
		return nil, fmt.Errorf("kmeans: k is %d, want at least 1", k)
	}
	rows, cols := points.Dims()
	cuts := fixedBlocks(rows)
	odds, blockOdds := make([]float64, rows), make([]float64, cuts.count())
	var seeds []float64
	for n := range k {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		newest := seeds[max(0, n-1)*cols:]
		parallel.For(parallel.Workers(rows*cols>>16), len(blockOdds), func(_, block int) {
			var sum float64
			for i, end := cuts.span(block); i < end; i++ {
				if n == 0 {
					odds[i] = points.weight(i)
				} else if o := float64(points.weight(i) * kernel.SquaredDistance(points.table.Row(i), newest)); n == 1 || o < odds[i] {
					odds[i] = o
				}
				sum += odds[i]
			}
			blockOdds[block] = sum
		})
		if floats.Max(blockOdds) == 0 {
			break
		}
		first, end := cuts.span(draw(blockOdds, rng))
		for _, v := range points.table.Row(first + draw(odds[first:end], rng)) {
			seeds = append(seeds, float64(v))
		}
	}
	return points.uncentre(seeds), nil
}

// draw returns an index in proportion to its odds, and never one whose odds are zero.
func draw(odds []float64, rng *rand.Rand) (pick int) {
	var total float64
	for _, o := range odds {
		total += o
	}
	left := float64(rng.Float64() * total)
	for i, o := range odds {
		if o > 0 && left >= 0 {
			pick = i
		}
		left -= o
	}
	return pick
}
