package kmeans

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
)

// exchanges is how many clusters, loosest first, are offered another centroid.
const exchanges = 3

// exchange mends early splits that later ones made needless. It merges the two
// clusters that are cheapest to merge, spends the freed centroid on splitting
// another, and keeps the outcome if that lowers the inertia.
func (r *run) exchange(ctx context.Context, negligible int) error {
	for rank := range min(exchanges, len(r.clusters)-2) {
		before, saved := r.measure(), slices.Clone(r.means)
		kept, freed, cost := r.cheapestMerge()
		var others []int
		for c := range r.clusters {
			if c != kept && c != freed {
				others = append(others, c)
			}
		}
		slices.SortStableFunc(others, func(a, b int) int { return cmp.Compare(r.clusters[b].squares, r.clusters[a].squares) })
		// A split cannot save more than the cluster holds.
		if r.clusters[others[rank]].squares <= cost {
			break
		}
		share := r.clusters[freed].weight / (r.clusters[kept].weight + r.clusters[freed].weight)
		for j, v := range r.mean(freed) {
			r.mean(kept)[j] += float64(share * (v - r.mean(kept)[j]))
		}
		copy(r.mean(freed), r.split(others[rank]))
		r.place(r.means)
		if _, err := r.converge(ctx, negligible); err != nil {
			return err
		}
		if r.measure() < before {
			continue
		}
		r.place(saved)
		if _, err := r.converge(ctx, r.table.Rows); err != nil {
			return err
		}
	}
	return nil
}

// cheapestMerge returns the two clusters whose union adds least to the inertia,
// and that cost, which is Ward's: wa·wb/(wa+wb)·|a-b|².
func (r *run) cheapestMerge() (a, b int, cost float64) {
	cost = math.Inf(1)
	for i, first := range r.clusters {
		for j, second := range r.clusters[:i] {
			ward := first.weight * second.weight / (first.weight + second.weight) * kernel.SquaredDistance(r.mean(i), r.mean(j))
			if ward < cost {
				a, b, cost = j, i, ward
			}
		}
	}
	return a, b, cost
}
