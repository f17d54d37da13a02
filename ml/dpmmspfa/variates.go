package dpmmspfa

import (
	"math"
	"math/rand/v2"

	"github.com/joulemap/joulemap/ml/internal/lanes"
)

// stream is one goroutine's source of random variates.
type stream struct{ *rand.Rand }

// fork returns an independent stream seeded from parent.
func fork(parent rand.Source) *stream {
	return &stream{rand.New(rand.NewPCG(parent.Uint64(), parent.Uint64()))}
}

// normals fills the first n lanes of dst with standard normals and the others
// with zero.
func (s *stream) normals(dst []lanes.Vec, n int) {
	for i := range dst {
		for lane := range dst[i][:n] {
			dst[i][lane] = s.NormFloat64()
		}
		clear(dst[i][n:])
	}
}

// gamma draws from Gamma(shape, 1) by the method of Marsaglia and Tsang.
func (s *stream) gamma(shape float64) float64 {
	if shape < 1 {
		return s.gamma(shape+1) * math.Exp(-s.ExpFloat64()/shape)
	}
	d := shape - 1.0/3
	c := 1 / math.Sqrt(9*d)
	for {
		e := s.NormFloat64()
		v := 1 + c*e
		if v <= 0 {
			continue
		}
		v = v * v * v
		if u := s.Float64(); u < 1-0.0331*e*e*e*e || math.Log(u) < e*e/2+d*(1-v+math.Log(v)) {
			return d * v
		}
	}
}

// precision draws from g.
func (s *stream) precision(g Gamma) float64 { return s.gamma(g.Shape) / g.Rate }

// inverseGaussian draws from the inverse Gaussian with shape 1 and mean 1/gap.
// The smaller root of Michael, Schucany and Haas is written as a reciprocal of
// positive terms, since the usual form cancels to zero when the mean is large.
func (s *stream) inverseGaussian(gap float64) float64 {
	e := s.NormFloat64()
	q := e * e / 2
	inverse := gap + q + math.Sqrt(q*(q+2*gap))
	if s.Float64()*(inverse+gap) <= inverse {
		return 1 / inverse
	}
	return inverse / (gap * gap)
}

// category draws an index from one lane of probabilities.
func (s *stream) category(probabilities []lanes.Vec, lane int) int {
	left := s.Float64()
	for c := range probabilities {
		if left -= probabilities[c][lane]; left < 0 {
			return c
		}
	}
	return len(probabilities) - 1
}

// normalise turns the first n lanes of log weights into probabilities, and
// zeroes the others.
func normalise(weights []lanes.Vec, n int) {
	// A weight below e^-37 does not change a sum that includes one.
	const negligible = -37
	var inverseTotals lanes.Vec
	for lane := range inverseTotals[:n] {
		best, total := math.Inf(-1), 0.0
		for c := range weights {
			best = max(best, weights[c][lane])
		}
		for c := range weights {
			weight := 0.0
			if gap := weights[c][lane] - best; gap > negligible {
				weight = math.Exp(gap)
			}
			weights[c][lane] = weight
			total += weight
		}
		inverseTotals[lane] = 1 / total
	}
	lanes.Scale(weights, weights, &inverseTotals)
}
