package energy

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/calibrate"
)

const (
	// A challenger must lead by clearLead standard errors over so many stretches
	// of the held-out rows. Single rows would overstate the evidence, as
	// neighbours are near copies.
	stretches, clearLead = 10, 2
	// pollRows bounds the memory of a poll.
	pollRows = 2048
)

// trial is how one algorithm did on a group's held-out rows.
type trial struct {
	algorithm
	// Each of these has an entry for each row.
	actual   []int
	verdicts []verdict
	// wattsError is the sum of the absolute errors.
	wattsError float64
}

// candidates returns the algorithms to try. The first is the one to beat.
func candidates(asked v1alpha1.EnergyAlgorithm) []algorithm {
	switch asked {
	case v1alpha1.AlgorithmForest:
		return []algorithm{forestAlone}
	case v1alpha1.AlgorithmDPMMSPFA:
		return []algorithm{dpmmspfaAlone}
	default:
		return []algorithm{forestAlone, dpmmspfaAlone, blend}
	}
}

// try learns from one side of a split, and scores each candidate on the other.
func (f *fitter) try(ctx context.Context, g *group, split table.Split) ([]*trial, error) {
	algorithms := candidates(f.spec.Algorithm)
	parts, err := lesson{f, g, split.Train, "validating"}.learn(ctx, algorithms...)
	if err != nil {
		return nil, err
	}
	actual, trials := f.labels(g, split.Test), make([]*trial, len(algorithms))
	for i, a := range algorithms {
		trials[i] = &trial{algorithm: a, actual: actual}
	}
	for rows := range slices.Chunk(split.Test, pollRows) {
		votes, err := parts.poll(ctx, f.features(rows), g, f.body.levels(g))
		if err != nil {
			return nil, err
		}
		for _, t := range trials {
			for i, row := range rows {
				v := votes.verdict(t.algorithm, i)
				t.verdicts = append(t.verdicts, v)
				if f.watts != nil {
					t.wattsError += math.Abs(v.watts - f.watts.Values[row])
				}
			}
		}
	}
	return trials, nil
}

// right counts the rows from one index to another whose level was right.
func (t *trial) right(from, to int) int {
	count := 0
	for i := from; i < to; i++ {
		if t.verdicts[i].level == t.actual[i] {
			count++
		}
	}
	return count
}

// choose returns the first trial, or the best of those that clearly beat it.
// Taking any higher score would often trade the better algorithm for luck.
func choose(trials []*trial) *trial {
	best, rows := trials[0], len(trials[0].actual)
	for _, t := range trials[1:] {
		lead := func(from, to int) float64 { return float64(t.right(from, to) - trials[0].right(from, to)) }
		if clearly(rows, lead) && t.right(0, rows) > best.right(0, rows) {
			best = t
		}
	}
	return best
}

// clearly reports whether a lead, summed over stretches of so many rows, is more than luck.
func clearly(rows int, lead func(from, to int) float64) bool {
	leads := make([]float64, stretches)
	for i := range leads {
		leads[i] = lead(i*rows/stretches, (i+1)*rows/stretches)
	}
	mean, spread := stat.MeanStdDev(leads, nil)
	return mean > clearLead*stat.StdErr(spread, stretches)
}

func (t *trial) calibrate() calibrate.Curve {
	supports, right := make([]float64, len(t.actual)), make([]bool, len(t.actual))
	for i, v := range t.verdicts {
		supports[i], right[i] = v.support, v.level == t.actual[i]
	}
	return calibrate.Fit(supports, right)
}
