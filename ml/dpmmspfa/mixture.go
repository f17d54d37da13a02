package dpmmspfa

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/joulemap/joulemap/ml/internal/lanes"
)

// The Normal-Wishart prior of a cluster has mean zero, beta0 = meanStrength,
// nu0 = factors + extraDegrees and W0^-1 = priorScatter I. The concentration of
// the Dirichlet process has a Gamma(1, 1) prior.
const (
	meanStrength = 1
	extraDegrees = 10
	priorScatter = 5
)

var errDiverged = errors.New("dpmmspfa: the sampler lost numerical precision; use the default priors, margin penalty and similarity weight")

// component is one cluster: a Gaussian over codes and its classifiers.
type component struct {
	logWeight float64
	// whiten is [-R mu, R] with R lower triangular and precision R'R, so that
	// whiten [1; s] is standard normal. It is factors x (1 + factors).
	whiten []float64
	// machines has a row eta = [bias, weights] for each one-against-rest SVM.
	machines []float64
}

// logScale returns log pi + logdet(precision)/2.
func (c *component) logScale(factors int) float64 {
	sum := c.logWeight
	for k := range factors {
		sum += math.Log(c.whiten[k*(factors+1)+k+1])
	}
	return sum
}

// normalWishart is the conditional of a cluster's mean mu and precision Lambda:
// Lambda ~ Wishart(degrees, scatter^-1) and mu ~ N(mean, (strength Lambda)^-1).
type normalWishart struct {
	strength, degrees float64
	mean              []float64
	scatter           blas64.Symmetric
}

// newNormalWishart takes the packed sum of [1; s][1; s]' over a cluster's rows.
func newNormalWishart(moments []float64, factors int) normalWishart {
	d := normalWishart{
		strength: meanStrength + moments[0],
		degrees:  float64(factors+extraDegrees) + moments[0],
		mean:     make([]float64, factors),
		scatter:  blas64.Symmetric{N: factors, Stride: factors, Uplo: blas.Lower, Data: make([]float64, factors*factors)},
	}
	for i := range factors {
		row := moments[lanes.Triangle(i+1):]
		d.mean[i] = row[0] / d.strength
		for j := range i + 1 {
			d.scatter.Data[i*factors+j] = row[j+1] - d.strength*d.mean[i]*d.mean[j]
		}
		d.scatter.Data[i*factors+i] += priorScatter
	}
	return d
}

// draw samples a component's whiten matrix, and overwrites d.
//
// With scatter = LL', R = B L^-1 for Bartlett's lower triangular B. Since
// mu = mean + R^-1 e/sqrt(strength), R mu needs no solve.
func (d normalWishart) draw(whiten []float64, rng *stream) error {
	factors := len(d.mean)
	root, ok := lapack64.Potrf(d.scatter)
	if !ok {
		return errDiverged
	}
	for i := range factors {
		row := whiten[i*(factors+1):][:factors+1]
		r := blas64.Vector{N: i + 1, Inc: 1, Data: row[1:]}
		for j := range i {
			r.Data[j] = rng.normal()
		}
		r.Data[i] = math.Sqrt(2 * rng.gamma((d.degrees-float64(factors-1-i))/2))
		root.N = i + 1
		blas64.Trsv(blas.Trans, root, r)
		row[0] = -blas64.Dot(r, blas64.Vector{N: i + 1, Inc: 1, Data: d.mean}) - rng.normal()/math.Sqrt(d.strength)
	}
	return nil
}

// drawSticks samples the weights by stick breaking and returns a new
// concentration. A Beta draw can round to one, so each stick is kept as the two
// Gamma draws whose ratio it is.
func drawSticks(components []component, counts []float64, concentration float64, rng *stream) float64 {
	var later, logLeft float64
	for _, count := range counts {
		later += count
	}
	last := len(components) - 1
	for c := range last {
		later -= counts[c]
		taken, left := rng.gamma(1+counts[c]), max(rng.gamma(concentration+later), 1e-300)
		components[c].logWeight = logLeft + math.Log(taken/(taken+left))
		logLeft += math.Log(left / (taken + left))
	}
	components[last].logWeight = logLeft
	return rng.gamma(float64(1+last)) / (1 - logLeft)
}
