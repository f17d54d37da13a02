package dpmmspfa

import (
	"math"

	"github.com/joulemap/joulemap/ml/internal/lanes"
)

// noise fills the first n lanes of dst with standard normals and the others
// with zero.
func (s *stream) noise(dst []lanes.Vec, n int) {
	for i := range dst {
		s.normals(dst[i][:n])
		clear(dst[i][n:])
	}
}

// gammas fills dst from Gamma(shape, 1), by the method of Marsaglia and Tsang.
func (s *stream) gammas(dst []float64, shape float64) {
	if shape < 1 {
		s.gammas(dst, shape+1)
		for i := range dst {
			dst[i] *= math.Pow(s.uniform(), 1/shape)
		}
		return
	}
	d := shape - 1.0/3
	c := 1 / math.Sqrt(9*d)
	for len(dst) > 0 {
		s.normals(dst)
		accepted := 0
		for _, e := range dst {
			// The log of the acceptance probability is -3d times the tail, from t^4/4
			// on, of the series of -log(1+t). That tail is at most t^4/(4 min(1, 1+t)).
			t, u := c*e, s.uniform()
			v, least := (1+t)*(1+t)*(1+t), 1+(t-math.Abs(t))/2
			if (1-u)*least > 0.75*d*(t*t)*(t*t) || v > 0 && math.Log(u) < e*e/2+d*(1-v+math.Log(v)) {
				dst[accepted] = d * v
				accepted++
			}
		}
		dst = dst[accepted:]
	}
}

func (s *stream) gamma(shape float64) float64 {
	var g [1]float64
	s.gammas(g[:], shape)
	return g[0]
}

// inverseGaussians replaces each gap by a draw from the inverse Gaussian with
// shape 1 and mean 1/gap. It takes at most lanes.Width gaps.
//
// The smaller root of Michael, Schucany and Haas is written as a reciprocal of
// positive terms, since the usual form cancels to zero when the mean is large.
func (s *stream) inverseGaussians(gaps []float64) {
	var e lanes.Vec
	s.normals(e[:len(gaps)])
	for i, gap := range gaps {
		q := e[i] * e[i] / 2
		inverse := gap + q + math.Sqrt(q*(q+2*gap))
		// Either root is likely, so an index is faster than a branch.
		roots, larger := [2]float64{1 / inverse, inverse / (gap * gap)}, 0
		if s.uniform()*(inverse+gap) > inverse {
			larger = 1
		}
		gaps[i] = roots[larger]
	}
}

// category draws an index from one lane of probabilities.
func (s *stream) category(probabilities []lanes.Vec, lane int) int {
	left := s.uniform()
	for c := range probabilities {
		if left -= probabilities[c][lane]; left <= 0 {
			return c
		}
	}
	return len(probabilities) - 1
}
