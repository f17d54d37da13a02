package kmeans

import (
	"errors"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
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
