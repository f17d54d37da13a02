package dpmmspfa

import (
	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/ml/internal/lanes"
	"github.com/joulemap/joulemap/ml/parallel"
)

// The similarity term models U_in ~ N(a_i's_n, 1/omega_i), where U_in = f_i'f_n
// for rows of one class, zero otherwise, and f = x/|x|. Every sum over U factors
// through a small matrix for each class l, so U itself is never formed:
//
//	sum_n U_in^2            = f_i'F_l f_i,  F_l = sum_{n in l} f_n f_n'
//	sum_n U_in s_n          = M_l f_i,      M_l = sum_{n in l} s_n f_n'
//	sum_i omega_i U_in a_i  = B_l f_n,      B_l = sum_{i in l} omega_i a_i f_i'

// similarityPull is the term's part in the conditional of the codes.
type similarityPull struct {
	precision []float64 // sum_i omega_i a_i a_i', packed
	shift     []float64 // B_l, factors x features
}

func newSimilarityPull(size dimensions) similarityPull {
	return similarityPull{make([]float64, lanes.Triangle(size.factors)), make([]float64, size.factors*size.features)}
}

// startSimilarity gives every row its regression, with energy f_i'F_l f_i.
func (s *sampler) startSimilarity() {
	f, product := make([]lanes.Vec, s.features), make([]lanes.Vec, s.features)
	gram := make([]float64, s.features*s.features)
	for c := range s.classes {
		class := &s.classes[c]
		class.pull = newSimilarityPull(s.dimensions)
		clear(gram)
		for _, b := range class.blocks {
			lanes.Scale(f, b.x, &b.inverseNorm)
			lanes.AddDots(gram, f, f)
		}
		for _, b := range class.blocks {
			b.similarity = newRegressions(b.live, s.factors)
			lanes.Scale(f, b.x, &b.inverseNorm)
			lanes.Mul(product, gram, f)
			lanes.Eliminate(&b.similarity.energy, f, product, &minusOnes)
		}
	}
	for _, part := range s.shards {
		part.pull = newSimilarityPull(s.dimensions)
	}
}

// drawSimilarity samples A, sigma and omega, and keeps of A only its pull.
func (s *sampler) drawSimilarity() {
	priors := regressionPriors{relevance: s.cfg.Priors.SimilarityLoading, noise: s.cfg.Priors.SimilarityNoise}
	parallel.For(len(s.scratch), len(s.shards), func(worker, piece int) {
		w, part := s.scratch[worker], s.shards[piece]
		part.pull.reset()
		for _, b := range part.blocks {
			b.similarityCross(w.cross, part.class)
			b.similarity.draw(w.loading, w.code, &s.scatter, w.cross, &priors, part.rng)
			part.pull.add(b, w.loading, w.cross)
		}
	})
	for c := range s.classes {
		s.classes[c].pull.reset()
	}
	for _, part := range s.shards {
		floats.Add(part.class.pull.precision, part.pull.precision)
		floats.Add(part.class.pull.shift, part.pull.shift)
	}
}

// similarityCross sets dst = sum_n U_in s_n for the rows i of b.
func (b *block) similarityCross(dst []lanes.Vec, of *class) {
	lanes.Mul(dst, of.unitCross, b.x)
	lanes.Scale(dst, dst, &b.inverseNorm)
}

func (p similarityPull) reset() {
	clear(p.precision)
	clear(p.shift)
}

// add includes the rows of b, whose rows of A are a. It overwrites work.
func (p similarityPull) add(b *block, a, work []lanes.Vec) {
	lanes.Scale(work, a, &b.similarity.noise)
	for k := range a {
		lanes.AddDots(p.precision[lanes.Triangle(k):], work[k:k+1], a[:k+1])
	}
	lanes.Scale(work, work, &b.inverseNorm)
	lanes.AddDots(p.shift, work, b.x)
}
