package hmm

import (
	"math"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/queue"
)

// phase is a state together with a symbol that it emits.
type phase struct {
	state int
	// share is the part of the state's bins that have the symbol.
	share float64
	// count is the mean number of requests in a bin.
	count float64
}

// Load returns the trace as the input of a queue, given how long a bin lasts:
// the model as a Markov-modulated Poisson process, and the window for replay.
func (t *Trace) Load(width time.Duration) (*queue.Load, error) {
	totals := t.bins.totals()
	moves, visits := loopCounts(t.path, t.hmm.states)
	phases := t.phases(totals, visits)
	rates, switching := make([]float64, len(phases)), mat.NewDense(len(phases), len(phases), nil)
	perSecond := 1 / max(width, 1).Seconds()
	for p, from := range phases {
		rates[p] = from.count * perSecond
		for q, to := range phases {
			rate := moves.At(from.state, to.state) / visits[from.state]
			if to.state == from.state {
				// A stay of exponential length has twice the second moment of a stay
				// of one bin. Drawing the symbol twice a bin undoes that.
				rate++
			}
			switching.Set(p, q, rate*to.share*perSecond)
		}
	}
	process, err := queue.NewMMPP(switching, rates)
	if err != nil {
		return nil, err
	}
	return queue.NewLoad(process, totals, width)
}

// phases lists the pairs that occur in the window. Counts already hold Poisson
// noise, which the process would add again, so each state's phases are drawn
// towards its mean until their variance is the state's own less that mean.
func (t *Trace) phases(totals, visits []float64) []phase {
	var sizes, sums [MaxStates][MaxSymbols]float64
	var means, variances [MaxStates]float64
	for at, state := range t.path {
		sizes[state][t.symbols[at]]++
		sums[state][t.symbols[at]] += totals[at]
		means[state] += totals[at] / visits[state]
	}
	for at, state := range t.path {
		variances[state] += (totals[at] - means[state]) * (totals[at] - means[state]) / visits[state]
	}
	var phases []phase
	for state, mean := range means[:len(visits)] {
		first, between := len(phases), 0.0
		for symbol, size := range sizes[state] {
			if size > 0 {
				p := phase{state, size / visits[state], sums[state][symbol] / size}
				phases, between = append(phases, p), between+p.share*(p.count-mean)*(p.count-mean)
			}
		}
		excess := variances[state] - mean
		if excess <= 0 && len(phases) > first {
			phases = append(phases[:first], phase{state, 1, mean})
		} else if excess < between {
			for i := first; i < len(phases); i++ {
				phases[i].count = mean + math.Sqrt(excess/between)*(phases[i].count-mean)
			}
		}
	}
	return phases
}
