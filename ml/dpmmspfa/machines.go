package dpmmspfa

import (
	"math"

	"github.com/joulemap/joulemap/ml/internal/lanes"
)

// A latent SVM writes the hinge exp(-2 C0 max(0, zeta)), zeta = 1 - y eta't, as a
// mixture of Gaussians over lambda. Given r = 1/lambda, a row with t = [1; s]
// adds to the log density
//
//	pull eta't - weight (eta't)^2 / 2,  weight = C0^2 r,  pull = C0 y (1 + C0 r),
//
// which is Gaussian both in eta and in s.

// machineVariance is the prior variance of each element of eta.
const machineVariance = 1

// hinges holds [1, weight_1..weight_L, pull_1..pull_L] for a batch of rows.
type hinges []lanes.Vec

func newHinges(machines int) hinges {
	h := make(hinges, 1+2*machines)
	h[0] = ones
	return h
}

// weights returns the leading one and the weights.
func (h hinges) weights() []lanes.Vec { return h[:1+len(h)/2] }
func (h hinges) pulls() []lanes.Vec   { return h[1+len(h)/2:] }

// set takes one machine's y and r for the first len(r) rows.
func (h hinges) set(machine int, penalty float64, signs *lanes.Vec, r []float64) {
	weights, pulls := &h.weights()[1+machine], &h.pulls()[machine]
	for lane := range r {
		weights[lane] = penalty * penalty * r[lane]
		pulls[lane] = signs[lane] * (penalty + weights[lane])
	}
}

// slacks replaces each output eta't by C0 |zeta| + least, the inverse of r's
// mean. Without least, that mean is infinite on the margin.
func slacks(outputs []float64, penalty float64, signs *lanes.Vec, least float64) {
	for lane, output := range outputs {
		outputs[lane] = penalty*math.Abs(1-signs[lane]*output) + least
	}
}

// clusterSums are the sufficient statistics of one cluster's rows.
type clusterSums struct {
	// moments is the packed sum of t t', then that sum under each machine's weights.
	moments []float64
	// pulls is the sum of pull t for each machine.
	pulls []float64
}

func newClusterSums(size dimensions) clusterSums {
	return clusterSums{
		moments: make([]float64, (1+size.machines)*lanes.Triangle(size.factors+1)),
		pulls:   make([]float64, size.machines*(size.factors+1)),
	}
}

func (c clusterSums) reset() {
	clear(c.moments)
	clear(c.pulls)
}

// add includes a batch of rows, whose t is zero in unused lanes.
func (c clusterSums) add(t []lanes.Vec, h hinges, w *scratch) {
	lanes.Outer(w.machine.Precision, t)
	lanes.AddDots(c.moments, h.weights(), w.machine.Precision)
	lanes.AddDots(c.pulls, h.pulls(), t)
}

// conditional sets g to the distributions of n machines' eta, from first on.
func (c clusterSums) conditional(g lanes.Gaussian, first, n int, variance float64) {
	clear(g.Precision)
	clear(g.Shift)
	for lane := range n {
		for i, moment := range c.moments[(1+first+lane)*len(g.Precision):][:len(g.Precision)] {
			g.Precision[i][lane] = moment
		}
		for i, pull := range c.pulls[(first+lane)*len(g.Shift):][:len(g.Shift)] {
			g.Shift[i][lane] = pull
		}
	}
	for i := range g.Shift {
		lanes.AddScaled(g.Precision[lanes.Triangle(i)+i:], 1/variance, oneVec)
	}
}

// solve sets every machine's eta to a draw from its conditional, or to the mean
// if rng is nil.
func (c clusterSums) solve(machines []float64, variance float64, w *scratch, rng *stream) {
	width := len(w.eta)
	count := len(machines) / width
	for first := 0; first < count; first += lanes.Width {
		n := min(lanes.Width, count-first)
		c.conditional(w.machine, first, n, variance)
		clear(w.eta)
		if rng != nil {
			rng.noise(w.eta, n)
		}
		w.machine.Solve(w.eta)
		for lane := range n {
			for i := range w.eta {
				machines[(first+lane)*width+i] = w.eta[i][lane]
			}
		}
	}
}
