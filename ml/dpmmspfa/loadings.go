package dpmmspfa

import "github.com/joulemap/joulemap/ml/internal/lanes"

// regressions is a Bayesian linear regression on the codes in every lane:
//
//	target_n ~ N(w's_n, 1/noise),  w_k ~ N(0, 1/relevance_k).
//
// Both loading matrices are of this form. A row of D explains a feature, with
// precisions gamma and alpha. A row of A explains one training row's
// similarities, with precisions omega and sigma.
type regressions struct {
	live      int       // lanes in use
	energy    lanes.Vec // sum_n target_n^2
	noise     lanes.Vec
	relevance []lanes.Vec
}

func newRegressions(live, factors int) regressions {
	r := regressions{live: live, noise: ones, relevance: make([]lanes.Vec, factors)}
	for k := range r.relevance {
		r.relevance[k] = ones
	}
	return r
}

// scatter is what all regressions share.
type scatter struct {
	rows         float64
	packed, full []float64 // sum_n s_n s_n'
}

// conditional sets g to the distribution of w, given cross = sum_n target_n s_n.
func (r *regressions) conditional(g lanes.Gaussian, codes *scatter, cross []lanes.Vec) {
	noise := [1]lanes.Vec{r.noise}
	lanes.Mul(g.Precision, codes.packed, noise[:])
	for k := range r.relevance {
		lanes.Add(g.Precision[lanes.Triangle(k)+k:], r.relevance[k:k+1])
	}
	lanes.Scale(g.Shift, cross, &r.noise)
}

// residual returns sum_n (target_n - w's_n)^2 = energy - w'(2 cross - SS w),
// which rounding can take just below zero. It overwrites work.
func (r *regressions) residual(w []lanes.Vec, codes *scatter, cross, work []lanes.Vec) lanes.Vec {
	lanes.Scale(work, cross, &minusTwos)
	lanes.MulAdd(work, codes.full, w)
	negated := [1]lanes.Vec{r.energy}
	lanes.Scale(negated[:], negated[:], &minusOnes)
	lanes.Eliminate(&negated[0], w, work, &minusOnes)
	return negated[0]
}

// posterior returns the conditional of a precision, given n centred normal values
// whose squares have the given sum.
func (g Gamma) posterior(n, squares float64) Gamma {
	return Gamma{g.Shape + n/2, g.Rate + squares/2}
}

// regressionPriors are the priors of one loading matrix.
type regressionPriors struct {
	relevance, noise Gamma
	floor            float64
}

func (p *regressionPriors) noisePosterior(rows, residual float64) Gamma {
	return p.noise.posterior(rows, p.floor*rows+max(residual, 0))
}

// draw samples w, which is zero in unused lanes, and then both precisions.
func (r *regressions) draw(w []lanes.Vec, g lanes.Gaussian, codes *scatter, cross []lanes.Vec, priors *regressionPriors, rng *stream) {
	r.conditional(g, codes, cross)
	rng.noise(w, r.live)
	g.Solve(w)
	for k := range w {
		// The shape is that of every lane; only the rate depends on the loading.
		relevance := r.relevance[k][:r.live]
		rng.gammas(relevance, priors.relevance.posterior(1, 0).Shape)
		for lane := range relevance {
			relevance[lane] /= priors.relevance.posterior(1, w[k][lane]*w[k][lane]).Rate
		}
	}
	residuals := r.residual(w, codes, cross, g.Shift)
	rng.gammas(r.noise[:r.live], priors.noisePosterior(codes.rows, 0).Shape)
	for lane, residual := range residuals[:r.live] {
		r.noise[lane] /= priors.noisePosterior(codes.rows, residual).Rate
	}
}

// drawLoadings samples D, alpha and gamma.
func (s *sampler) drawLoadings() {
	w := s.scratch[0]
	priors := regressionPriors{s.cfg.Priors.Loading, s.cfg.Priors.Noise, s.cfg.Priors.NoiseFloor}
	for group := range s.featureModels {
		r, first := &s.featureModels[group], group*lanes.Width
		clear(w.cross)
		for k := range w.cross {
			copy(w.cross[k][:r.live], s.sums.cross[k*s.features+first:])
		}
		r.draw(w.loading, w.code, &s.scatter, w.cross, &priors, s.rng)
		for k := range w.loading {
			copy(s.loadings[k*s.features+first:], w.loading[k][:r.live])
		}
		copy(s.noise[first:], r.noise[:r.live])
	}
}
