package hmm

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/joulemap/joulemap/ml/parallel"
)

// stateCounts are the sizes tried, in this order.
var stateCounts = []int{2, 3, 4, 6, 8, 12, 16}

var (
	// trial is long enough to tell a good start from a poor one.
	trial = Stop{Iterations: 10, Gain: 1e-5}
	// finish is for the starts that survive the trial.
	finish = Stop{Iterations: 50, Gain: 1e-5}
)

// worthwhile is the fall in autocorrelation error for which a model is
// preferred to a likelier one.
const worthwhile = 0.003

// candidate is a fitted model, with what it is judged by.
type candidate struct {
	hmm *HMM
	// aic is -2 log L + 2 × parameters, and bic has ln(bins) in place of the last 2.
	aic, bic float64
	// miss is the mean autocorrelation error of the load it would generate.
	miss float64
	// paths has one draw of the states of each trace.
	paths [][]uint8
}

// search finds the model for a set of traces.
type search struct {
	sequences []Sequence
	rhythms   [][]rhythm
	bins      float64
	seed      uint64
}

// chooseModel fits traces from several starts, with the given number of states
// or, if that is zero, with ever more until two sizes in a row are no likelier
// than chance would make them.
func chooseModel(ctx context.Context, traces []*Trace, symbols, states int, seed uint64) (*HMM, error) {
	s := search{sequences: sequencesOf(traces), seed: seed}
	for _, t := range traces {
		s.rhythms, s.bins = append(s.rhythms, rhythmsOf(t.bins)), s.bins+float64(t.bins.len())
	}
	sizes := stateCounts
	if states > 0 {
		sizes = []int{states}
	}
	starts := newStarts(s.sequences, symbols)
	var candidates []candidate
	var smaller candidate
	for i, size := range sizes {
		if i > 2 && slices.MinFunc(candidates, byAIC).hmm.states < sizes[i-2] {
			break
		}
		models := starts.all(size)
		if i > 0 {
			models = append(models, s.split(smaller, size, laterHalves), s.split(smaller, size, aboveMean))
		}
		tried, err := s.train(ctx, models, trial)
		if err != nil {
			return nil, err
		}
		survivors := []*HMM{slices.MinFunc(tried, byBIC).hmm, slices.MinFunc(tried, byMiss).hmm}
		finished, err := s.train(ctx, slices.Compact(survivors), finish)
		if err != nil {
			return nil, err
		}
		tried = append(tried, finished...)
		candidates, smaller = append(candidates, tried...), preferred(tried)
	}
	return preferred(candidates).hmm, nil
}

func byAIC(p, q candidate) int  { return cmp.Compare(p.aic, q.aic) }
func byBIC(p, q candidate) int  { return cmp.Compare(p.bic, q.bic) }
func byMiss(p, q candidate) int { return cmp.Compare(p.miss, q.miss) }

// preferred lets the likelihood (AIC) say how many states the data support.
// Within that, it returns the lowest BIC among the candidates whose
// autocorrelation is about as good as any: likelihood alone spends states on
// the many quiet bins, while the few busy ones decide how a queue behaves.
func preferred(candidates []candidate) candidate {
	supported := slices.MinFunc(candidates, byAIC).hmm.states
	left := slices.DeleteFunc(slices.Clone(candidates), func(c candidate) bool { return c.hmm.states > supported })
	limit := slices.MinFunc(left, byMiss).miss + worthwhile
	return slices.MinFunc(slices.DeleteFunc(left, func(c candidate) bool { return c.miss > limit }), byBIC)
}

// train runs Baum-Welch from each model, and judges the results.
func (s *search) train(ctx context.Context, models []*HMM, stop Stop) ([]candidate, error) {
	candidates := make([]candidate, len(models))
	return candidates, forEach(ctx, len(models), func(i int) error {
		h, logLikelihood, err := models[i].BaumWelch(ctx, s.sequences, stop)
		if err != nil {
			return err
		}
		h = h.byRisingLoad()
		parameters := float64(h.states * (h.states + h.symbols - 2))
		c := candidate{hmm: h, aic: 2*parameters - 2*logLikelihood, bic: math.Log(s.bins)*parameters - 2*logLikelihood}
		var space passes
		for at, sequence := range s.sequences {
			path := space.drawPath(h, sequence.Symbols, stream(s.seed, at))
			c.paths = append(c.paths, path)
			c.miss += miss(path, h.states, s.rhythms[at]) * sequence.Weight * float64(len(path)) / s.bins
		}
		candidates[i] = c
		return nil
	})
}

// sequencesOf weights each trace's bins by its weight over its length, scaled
// so that the weighted bins are as many as the real ones.
func sequencesOf(traces []*Trace) []Sequence {
	var bins, weights float64
	for _, t := range traces {
		bins, weights = bins+float64(len(t.symbols)), weights+t.weight
	}
	sequences := make([]Sequence, len(traces))
	for i, t := range traces {
		sequences[i] = Sequence{t.symbols, max(t.weight/weights*bins/float64(len(t.symbols)), 1/maxWeight)}
	}
	return sequences
}

// stream returns the random numbers for one piece of parallel work.
func stream(seed uint64, piece int) *rand.Rand { return rand.New(rand.NewPCG(seed, uint64(piece))) }

// forEach does n pieces of work in parallel, and returns the first piece's error.
func forEach(ctx context.Context, n int, work func(piece int) error) error {
	errs := make([]error, n)
	parallel.For(parallel.Workers(n), n, func(_, piece int) {
		if errs[piece] = ctx.Err(); errs[piece] == nil {
			errs[piece] = work(piece)
		}
	})
	return cmp.Or(errs...)
}
