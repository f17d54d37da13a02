package hmm

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/kmeans"
)

// codebook turns bins into symbols. It holds a centroid for each symbol, by
// rising total, in square roots of counts: on the counts themselves a few
// bursts would take all symbols but one.
type codebook [][]float64

// codebookPasses caps k-means, whose late passes move a boundary by a count or two.
const codebookPasses = 30

// newCodebook clusters the distinct bins, each weighted by how often it occurs.
func newCodebook(ctx context.Context, b bins, symbols int, rng *rand.Rand) (codebook, error) {
	var roots, weights []float64
	places := map[uint64]int{}
	for t := range b.len() {
		// Two bins with one hash would only count as the same while centroids are placed.
		hash := uint64(0)
		for _, count := range b.row(t) {
			hash = hash*0x9e3779b97f4a7c15 + uint64(count)
		}
		place, known := places[hash]
		if !known {
			place, places[hash], weights = len(weights), len(weights), append(weights, 0)
			for _, count := range b.row(t) {
				roots = append(roots, math.Sqrt(count))
			}
		}
		weights[place]++
	}
	result, err := cluster(ctx, mat.NewDense(len(weights), b.columns, roots), weights, symbols, rng)
	if err != nil {
		return nil, err
	}
	var book codebook
	for k, size := range result.Sizes {
		if size > 0 {
			book = append(book, mat.Row(nil, k, result.Centroids))
		}
	}
	slices.SortStableFunc(book, func(p, q []float64) int { return cmp.Compare(floats.Dot(p, p), floats.Dot(q, q)) })
	return book, nil
}

// cluster runs weighted k-means for at most k clusters.
func cluster(ctx context.Context, rows mat.Matrix, weights []float64, k int, rng *rand.Rand) (*kmeans.Result, error) {
	points, err := kmeans.NewPoints(rows)
	if err != nil {
		return nil, err
	}
	if points, err = points.WithWeights(weights); err != nil {
		return nil, err
	}
	seeds, err := kmeans.Seed(ctx, points, k, rng)
	if err != nil {
		return nil, err
	}
	return kmeans.Lloyd(ctx, points, seeds, kmeans.Options{MaxPasses: codebookPasses})
}

// encode gives each bin its nearest symbol. loss is the squared distance from
// bins to centroids, as a share of the bins' own scatter.
func (book codebook) encode(b bins) (symbols []uint8, loss float64) {
	symbols = make([]uint8, b.len())
	roots, sums := make([]float64, b.columns), make([]float64, b.columns)
	var missed, squares float64
	for t := range symbols {
		for j, count := range b.row(t) {
			roots[j] = math.Sqrt(count)
			sums[j] += roots[j]
			squares += count
		}
		least := math.Inf(1)
		for k, centroid := range book {
			distance := 0.0
			for j, root := range roots {
				distance += (root - centroid[j]) * (root - centroid[j])
			}
			if distance < least {
				least, symbols[t] = distance, uint8(k)
			}
		}
		missed += least
	}
	// The 1 keeps rounding from counting as loss where all bins are equal.
	return symbols, missed / max(squares-floats.Dot(sums, sums)/float64(len(symbols)), 1)
}
