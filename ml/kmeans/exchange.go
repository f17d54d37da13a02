package kmeans

import (
	"context"
	"math"
	"slices"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
)

const (
	// An exchange moves at most mostExchanged centroids, and one in clustersPerExchange.
	mostExchanged       = 4
	clustersPerExchange = 3
	// worthwhile is the share of the inertia that an exchange must save to earn another of its size.
	worthwhile = 0.005
	// While there are extra clusters, a pass that moves at most one row in roughly ends the refinement.
	roughly = 100
)

// exchange mends early splits that later ones made needless. It splits a few
// clusters too many, merges as many where that is cheapest, and keeps the
// outcome if it lowers the inertia. The two split rules take turns, since one
// finds crowded clusters and the other small, wide ones.
func (r *run) exchange(ctx context.Context) error {
	k := len(r.clusters)
	best, least := slices.Clone(r.means), r.measure()
	rule, other := SumOfSquares, StdDev
	for extra := min(mostExchanged, k/clustersPerExchange); extra > 0 && least > 0; rule, other = other, rule {
		var siblings []float64
		for _, c := range r.byLooseness(rule)[:extra] {
			siblings = append(siblings, r.split(c)...)
		}
		r.place(append(r.means, siblings...))
		if _, err := r.converge(ctx, r.table.Rows/roughly); err != nil {
			return err
		}
		r.restart(r.merged(k))
		if _, err := r.converge(ctx, r.table.Rows/settled); err != nil {
			return err
		}
		inertia := r.measure()
		if inertia > (1-worthwhile)*least {
			extra--
		}
		if inertia < least {
			best, least = slices.Clone(r.means), inertia
		}
	}
	if !slices.Equal(best, r.means) {
		r.place(best)
	}
	return nil
}

// merged returns k means, by repeatedly joining the two clusters whose union
// adds least to the inertia. That cost is Ward's: wa·wb/(wa+wb)·|a-b|².
func (r *run) merged(k int) (means []float64) {
	type group struct {
		mean   []float64
		weight float64
	}
	var groups []group
	for c, cl := range r.clusters {
		if cl.size > 0 {
			groups = append(groups, group{slices.Clone(r.mean(c)), cl.weight})
		}
	}
	for len(groups) > k {
		kept, freed, least := 0, 1, math.Inf(1)
		for i, a := range groups {
			for j, b := range groups[:i] {
				if cost := a.weight * b.weight / (a.weight + b.weight) * kernel.SquaredDistance(a.mean, b.mean); cost < least {
					kept, freed, least = j, i, cost
				}
			}
		}
		a, b := &groups[kept], groups[freed]
		a.weight += b.weight
		for j, v := range b.mean {
			a.mean[j] += float64(b.weight / a.weight * (v - a.mean[j]))
		}
		groups = slices.Delete(groups, freed, freed+1)
	}
	for _, g := range groups {
		means = append(means, g.mean...)
	}
	return means
}
