// Package powercurve estimates a machine's watts as a rising function of its CPU load.
//
// The curve follows the observed rows, in which disks, memory and network move
// with the CPU as they do in practice. Sweeping one input of a model while the
// others stand still would describe loads that never occur.
package powercurve

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/interp"

	"github.com/joulemap/joulemap/ml/internal/isotonic"
)

const (
	// Points is the number of loads on a curve: 0, 10, ... 100%.
	Points = 11
	// MinSpan is the narrowest range of load, in percent, that gives a curve.
	MinSpan = 10

	// Rows are binned by the nearest multiple of binWidth percent.
	binWidth = 5
	// A bin counts as observed with a hundredth of the rows, or with enoughRows.
	enoughRows = 10
)

// Curve is a machine's power by its load.
type Curve struct {
	// Watts at 0, 10, ... 100% load. They never fall.
	Watts [Points]float64
	// From and To bound the observed load, in percent. Outside them the curve
	// goes on straight, with the mean slope of the nearer half of that range.
	From, To float64
}

// knot stands for the rows of one or more bins.
type knot struct{ load, watts, rows float64 }

func (k knot) merge(next knot) knot {
	rows := k.rows + next.rows
	return knot{k.load + (next.load-k.load)*next.rows/rows, k.watts + (next.watts-k.watts)*next.rows/rows, rows}
}

// Fit draws a curve through the median load and watts of each bin, after pooling
// bins whose watts do not rise. Rows with a NaN, or with a load that does not
// round to between 0 and 100%, are left out; it is an error if most are.
func Fit(load, watts []float64) (Curve, error) {
	if len(load) != len(watts) {
		return Curve{}, fmt.Errorf("%d loads but %d readings of watts", len(load), len(watts))
	}
	bins, err := medians(load, watts)
	if err != nil {
		return Curve{}, err
	}
	c := Curve{From: bins[0].load, To: bins[len(bins)-1].load}
	if c.To-c.From < MinSpan {
		return Curve{}, fmt.Errorf("the load stays between %.3g and %.3g%%", c.From, c.To)
	}
	var xs, ys []float64
	for _, k := range isotonic.Pool(bins, func(k knot) float64 { return k.watts }, knot.merge) {
		xs, ys = append(xs, k.load), append(ys, k.watts)
	}
	// A line needs two knots. Before its first and after its last, it is flat.
	xs, ys = append(xs, c.To+1), append(ys, ys[len(ys)-1])
	var line interp.PiecewiseLinear
	if err := line.Fit(xs, ys); err != nil {
		return Curve{}, err
	}
	half := (c.To - c.From) / 2
	low, middle, high := line.Predict(c.From), line.Predict(c.From+half), line.Predict(c.To)
	floor := 0.0
	for i := range c.Watts {
		at := float64(100 * i / (Points - 1))
		floor = max(floor, line.Predict(at)+max(0, at-c.To)*(high-middle)/half-max(0, c.From-at)*(middle-low)/half)
		c.Watts[i] = floor
	}
	return c, nil
}

// medians returns a knot for each observed bin: at least one.
func medians(load, watts []float64) ([]knot, error) {
	var bins [100/binWidth + 1]struct{ loads, watts []float64 }
	rows := 0
	for i, percent := range load {
		if b := math.Round(percent / binWidth); b >= 0 && b < float64(len(bins)) && !math.IsNaN(watts[i]) {
			bin := &bins[int(b)]
			bin.loads, bin.watts = append(bin.loads, min(max(percent, 0), 100)), append(bin.watts, watts[i])
			rows++
		}
	}
	if 2*rows <= len(load) {
		return nil, fmt.Errorf("only %d of %d rows have a load between 0 and 100%%", rows, len(load))
	}
	var knots []knot
	for _, bin := range bins {
		if n := len(bin.loads); n >= max(1, min(enoughRows, rows/100)) {
			knots = append(knots, knot{median(bin.loads), median(bin.watts), float64(n)})
		}
	}
	return knots, nil
}

func median(values []float64) float64 {
	slices.Sort(values)
	return values[(len(values)-1)/2]/2 + values[len(values)/2]/2
}
