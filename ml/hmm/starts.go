package hmm

import (
	"math"

	"gonum.org/v1/gonum/floats"
)

// Baum-Welch finds only the nearest optimum, and equal emissions are one: it
// never leaves the uniform start. These starts set the states apart, each at
// its own time scale.

// spans are the numbers of bins over which a level is judged.
var spans = [...]int{31, 301, 3001}

// starts makes starting models for a set of sequences.
type starts struct {
	sequences []Sequence
	// shares is each symbol's weighted frequency.
	shares []float64
	// ranks[s][i][t] places step t among those of sequence i, from 0 to 1, by
	// the mean symbol over the surrounding spans[s] steps.
	ranks   [len(spans)][][]float64
	longest int
}

func newStarts(sequences []Sequence, symbols int) *starts {
	s := &starts{sequences: sequences, shares: make([]float64, symbols)}
	for _, sequence := range sequences {
		s.longest = max(s.longest, len(sequence.Symbols))
		for _, symbol := range sequence.Symbols {
			s.shares[symbol] += sequence.Weight
		}
		for i, span := range spans {
			s.ranks[i] = append(s.ranks[i], levelRanks(sequence.Symbols, symbols, span))
		}
	}
	floats.Scale(1/floats.Sum(s.shares), s.shares)
	return s
}

// levelRanks ranks steps by moving average, with a counting sort.
func levelRanks(sequence []uint8, symbols, span int) []float64 {
	sums := make([]int, len(sequence)+1)
	for t, symbol := range sequence {
		sums[t+1] = sums[t] + int(symbol)
	}
	levels, below := make([]int, len(sequence)), make([]int, span*symbols+1)
	for t := range levels {
		from, to := max(0, t-span/2), min(len(sequence), t+span/2+1)
		levels[t] = (sums[to] - sums[from]) * span / (to - from)
		below[levels[t]+1]++
	}
	for level := 1; level < len(below); level++ {
		below[level] += below[level-1]
	}
	ranks := make([]float64, len(sequence))
	for t, level := range levels {
		ranks[t] = float64(below[level]) / float64(len(sequence))
		below[level]++
	}
	return ranks
}

// all returns the starts that suit this many states.
func (s *starts) all(states int) []*HMM {
	models := []*HMM{s.bands(states)}
	for i, span := range spans {
		if i == 0 || span*states <= s.longest {
			models = append(models, s.levels(states, 1, i))
		}
		if i > 0 && states >= 4 && states%2 == 0 && span*states/2 <= s.longest {
			models = append(models, s.levels(states/2, 2, i))
		}
	}
	return models
}

// bands gives each state a band of neighbouring symbols.
func (s *starts) bands(states int) *HMM {
	h := uniformStart(states, len(s.shares))
	c := newCounts(h)
	for i := range states {
		for j := range states {
			c.moves[i*h.width+j] = sticky(i, j, states, 0.1)
		}
		for k, share := range s.shares {
			z := (float64(k)+0.5)*float64(states)/float64(h.symbols) - 0.5 - float64(i)
			c.emits[k*h.width+i] = share * (math.Exp(-2*z*z) + 0.01)
		}
	}
	h.estimate(c, 0)
	return h
}

// levels cuts the steps into equal groups by their level over spans[scale], and
// gives each group paces states: one, or a calm one and a bursty one.
func (s *starts) levels(levels, paces, scale int) *HMM {
	h := uniformStart(levels*paces, len(s.shares))
	histograms := make([]float64, levels*h.symbols)
	for i, sequence := range s.sequences {
		for t, rank := range s.ranks[scale][i] {
			histograms[int(rank*float64(levels))*h.symbols+int(sequence.Symbols[t])] += sequence.Weight
		}
	}
	leave := 1 / float64(spans[scale])
	if scale == 0 {
		leave = 0.1
	}
	c := newCounts(h)
	for i := range h.states {
		for j := range h.states {
			c.moves[i*h.width+j] = sticky(i/paces, j/paces, levels, leave) * sticky(i%paces, j%paces, paces, 0.1)
		}
		histogram := histograms[i/paces*h.symbols:][:h.symbols]
		total, below := floats.Sum(histogram)+math.SmallestNonzeroFloat64, 0.0
		for k, count := range histogram {
			p := 0.9*count/total + 0.1*s.shares[k]
			if paces == 2 {
				// The calm state leans to the level's lower symbols, the bursty one to its higher.
				quantile := (below + count/2) / total
				p *= 0.05 + math.Abs(float64(1-i%2)-quantile)
			}
			c.emits[k*h.width+i], below = p, below+count
		}
	}
	h.estimate(c, 0)
	return h
}

// sticky is the chance of going from i to j in a chain of n states that draws
// its state anew with probability leave.
func sticky(i, j, n int, leave float64) float64 {
	if i == j {
		return 1 - leave + leave/float64(n)
	}
	return leave / float64(n)
}
