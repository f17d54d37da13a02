package kmeans

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
	"github.com/joulemap/joulemap/ml/parallel"
)

const (
	// The silhouette looks at about silhouetteSample rows, shared among the
	// clusters by size, but at no fewer than silhouetteQuota of any one.
	silhouetteSample = 2500
	silhouetteQuota  = 4
)

var errOtherPoints = errors.New("kmeans: the result is not of these points")

// CalinskiHarabasz returns the variance ratio (B/(K-1)) / (Inertia/(N-K)), where
// B is the weighted sum of squares between the centroids. Higher is better. It
// is 0 where the ratio is undefined: for one cluster, or an inertia of 0.
func (r *Result) CalinskiHarabasz() float64 {
	_, cols := r.Centroids.Dims()
	if r.RMSSD == 0 {
		return 0
	}
	// Measuring from one centroid keeps the digits of columns far from zero.
	origin := r.Centroids.RawRowView(floats.MaxIdx(r.Weights))
	total, offset, mean := floats.Sum(r.Weights), make([]float64, cols), make([]float64, cols)
	for c, weight := range r.Weights {
		floats.AddScaled(mean, weight/total, floats.SubTo(offset, r.Centroids.RawRowView(c), origin))
	}
	between, k := 0.0, 0
	for c, weight := range r.Weights {
		between += weight * kernel.SquaredDistance(floats.SubTo(offset, r.Centroids.RawRowView(c), origin), mean)
		k += count(weight > 0)
	}
	if k < 2 {
		return 0
	}
	return between / float64(k-1) / (float64(cols) * r.RMSSD * r.RMSSD)
}

// Squares returns the weighted sum of squared distances from each cluster's rows to its
// centroid, by column: one row for each cluster. The points must be those behind r.
func (r *Result) Squares(points *Points) (*mat.Dense, error) {
	k, cols := r.Centroids.Dims()
	if len(r.Assignments) != points.table.Rows || cols != points.table.Cols {
		return nil, errOtherPoints
	}
	centred, squares := mat.NewDense(k, cols, nil), mat.NewDense(k, cols, nil)
	for c := range k {
		floats.SubTo(centred.RawRowView(c), r.Centroids.RawRowView(c), points.centre)
	}
	for i, c := range r.Assignments {
		mean, sums, weight := centred.RawRowView(int(c)), squares.RawRowView(int(c)), points.weight(i)
		for j, v := range points.table.Row(i) {
			offset := float64(v) - mean[j]
			sums[j] += float64(weight * offset * offset)
		}
	}
	return squares, nil
}

// Silhouette returns the weighted mean over rows of (b-a)/max(a,b), where a is a
// row's mean distance to the rest of its cluster and b that to the next nearest
// cluster. It runs from -1 to 1, and higher is better. A row alone in its
// cluster scores 0, and so does a single cluster.
//
// It is exact up to 2500 rows. Beyond that it is estimated from a sample of
// that many, so the cost stays bounded. The points must be those behind r.
func (r *Result) Silhouette(ctx context.Context, points *Points, rng *rand.Rand) (float64, error) {
	if len(r.Assignments) != points.table.Rows {
		return 0, errOtherPoints
	}
	strata := r.stratify(points, rng)
	if len(strata) < 2 {
		return 0, nil
	}
	type sampled struct{ stratum, row int }
	var sample []sampled
	for s := range strata {
		for _, row := range strata[s].rows {
			sample = append(sample, sampled{s, row})
		}
	}
	terms := make([]float64, len(sample))
	parallel.For(parallel.Workers(len(terms)), len(terms), func(_, i int) {
		if at := sample[i]; ctx.Err() == nil {
			own := strata[at.stratum]
			share := points.weight(at.row) / own.weight * own.standsFor / points.totalWeight
			terms[i] = share * points.silhouette(at.row, at.stratum, strata)
		}
	})
	if err := ctx.Err(); err != nil {
		return 0, err
	}
	return floats.Sum(terms), nil
}

// stratum is the sample of one cluster.
type stratum struct {
	rows []int
	// weight is that of the sample, and standsFor that of the whole cluster.
	weight, standsFor float64
}

// stratify samples each non-empty cluster without replacement, by selection sampling.
func (r *Result) stratify(points *Points, rng *rand.Rand) []stratum {
	strata, unseen := make([]stratum, len(r.Sizes)), slices.Clone(r.Sizes)
	wanted := make([]int, len(r.Sizes))
	for c, size := range r.Sizes {
		strata[c].standsFor = r.Weights[c]
		wanted[c] = max(silhouetteQuota, int(math.Ceil(silhouetteSample*float64(size)/float64(len(r.Assignments)))))
	}
	for row, c := range r.Assignments {
		if rng.Float64()*float64(unseen[c]) < float64(wanted[c]) {
			strata[c].rows = append(strata[c].rows, row)
			strata[c].weight += points.weight(row)
			wanted[c]--
		}
		unseen[c]--
	}
	return slices.DeleteFunc(strata, func(s stratum) bool { return len(s.rows) == 0 })
}

func (p *Points) silhouette(row, own int, strata []stratum) float64 {
	others := strata[own].weight - p.unit
	if others <= 0 {
		return 0
	}
	within, nearest := 0.0, math.Inf(1)
	for s, cluster := range strata {
		var sum float64
		for _, other := range cluster.rows {
			sum += p.weight(other) * math.Sqrt(kernel.SquaredDistance(p.table.Row(row), p.table.Row(other)))
		}
		if s == own {
			within = sum / others
		} else {
			nearest = min(nearest, sum/cluster.weight)
		}
	}
	if nearest == within {
		return 0
	}
	return (nearest - within) / max(nearest, within)
}
