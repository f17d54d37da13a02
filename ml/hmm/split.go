package hmm

import (
	"slices"

	"gonum.org/v1/gonum/floats"
)

// A splitRule relabels some of the steps that path spends in the state from. z
// holds the standardised totals.
type splitRule func(path []uint8, z []float64, from, to uint8)

// laterHalves moves the second half of each stay, which lets a burst have a
// course and a typical length, where one state's stays are geometric.
func laterHalves(path []uint8, _ []float64, from, to uint8) {
	for first, end := 0, 0; first < len(path); first = end {
		for end < len(path) && path[end] == path[first] {
			end++
		}
		if path[first] == from {
			for t := (first + end + 1) / 2; t < end; t++ {
				path[t] = to
			}
		}
	}
}

// aboveMean moves the bins that are busier than the state's mean.
func aboveMean(path []uint8, z []float64, from, to uint8) {
	var sum, visits float64
	for t, state := range path {
		if state == from {
			sum, visits = sum+z[t], visits+1
		}
	}
	for t, state := range path {
		if state == from && z[t]*visits > sum {
			path[t] = to
		}
	}
}

// split makes a start with more states from a fitted model, by splitting in
// turn whichever state holds the most of the traces' variance.
func (s *search) split(smaller candidate, states int, rule splitRule) *HMM {
	paths := make([][]uint8, len(smaller.paths))
	for i, path := range smaller.paths {
		paths[i] = slices.Clone(path)
	}
	for added := smaller.hmm.states; added < states; added++ {
		squares := make([]float64, added)
		for i, path := range paths {
			for t, z := range s.rhythms[i][0].standardised {
				squares[path[t]] += z * z * s.sequences[i].Weight * float64(len(path))
			}
		}
		for i, path := range paths {
			rule(path, s.rhythms[i][0].standardised, uint8(floats.MaxIdx(squares)), uint8(added))
		}
	}
	h := uniformStart(states, smaller.hmm.symbols)
	c := newCounts(h)
	for i, sequence := range s.sequences {
		for t, path := 1, paths[i]; t < len(path); t++ {
			c.moves[int(path[t-1])*h.width+int(path[t])] += sequence.Weight
			c.emits[int(sequence.Symbols[t])*h.width+int(path[t])] += sequence.Weight
		}
	}
	h.estimate(c, slidingPrior)
	return h
}
