package dpmmspfa

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/internal/lanes"
)

// joint is the model's density written the slow and obvious way, with the dense
// N x N similarity matrix. It shares no arithmetic with the sampler.
type joint struct {
	cfg      Config
	x, u     *mat.Dense
	signs    [][]float64
	features denseRegressions // D, alpha, gamma
	similar  denseRegressions // A, sigma, omega
	clusters []denseCluster
	z        []int
	s, r     [][]float64 // r is nil where lambda is integrated out
}

type denseRegressions struct {
	w, relevance [][]float64
	noise        []float64
}

type denseCluster struct {
	logWeight float64
	mean      []float64
	precision *mat.Dense
	eta       [][]float64
}

func column(vecs []lanes.Vec, lane int) []float64 {
	values := make([]float64, len(vecs))
	for i := range vecs {
		values[i] = vecs[i][lane]
	}
	return values
}

func (d *denseRegressions) add(r *regressions, w []lanes.Vec) {
	for lane := range r.live {
		d.w, d.relevance = append(d.w, column(w, lane)), append(d.relevance, column(r.relevance, lane))
		d.noise = append(d.noise, r.noise[lane])
	}
}

func denseComponent(c component, k int) denseCluster {
	whiten := mat.NewDense(k, k+1, c.whiten)
	root := whiten.Slice(0, k, 1, k+1)
	dense := denseCluster{logWeight: c.logWeight, mean: make([]float64, k), precision: new(mat.Dense)}
	dense.precision.Mul(root.T(), root)
	if err := mat.NewVecDense(k, dense.mean).SolveVec(root, whiten.ColView(0)); err != nil {
		panic(err)
	}
	floats.Scale(-1, dense.mean)
	for eta := c.machines; len(eta) > 0; eta = eta[k+1:] {
		dense.eta = append(dense.eta, eta[:k+1])
	}
	return dense
}

func denseSimilarity(x *mat.Dense, labels []int) *mat.Dense {
	u := mat.NewDense(len(labels), len(labels), nil)
	u.Apply(func(i, j int, _ float64) float64 {
		a, b := x.RawRowView(i), x.RawRowView(j)
		if labels[i] != labels[j] || floats.Dot(a, b) == 0 {
			return 0
		}
		return floats.Dot(a, b) / floats.Norm(a, 2) / floats.Norm(b, 2)
	}, u)
	return u
}

func logNormal(value, precision float64) float64 {
	return (math.Log(precision) - precision*value*value) / 2
}

func logGamma(value float64, g Gamma) float64 { return (g.Shape-1)*math.Log(value) - g.Rate*value }

// logVectorNormal is the log density of N(mean, (strength precision)^-1).
func logVectorNormal(at, mean []float64, strength float64, precision mat.Matrix) float64 {
	gap := mat.NewVecDense(len(at), floats.SubTo(make([]float64, len(at)), at, mean))
	return (math.Log(mat.Det(precision)) - strength*mat.Inner(gap, precision, gap)) / 2
}

// logNormalWishart is the log density of a cluster under d, up to a constant.
func logNormalWishart(c denseCluster, d normalWishart) float64 {
	k := len(c.mean)
	sum := (d.degrees-float64(k)-1)/2*math.Log(mat.Det(c.precision)) + logVectorNormal(c.mean, d.mean, d.strength, c.precision)
	for i := range k {
		for j := range k {
			sum -= d.scatter.Data[max(i, j)*k+min(i, j)] * c.precision.At(i, j) / 2
		}
	}
	return sum
}

// logDensity takes one row of targets for each regression.
func (d *denseRegressions) logDensity(targets mat.Matrix, codes [][]float64, priors regressionPriors) float64 {
	var sum float64
	for i, w := range d.w {
		for n, s := range codes {
			sum += logNormal(targets.At(i, n)-floats.Dot(w, s), d.noise[i]) - d.noise[i]*priors.floor/2
		}
		for k := range w {
			sum += logNormal(w[k], d.relevance[i][k]) + logGamma(d.relevance[i][k], priors.relevance)
		}
		sum += logGamma(d.noise[i], priors.noise)
	}
	return sum
}

func (j *joint) featurePriors() regressionPriors {
	return regressionPriors{j.cfg.Priors.Loading, j.cfg.Priors.Noise, j.cfg.Priors.NoiseFloor}
}

func (j *joint) similarityPriors() regressionPriors {
	return regressionPriors{j.cfg.Priors.SimilarityLoading, j.cfg.Priors.SimilarityNoise, 0}
}

// logDensity weighs the similarity term by rho.
func (j *joint) logDensity(rho float64) float64 {
	sum := j.features.logDensity(j.x.T(), j.s, j.featurePriors()) + rho*j.similar.logDensity(j.u, j.s, j.similarityPriors())
	k, c0 := len(j.s[0]), j.cfg.MarginPenalty
	prior := normalWishart{strength: meanStrength, degrees: float64(k + extraDegrees), mean: make([]float64, k)}
	prior.scatter.Data = make([]float64, k*k)
	for i := range k {
		prior.scatter.Data[i*k+i] = priorScatter
	}
	for _, c := range j.clusters {
		sum += logNormalWishart(c, prior)
		for _, eta := range c.eta {
			sum -= floats.Dot(eta, eta) / (2 * machineVariance)
		}
	}
	for n, s := range j.s {
		c := j.clusters[j.z[n]]
		sum += c.logWeight + logVectorNormal(s, c.mean, 1, c.precision)
		for l, eta := range c.eta {
			zeta := 1 - j.signs[n][l]*(eta[0]+floats.Dot(eta[1:], s))
			if j.r == nil {
				sum -= 2 * c0 * max(0, zeta)
			} else {
				lambda := 1 / j.r[n][l]
				sum += logNormal(lambda+c0*zeta, 1/lambda)
			}
		}
	}
	return sum
}
