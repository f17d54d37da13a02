package edge

import (
	"context"
	"errors"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/ml/kmeans"
)

// merge clusters the nodes' centroids, each weighted by its rows, in the fleet's own scales.
func (r resource) merge(ctx context.Context, parts []run.Part) (*kinds.Fitted, error) {
	began := time.Now()
	f := openFleet(parts)
	if err := f.agree(); err != nil {
		return nil, err
	}
	if r.Spec.Data.PVC == nil {
		// Every node read the same file, to compare them. Its rows count once.
		f.counted = f.counted[:1]
	}
	if len(r.Spec.Features) == 0 {
		if err := f.dropConstants(); err != nil {
			return nil, err
		}
	}
	groups := f.groups()
	p := partition{features: f.features, scales: r.scales(joined(groups))}
	points, err := summaryPoints(groups, p.scales)
	if wide, ok := errors.AsType[*kmeans.RangeError](err); ok {
		return nil, tooWide("over all nodes", f.features[wide.Column].Name)
	} else if err != nil {
		return nil, err
	}
	if p.result, err = kmeans.Adaptive(ctx, points, r.growth(), kmeans.Options{MaxThreads: r.options().MaxThreads}); err != nil {
		return nil, err
	}
	p.groups = make([]group, len(p.result.Sizes))
	for i, cluster := range p.result.Assignments {
		p.groups[cluster].join(groups[i])
	}
	took := time.Since(began)

	findings := p.describe(r.growth(), scoresOf(p.result), f.columns())
	fitted, err := p.store(findings)
	if err != nil {
		return nil, err
	}
	fitted.Took, fitted.Measured = took, run.JSON(f.measured(findings.Warnings))
	return fitted, nil
}

func summaryPoints(groups []group, scales []float64) (*kmeans.Points, error) {
	means, sizes, scatter := mat.NewDense(len(groups), len(scales), nil), make([]float64, len(groups)), 0.0
	for i, g := range groups {
		floats.DivTo(means.RawRowView(i), g.Mean, scales)
		sizes[i], scatter = float64(g.Size), scatter+g.inertia(scales)
	}
	points, err := kmeans.NewPoints(means)
	if err != nil {
		return nil, err
	}
	if points, err = points.WithWeights(sizes); err != nil {
		return nil, err
	}
	return points.WithScatter(scatter)
}
