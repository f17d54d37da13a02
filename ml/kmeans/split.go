package kmeans

import (
	"cmp"
	"math"
	"slices"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
)

// SplitRule says which cluster Adaptive splits next.
type SplitRule string

const (
	// SumOfSquares splits the cluster that adds most to the inertia.
	SumOfSquares SplitRule = "SumOfSquares"
	// StdDev splits the cluster with the largest standard deviation, as the
	// paper does. It tends to spend clusters on outliers.
	StdDev SplitRule = "StdDev"
)

const (
	// The axis need only be rough, because Lloyd passes follow.
	axisSample     = 256
	axisIterations = 6
)

// byLooseness returns the clusters in the order that the rule would split them.
func (r *run) byLooseness(rule SplitRule) []int {
	order, scores := make([]int, len(r.clusters)), make([]float64, len(r.clusters))
	for c, cl := range r.clusters {
		if order[c], scores[c] = c, cl.squares; rule == StdDev {
			scores[c] = r.spread(cl.squares, cl.weight, 1)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}

// split moves mean c along its cluster's principal axis and returns its mirror
// image. They lie at ±σ√(2/π), the means of the halves of a normal distribution.
func (r *run) split(c int) (sibling []float64) {
	axis, variance := principalAxis(r.offsets(c))
	reach := math.Sqrt(2 * variance / math.Pi)
	old := r.mean(c)
	sibling = make([]float64, len(old))
	for j, v := range axis {
		shift := float64(reach * v)
		old[j], sibling[j] = old[j]-shift, old[j]+shift
	}
	return sibling
}

// offset is a row less its centroid.
type offset struct {
	vector []float64
	weight float64
}

// offsets returns an evenly spaced sample of cluster c.
func (r *run) offsets(c int) []offset {
	size, mean := r.clusters[c].size, r.mean(c)
	stride := ceilDiv(size, axisSample)
	rows := make([]int, 0, axisSample)
	wait := stride
	for i, label := range r.labels {
		if wait -= count(int(label) == c); wait == 0 {
			rows, wait = append(rows, i), stride
		}
	}
	sample, values := make([]offset, len(rows)), make([]float64, len(rows)*len(mean))
	for s, i := range rows {
		sample[s] = offset{vector: values[s*len(mean):][:len(mean)], weight: r.weight(i)}
		for j, v := range r.table.Row(i) {
			sample[s].vector[j] = float64(v) - mean[j]
		}
	}
	return sample
}

// principalAxis returns the unit direction of most variance and that variance,
// by power iteration from the longest offset. Both are zero if every offset is.
func principalAxis(sample []offset) (axis []float64, variance float64) {
	origin := make([]float64, len(sample[0].vector))
	axis = make([]float64, len(origin))
	var longest, total float64
	for _, o := range sample {
		total += o.weight
		if square := kernel.SquaredDistance(o.vector, origin); square > longest {
			longest = square
			copy(axis, o.vector)
		}
	}
	normalise(axis, math.Sqrt(longest))
	for range axisIterations {
		next := make([]float64, len(axis))
		for _, o := range sample {
			var along float64
			for j, v := range o.vector {
				along += float64(v * axis[j])
			}
			along *= o.weight / total
			for j, v := range o.vector {
				next[j] += float64(along * v)
			}
		}
		axis, variance = next, math.Sqrt(kernel.SquaredDistance(next, origin))
		normalise(axis, variance)
	}
	return axis, variance
}

func normalise(vector []float64, length float64) {
	if length > 0 {
		for j := range vector {
			vector[j] /= length
		}
	}
}
