package kmeans

import (
	"math"
	"slices"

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
	// Clusters counts those that are not empty.
	Clusters int
	// Inertia and RMSSD are as in [Result].
	Inertia, RMSSD float64
}

// strands is how many partial sums each cluster has, so that successive rows do not wait on one addition.
const strands = 4

// measure brings each cluster's sum of squares up to date and returns their total.
func (r *run) measure() (inertia float64) {
	stale := make([]bool, len(r.clusters))
	for c := range r.clusters {
		if cl := &r.clusters[c]; cl.measured != cl.version {
			stale[c], cl.measured, cl.squares = true, cl.version, 0
		}
	}
	if slices.Contains(stale, true) {
		cuts := fixedBlocks(r.table.Rows)
		partials := make([][]float64, cuts.count())
		r.crew.For(len(partials), func(member, block int) {
			partials[block] = unshared[float64](strands * len(stale))
			for first, end := cuts.span(block); first < end; first += r.pieces.size {
				r.addSquares(r.members[member], partials[block], stale, first, min(end, first+r.pieces.size))
			}
		})
		for _, squares := range partials {
			for at, v := range squares {
				r.clusters[at/strands].squares += v
			}
		}
	}
	for _, cl := range r.clusters {
		inertia += cl.squares
	}
	return inertia
}

// addSquares adds the weighted squares of rows [first, end) to the sums of the stale clusters.
func (r *run) addSquares(m *member, sums []float64, stale []bool, first, end int) {
	rows, n := m.picks, 0
	for i, c := range r.labels[first:end] {
		rows[n] = int32(first + i)
		n += count(stale[c])
	}
	r.engine.form.Squares(m.squares, &r.table, r.means, rows[:n], r.labels)
	labels, squares := r.labels, m.squares[:n]
	for i, row := range rows[:n] {
		sums[strands*int(labels[row])+int(uint32(row)%strands)] += float64(r.weight(int(row)) * squares[i])
	}
}

// step measures the current partition.
func (r *run) step() Step {
	inertia, k := r.measure()+r.scatter, 0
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
