package energy

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/dpmmspfa"
	"github.com/joulemap/joulemap/ml/kmeans"
)

// latent shows dpMMSPFA's clusters in the group with the most rows. A plain forest has none, so they are fitted here.
func (p *portrait) latent(ctx context.Context) (figure report.Figure, err error) {
	figure.Title = "Latent clusters"
	switch {
	case p.Declared != nil:
		figure.Missing = "A declared curve has no latent clusters. Train on measured rows to get them."
	case p.sample == nil && p.Groups[0].Learner.DPMMSPFA == nil:
		figure.Missing = "The model is a forest, which has no latent clusters. Add --data FILE to fit them to its rows."
	case p.sample == nil:
		figure.Missing = report.NeedsData
	case len(p.shown[0].levels) < minRows:
		figure.Missing = fmt.Sprintf("This picture needs at least %d rows.", minRows)
	}
	if figure.Missing != "" {
		return figure, nil
	}
	rows := p.shown[0]
	x, mixture := dense(rows.features), rows.Learner.DPMMSPFA
	basis, origin := report.Given, "They are the model's own."
	if mixture == nil {
		if mixture, err = dpmmspfa.Fit(ctx, x, rows.levels, dpmmspfaConfig(&v1alpha1.EnergyFit{}), report.Rand()); err != nil {
			return figure, err
		}
		basis, origin = "Fitted to the rows of --data", "The model is a forest, which has none, so they come from a short dpMMSPFA fit and play no part in its answers."
	}
	codes, clusters := mixture.Latent(x)
	if codes == nil {
		figure.Missing = "The rows have one level, or no feature that varies, so there are no clusters to find."
		return figure, nil
	}
	points, err := kmeans.NewPoints(codes)
	if err != nil {
		return figure, err
	}
	partition := partitionOf(codes, clusters)
	silhouette, err := partition.Silhouette(ctx, points, report.Rand())
	figure.Basis, figure.Plot = basis, report.Clusters(codes, partition.Assignments, nil)
	figure.Note = fmt.Sprintf("%d clusters of the rows' latent codes: silhouette %.2f, Calinski-Harabasz %s. %s",
		len(partition.Sizes), silhouette, report.Number(partition.CalinskiHarabasz()), origin)
	if len(partition.Sizes) == 1 {
		figure.Note = "All rows fall in one cluster, which has no silhouette or Calinski-Harabasz score. " + origin
	}
	if len(p.Groups) > 1 {
		figure.Note += fmt.Sprintf(" This is group %q; --only NAME draws another.", table.Shorten(rows.Name))
	}
	return figure, err
}

// partitionOf describes clusters as far as their scores need, and numbers those that have rows from 0.
func partitionOf(x *mat.Dense, clusters []int) *kmeans.Result {
	rows, columns := x.Dims()
	used := slices.Compact(slices.Sorted(slices.Values(clusters)))
	r := &kmeans.Result{Centroids: mat.NewDense(len(used), columns, nil), Sizes: make([]int, len(used)), Weights: make([]float64, len(used))}
	for _, cluster := range clusters {
		c := slices.Index(used, cluster)
		r.Assignments = append(r.Assignments, int32(c))
		r.Sizes[c]++
		r.Weights[c]++
	}
	for row, c := range r.Assignments {
		floats.AddScaled(r.Centroids.RawRowView(int(c)), 1/r.Weights[c], x.RawRowView(row))
	}
	for row, c := range r.Assignments {
		distance := floats.Distance(r.Centroids.RawRowView(int(c)), x.RawRowView(row), 2)
		r.Inertia += distance * distance
	}
	r.RMSSD = math.Sqrt(r.Inertia / float64(columns*max(1, rows-len(used))))
	return r
}
