// Package calibrate turns a classifier's signal of confidence, such as a margin,
// into the probability that its prediction is correct.
package calibrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/joulemap/joulemap/ml/internal/isotonic"
)

// MaxKnots is the largest number of knots in a [Curve].
const MaxKnots = 32

// Curve is a non-decreasing, piecewise linear map from a signal to a probability.
// It is flat beyond its first and last knots.
type Curve struct {
	// Signals are the knots, in increasing order.
	Signals []float64 `json:"signals"`
	// Probabilities are the values at the knots.
	Probabilities []float64 `json:"probabilities"`
}

// bin is a run of rows with neighbouring signals.
type bin struct {
	signal     float64 // their mean
	rows, hits float64
}

// probability is Laplace's rule of succession, which is never zero or one.
func (b bin) probability() float64 { return (b.hits + 1) / (b.rows + 2) }

// merge joins b and the bin after it. The mean stays between theirs even where
// rounding or overflow would take it outside.
func (b bin) merge(next bin) bin {
	rows := b.rows + next.rows
	mean := b.signal*(b.rows/rows) + next.signal*(next.rows/rows)
	return bin{max(b.signal, min(mean, next.signal)), rows, b.hits + next.hits}
}

// Fit estimates P(correct | signal) from held-out predictions by isotonic
// regression over bins of equal count, smoothed so that few rows never claim
// certainty. It ignores signals that are not finite, and the tail of the longer
// slice. With no rows the curve is one half everywhere.
func Fit(signal []float64, correct []bool) Curve {
	var rows []bin
	for i, value := range signal[:min(len(signal), len(correct))] {
		if finite(value) {
			rows = append(rows, bin{signal: value, rows: 1})
			if correct[i] {
				rows[len(rows)-1].hits = 1
			}
		}
	}
	var curve Curve
	for _, b := range isotonic.Pool(gather(rows), bin.probability, bin.merge) {
		curve.Signals = append(curve.Signals, b.signal)
		curve.Probabilities = append(curve.Probabilities, b.probability())
	}
	return curve
}

// gather sorts rows into at least one and at most MaxKnots bins. Equal signals
// share a bin. Bins grow as rows^(2/3), which balances their bias and variance.
func gather(rows []bin) []bin {
	if len(rows) == 0 {
		return []bin{{}}
	}
	slices.SortFunc(rows, func(a, b bin) int { return cmp.Compare(a.signal, b.signal) })
	n := float64(len(rows))
	size := n / min(MaxKnots, math.Floor(math.Cbrt(n)))
	bins := []bin{rows[0]}
	for i, row := range rows[1:] {
		if last := &bins[len(bins)-1]; last.rows < size || row.signal == rows[i].signal {
			*last = last.merge(row)
		} else {
			bins = append(bins, row)
		}
	}
	return bins
}

// At returns the probability at signal. NaN gets the lowest probability. The
// curve must be valid, except that the zero Curve is one half everywhere.
func (c Curve) At(signal float64) float64 {
	if len(c.Signals) == 0 {
		return bin{}.probability()
	}
	above, _ := slices.BinarySearch(c.Signals, signal)
	if above == 0 || above == len(c.Signals) {
		return c.Probabilities[max(0, above-1)]
	}
	low, high := c.Probabilities[above-1], c.Probabilities[above]
	// Dividing by the larger knot keeps the differences finite and above zero.
	size := max(-c.Signals[above-1], c.Signals[above])
	from, to := c.Signals[above-1]/size, c.Signals[above]/size
	return min(high, low+(high-low)*(signal/size-from)/(to-from))
}

// Validate reports why a curve from elsewhere, such as a file, is not usable.
func (c Curve) Validate() error {
	if n := len(c.Signals); n == 0 || n > MaxKnots || n != len(c.Probabilities) {
		return fmt.Errorf("calibrate: %d signals and %d probabilities, want 1 to %d of both", n, len(c.Probabilities), MaxKnots)
	}
	signal, probability := math.Inf(-1), 0.0
	for i := range c.Signals {
		if !finite(c.Signals[i]) || c.Signals[i] <= signal {
			return fmt.Errorf("calibrate: signal %d is %v, want finite and increasing signals", i, c.Signals[i])
		}
		if !(c.Probabilities[i] >= probability && c.Probabilities[i] <= 1) {
			return fmt.Errorf("calibrate: probability %d is %v, want %v to 1", i, c.Probabilities[i], probability)
		}
		signal, probability = c.Signals[i], c.Probabilities[i]
	}
	return nil
}

func finite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }
