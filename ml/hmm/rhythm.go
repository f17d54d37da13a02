package hmm

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// rhythm is the autocorrelation of one count, for judging models against.
type rhythm struct {
	standardised    []float64
	autocorrelation []float64
	// share is the count's part in a trace's error.
	share float64
}

// rhythmsOf gives half the weight to the totals, which come first, and half to the columns.
func rhythmsOf(b bins) []rhythm {
	if b.columns == 1 {
		return []rhythm{newRhythm(b.counts, 1)}
	}
	rhythms := []rhythm{newRhythm(b.totals(), 0.5)}
	for j := range b.columns {
		rhythms = append(rhythms, newRhythm(mat.Col(nil, j, b.matrix()), 0.5/float64(b.columns)))
	}
	return rhythms
}

func newRhythm(x []float64, share float64) rhythm {
	z := standardised(x)
	return rhythm{z, autocorrelation(z), share}
}

// miss is the autocorrelation error of the chain that moves as path does, and
// emits in each state the values that path gave it. With p the states' shares
// and d their standardised means, its autocorrelation is Σ_i p_i d_i (Aᵏ d)_i.
func miss(path []uint8, states int, rhythms []rhythm) float64 {
	step, visits := loopCounts(path, states)
	for i := range visits {
		visits[i] = max(visits[i], 1)
		floats.Scale(1/visits[i], step.RawRowView(i))
	}
	total := 0.0
	for _, r := range rhythms {
		sums, means := mat.NewVecDense(states, nil), mat.NewVecDense(states, nil)
		for t, state := range path {
			sums.RawVector().Data[state] += r.standardised[t]
		}
		means.DivElemVec(sums, mat.NewVecDense(states, visits))
		ahead, next := mat.VecDenseCopyOf(means), mat.NewVecDense(states, nil)
		for _, want := range r.autocorrelation {
			next.MulVec(step, ahead)
			ahead, next = next, ahead
			total += r.share * math.Abs(mat.Dot(sums, ahead)-want) / float64(len(r.autocorrelation))
		}
	}
	return total
}

// loopCounts counts the transitions and visits of path. Its end leads back to
// its start, so the visits are exactly the chain's stationary distribution.
func loopCounts(path []uint8, states int) (moves *mat.Dense, visits []float64) {
	cells, visits := make([]float64, states*states), make([]float64, states)
	from := path[len(path)-1]
	for _, to := range path {
		cells[int(from)*states+int(to)]++
		visits[to]++
		from = to
	}
	return mat.NewDense(states, states, cells), visits
}
