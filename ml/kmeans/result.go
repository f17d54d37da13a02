package kmeans

import (
	"math"

	"gonum.org/v1/gonum/mat"
)

// Result is a partition of the points.
type Result struct {
	// Centroids has the weighted mean of each cluster as a row, in the units of
	// the input. An empty cluster keeps its last centroid.
	Centroids *mat.Dense
	// Assignments gives each row's cluster.
	Assignments []int32
	// Sizes counts each cluster's rows. A size is zero only where Lloyd was
	// given more centroids than the points have distinct rows.
	Sizes []int
	// Weights sums each cluster's row weights. To merge several results, cluster
	// their centroids with these weights.
	Weights []float64
	// Deviations holds each cluster's standard deviation, √(Σ|x-c|² / (n-1)).
	Deviations []float64
	// Inertia is the weighted sum of squared distances from rows to their centroids.
	Inertia float64
	// RMSSD is the root-mean-square standard deviation, √(Inertia / (d·(N-K))).
	RMSSD float64
	// Curve has one step for each number of clusters that Adaptive tried, from 1 up.
	Curve []Step
	// Passes counts the passes over the points.
	Passes int
	// Converged is false if MaxPasses ended the run.
	Converged bool
	// Engine says what computed the distances, and why.
	Engine Engine
}

// Step is one point of the curve whose elbow Adaptive looks for.
type Step struct {
	Clusters int
	Inertia  float64
	RMSSD    float64
}

// step measures the current partition.
func (r *run) step() Step {
	inertia, k := r.measure(), 0
	for _, cl := range r.clusters {
		k += min(cl.size, 1)
	}
	return Step{Clusters: k, Inertia: inertia, RMSSD: r.spread(inertia, r.totalWeight, k) / math.Sqrt(float64(r.table.Cols))}
}

func (r *run) result(converged bool) *Result {
	step := r.step()
	result := &Result{
		Centroids:   r.uncentre(r.means),
		Assignments: r.labels,
		Inertia:     step.Inertia,
		RMSSD:       step.RMSSD,
		Passes:      r.passes,
		Converged:   converged,
		Engine:      r.engine.Engine,
	}
	for _, cl := range r.clusters {
		result.Sizes = append(result.Sizes, cl.size)
		result.Weights = append(result.Weights, cl.weight)
		result.Deviations = append(result.Deviations, r.spread(cl.squares, cl.weight, 1))
	}
	return result
}
