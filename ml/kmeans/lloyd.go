package kmeans

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Options tunes a run. The zero value runs to convergence.
type Options struct {
	// MaxPasses caps the passes over the points. Zero means 1000.
	MaxPasses int
}

// Result is a partition of the points.
type Result struct {
	// Centroids has one row a cluster, in the units of the input.
	Centroids *mat.Dense
	// Assignments gives each row's cluster.
	Assignments []int32
	// Sizes counts each cluster's rows. A size is zero only where the points
	// have fewer distinct rows than there are clusters, or MaxPasses ended the run.
	Sizes []int
	// Inertia is the weighted sum of squared distances from rows to their centroids.
	Inertia float64
}

// Lloyd refines the centroids in start, one a row, until no point moves.
func Lloyd(ctx context.Context, points *Points, start mat.Matrix, options Options) (*Result, error) {
	k, cols := start.Dims()
	if k < 1 || cols != points.cols {
		return nil, fmt.Errorf("kmeans: the start is %d by %d, want %d columns", k, cols, points.cols)
	}
	r := &Result{Centroids: mat.DenseCopyOf(start), Assignments: make([]int32, points.rows)}
	for pass := range cmp.Or(options.MaxPasses, 1000) {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		sums, weights, moved := make([]float64, k*cols), make([]float64, k), pass == 0
		r.Sizes, r.Inertia = make([]int, k), 0
		for i, old := range r.Assignments {
			best, least := 0, math.Inf(1)
			for c := range k {
				if d := points.squaredDistance(i, r.Centroids.RawRowView(c)); d < least {
					best, least = c, d
				}
			}
			w := points.weight(i)
			r.Assignments[i], moved = int32(best), moved || int32(best) != old
			r.Sizes[best]++
			r.Inertia += w * least
			weights[best] += w
			for j := range cols {
				sums[best*cols+j] += w * points.at(i, j)
			}
		}
		if !moved {
			break
		}
		for at, sum := range sums {
			if w := weights[at/cols]; w > 0 {
				r.Centroids.Set(at/cols, at%cols, sum/w)
			}
		}
	}
	return r, nil
}
