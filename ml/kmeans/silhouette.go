package kmeans

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
	"github.com/joulemap/joulemap/ml/parallel"
)

const (
	// The silhouette looks at about silhouetteSample rows, shared among the
	// clusters by size, but at no fewer than silhouetteQuota of any one.
	silhouetteSample = 2500
	silhouetteQuota  = 4
)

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
	sample := newSample(points, strata)
	terms, cuts := make([]float64, len(sample.rows)), blocks{rows: len(sample.rows), size: 32}
	parallel.For(parallel.Workers(cuts.count()), cuts.count(), func(_, block int) {
		distances, row := make([]float64, len(terms)), make([]float64, points.table.Cols)
		for i, end := cuts.span(block); i < end && ctx.Err() == nil; i++ {
			sample.measure(distances, row, i)
			own := sample.strata[i]
			share := sample.weights[i] / strata[own].weight * strata[own].standsFor / points.totalWeight
			terms[i] = share * silhouette(distances, own, strata, points.unit)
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

// sample holds the rows of all strata, one stratum after another.
type sample struct {
	table   kernel.Table
	strata  []int
	weights []float64
	// rows counts them from 0, and zeros has a zero for each.
	rows, zeros []int32
}

func newSample(points *Points, strata []stratum) *sample {
	s, from := &sample{}, []int(nil)
	for own, stratum := range strata {
		from, s.strata = append(from, stratum.rows...), append(s.strata, slices.Repeat([]int{own}, len(stratum.rows))...)
	}
	s.table, s.zeros = kernel.NewTable(len(from), points.table.Cols), make([]int32, len(from))
	for i, row := range from {
		copy(s.table.Row(i), points.table.Row(row))
		s.rows, s.weights = append(s.rows, int32(i)), append(s.weights, points.weight(row))
	}
	return s
}

// measure sets distances to those from row i, each times the other row's weight. It overwrites row.
func (s *sample) measure(distances, row []float64, i int) {
	for j, v := range s.table.Row(i) {
		row[j] = float64(v)
	}
	form, _ := kernel.Best() // A run reports failed self-checks.
	form.Squares(distances, &s.table, row, s.rows, s.zeros)
	for other, weight := range s.weights[:len(distances)] {
		distances[other] = weight * math.Sqrt(distances[other])
	}
}

// silhouette scores a row of the stratum own by its weighted distances. unit is the weight of the row itself.
func silhouette(distances []float64, own int, strata []stratum, unit float64) float64 {
	others := strata[own].weight - unit
	if others <= 0 {
		return 0
	}
	within, nearest := 0.0, math.Inf(1)
	for s, cluster := range strata {
		sum := floats.Sum(distances[:len(cluster.rows)])
		distances = distances[len(cluster.rows):]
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
