package kmeans

import (
	"context"
	"fmt"
	"slices"
)

const (
	// flatSteps is how many splits in a row must gain too little to end the
	// search. A single one is often a split that only isolated a few outliers.
	flatSteps = 3
	// While K grows, a pass that moves at most one row in settled ends the
	// refinement. The partition that is returned is refined until none moves.
	settled = 1000
	// A split is decisive if it lowers the RMSSD by this share, and each of its halves
	// has at least sliver of a mean cluster's weight, so that it did not just cut off outliers.
	decisive = 0.15
	sliver   = 0.05
	// With SharpElbow, later splits must gain this share of what a decisive one did.
	sharpness = 1.0 / 3
)

// Growth says how far Adaptive grows the number of clusters.
type Growth struct {
	// MinClusters and MaxClusters bound the result. Make them equal to grow to exactly that number.
	MinClusters, MaxClusters int
	// MinImprovement is the share by which a split must lower the RMSSD to count, such as 0.01.
	MinImprovement float64
	// SharpElbow raises that bar after a split that gains 15% or more, to a third of its
	// gain. Without it, a few well-separated clusters in a few columns are cut into dozens.
	SharpElbow bool
	// Split chooses the cluster to split. Empty means SumOfSquares.
	Split SplitRule
}

func (g Growth) validate() error {
	switch {
	case g.MinClusters < 1 || g.MaxClusters < g.MinClusters:
		return fmt.Errorf("kmeans: from %d to %d clusters, want 1 <= min <= max", g.MinClusters, g.MaxClusters)
	case !(g.MinImprovement >= 0 && g.MinImprovement < 1):
		return fmt.Errorf("kmeans: the least improvement is %v, want at least 0 and under 1", g.MinImprovement)
	case g.Split != "" && g.Split != SumOfSquares && g.Split != StdDev:
		return fmt.Errorf("kmeans: the split rule is %q, want %s or %s", g.Split, SumOfSquares, StdDev)
	}
	return nil
}

// Adaptive starts from one cluster, and repeatedly splits one and refines them
// all by Lloyd passes. It stops at MaxClusters, or when three splits in a row
// each lower the RMSSD by less than MinImprovement, and returns the partition
// after the last split that counted. Under SumOfSquares it then tries to lower
// the inertia by moving a few centroids elsewhere. It uses no randomness.
//
// The result has no empty cluster, so it has fewer than MinClusters when the
// points have fewer distinct rows than that.
func Adaptive(ctx context.Context, points *Points, growth Growth, options Options) (*Result, error) {
	if err := growth.validate(); err != nil {
		return nil, err
	}
	r, err := newRun(points, min(growth.MaxClusters, points.table.Rows), options)
	if err != nil {
		return nil, err
	}
	defer r.close()
	curve, elbow, err := r.grow(ctx, growth)
	if err != nil {
		return nil, err
	}
	if len(elbow) != len(r.means) {
		r.restart(elbow)
		if _, err := r.converge(ctx, r.table.Rows); err != nil {
			return nil, err
		}
	}
	if growth.Split != StdDev {
		if err := r.exchange(ctx); err != nil {
			return nil, err
		}
	}
	converged, err := r.converge(ctx, 0)
	if err != nil {
		return nil, err
	}
	result := r.result(converged)
	curve[len(r.clusters)-1] = r.step()
	result.Curve = curve
	return result, nil
}

// grow returns the curve, and the centred means at its elbow.
func (r *run) grow(ctx context.Context, growth Growth) (curve []Step, elbow []float64, err error) {
	r.restart(make([]float64, r.table.Cols))
	// One pass finds the mean of a single cluster, however many rows it moves.
	negligible, least, parent := r.table.Rows, growth.MinImprovement, 0
	for k, flat := 1, 0; ; k++ {
		if _, err := r.converge(ctx, negligible); err != nil {
			return nil, nil, err
		}
		step := r.step()
		if step.Clusters < k {
			return curve, elbow, nil
		}
		gain := 0.0
		if k > 1 {
			gain = 1 - step.RMSSD/curve[k-2].RMSSD
		}
		if flat++; gain >= least || k <= growth.MinClusters {
			elbow, flat = slices.Clone(r.means), 0
		}
		lighter := min(r.clusters[parent].weight, r.clusters[k-1].weight)
		if growth.SharpElbow && gain >= max(least, decisive) && lighter*float64(k) >= sliver*r.totalWeight {
			least = max(growth.MinImprovement, sharpness*gain)
		}
		curve = append(curve, step)
		if k == growth.MaxClusters || flat == flatSteps || step.Inertia == r.scatter {
			return curve, elbow, nil
		}
		parent = r.byLooseness(growth.Split)[0]
		sibling := r.split(parent)
		r.place(append(r.means, sibling...))
		if negligible = r.table.Rows / settled; k+1 == growth.MaxClusters {
			negligible = 0
		}
	}
}
