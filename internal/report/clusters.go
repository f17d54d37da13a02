package report

import (
	"cmp"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Clusters plots rows along the two directions in which they vary most, in a
// colour for each cluster. Either of points and centres may be nil.
func Clusters(points *mat.Dense, clusters []int32, centres *mat.Dense) *Plot {
	view := viewOf(cmp.Or(points, centres))
	plot := &Plot{X: view.axis(0, "First"), Y: view.axis(1, "Second")}
	if points != nil {
		xs, ys := view.project(points)
		for _, cluster := range slices.Compact(slices.Sorted(slices.Values(clusters))) {
			series := Series{Mark: Dots, Colour: int(cluster)}
			if slices.Max(clusters) < Colours {
				series.Name = fmt.Sprint("Cluster ", cluster)
			}
			for row, c := range clusters {
				if c == cluster {
					series.X, series.Y = append(series.X, xs[row]), append(series.Y, ys[row])
				}
			}
			plot.Series = append(plot.Series, series)
		}
	}
	if centres != nil {
		xs, ys := view.project(centres)
		plot.Series = append(plot.Series, Series{Name: "Centroid", Mark: Rings, Colour: Grey, X: xs, Y: ys})
	}
	return plot
}

// view is the principal components of some rows. They are zero where the rows have too few.
type view struct {
	mean       []float64
	directions [2][]float64
	shares     [2]float64
}

func viewOf(x *mat.Dense) view {
	rows, columns := x.Dims()
	v := view{mean: make([]float64, columns), directions: [2][]float64{make([]float64, columns), make([]float64, columns)}}
	for row := range rows {
		floats.AddScaled(v.mean, 1/float64(rows), x.RawRowView(row))
	}
	var components stat.PC
	if rows < 2 || !drawable(mat.Norm(x, 1)) || !components.PrincipalComponents(x, nil) {
		return v
	}
	var directions mat.Dense
	components.VectorsTo(&directions)
	variances := components.VarsTo(nil)
	for i := range min(2, len(variances)) {
		mat.Col(v.directions[i], i, &directions)
		v.shares[i] = variances[i] / cmp.Or(floats.Sum(variances), 1)
	}
	return v
}

func (v view) axis(i int, ordinal string) Axis {
	return Axis{Name: fmt.Sprintf("%s principal component (%.0f%% of the variance)", ordinal, 100*v.shares[i])}
}

func (v view) project(x *mat.Dense) (xs, ys []float64) {
	rows, columns := x.Dims()
	centred := make([]float64, columns)
	for row := range rows {
		floats.SubTo(centred, x.RawRowView(row), v.mean)
		xs, ys = append(xs, floats.Dot(centred, v.directions[0])), append(ys, floats.Dot(centred, v.directions[1]))
	}
	return xs, ys
}
