package hmm

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/ml/parallel"
)

// batchPrior is added to each expected count, so that a state that is never
// visited still has a distribution.
const batchPrior = 1e-6

// Sequence is one observed run of symbols.
type Sequence struct {
	// Symbols are numbered from 0.
	Symbols []uint8
	// Weight multiplies the sequence's expected counts. Zero means 1.
	Weight float64
}

// Stop says when Baum-Welch ends.
type Stop struct {
	// Iterations is the most that are run.
	Iterations int
	// Gain, where positive, ends training once an iteration adds less than this
	// to the log-likelihood of an average step.
	Gain float64
}

// BaumWelch re-estimates the transitions and emissions from sequences, starting
// at h. The start distribution stays as it is, since a sequence shows it only
// once. It returns the new model and its weighted log-likelihood.
func (h *HMM) BaumWelch(ctx context.Context, sequences []Sequence, stop Stop) (*HMM, float64, error) {
	if len(sequences) == 0 {
		return nil, 0, errors.New("hmm: no sequences")
	}
	weights, steps := make([]float64, len(sequences)), 0.0
	for i, s := range sequences {
		err := h.check(s.Symbols)
		if err != nil {
			return nil, 0, err
		}
		if weights[i], err = weightOf(s.Weight); err != nil {
			return nil, 0, fmt.Errorf("hmm: sequence %d: %w", i, err)
		}
		steps += weights[i] * float64(len(s.Symbols))
	}
	h = h.clone()
	workers := parallel.Workers(len(sequences))
	space, total := make([]passes, workers), newCounts(h)
	each, scores := make([]counts, len(sequences)), make([]float64, len(sequences))
	for i := range each {
		each[i] = newCounts(h)
	}
	previous := math.Inf(-1)
	for iteration := 0; ; iteration++ {
		if err := ctx.Err(); err != nil {
			return nil, 0, err
		}
		last := iteration >= stop.Iterations
		parallel.For(workers, len(sequences), func(worker, i int) {
			if last {
				scores[i] = space[worker].forward(h, sequences[i].Symbols)
			} else {
				scores[i] = space[worker].expect(h, sequences[i].Symbols, each[i])
			}
		})
		score := floats.Dot(weights, scores)
		if last || stop.Gain > 0 && score-previous < stop.Gain*steps {
			return h, score, nil
		}
		previous = score
		clear(total.all)
		for i, c := range each {
			floats.AddScaled(total.all, weights[i], c.all)
		}
		h.estimate(total, batchPrior)
	}
}

// maxWeight and its inverse bound a weight, so that weighted counts stay finite.
const maxWeight = 1e30

func weightOf(given float64) (float64, error) {
	if given == 0 {
		return 1, nil
	}
	if !(given >= 1/maxWeight && given <= maxWeight) {
		return 0, fmt.Errorf("the weight is %v, want a number from %g to %g", given, 1/maxWeight, maxWeight)
	}
	return given, nil
}
