package dpmmspfa

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/internal/lanes"
)

const tolerance = 1e-7

// frozen is a chain's state beside the same state as a joint density. The chain
// keeps neither A nor r, so those are arbitrary.
type frozen struct {
	*sampler
	joint  *joint
	w      *scratch
	blocks []frozenBlock
}

type frozenBlock struct {
	*block
	class  *class
	first  int // its first row in the joint
	hinges hinges
}

func freeze(t *testing.T, features, classes int) *frozen {
	cfg := DefaultConfig()
	cfg.Factors, cfg.MaxClusters, cfg.MarginPenalty, cfg.SimilarityWeight = 3, 4, 0.7, new(0.3)
	cfg.Priors = Priors{Gamma{2, 3}, Gamma{1.5, 0.2}, Gamma{0.5, 2}, Gamma{3, 0.4}, 0.01}
	x, y := levels(90, features, classes, 1)
	s, _ := runningChain(t, x, y, cfg, 8)
	j := &joint{cfg: cfg, x: mat.NewDense(len(y), features, nil)}
	f := &frozen{sampler: s, joint: j, w: s.scratch[0]}
	var labels []int
	for label := range s.classes {
		c := &s.classes[label]
		c.pull.reset()
		for _, b := range c.blocks {
			f.addBlock(b, c)
			labels = append(labels, slices.Repeat([]int{label}, b.live)...)
		}
	}
	j.u = denseSimilarity(j.x, labels)
	for group := range s.featureModels {
		j.features.add(&s.featureModels[group], f.lanesOf(s.loadings, group))
	}
	for _, c := range s.components {
		j.clusters = append(j.clusters, denseComponent(c, s.factors))
	}
	s.prepareTerms()
	return f
}

func (f *frozen) addBlock(b *block, c *class) {
	j, h := f.joint, newHinges(f.machines)
	f.blocks = append(f.blocks, frozenBlock{b, c, len(j.s), h})
	f.rng.noise(f.w.loading, b.live)
	c.pull.add(b, f.w.loading, f.w.cross)
	j.similar.add(&b.similarity, f.w.loading)
	r := make([]lanes.Vec, f.machines)
	for l := range r {
		f.rng.gammas(r[l][:], 2)
		h.set(l, f.cfg.MarginPenalty, &c.signs[l], r[l][:])
	}
	for lane := range b.live {
		j.x.SetRow(len(j.s), column(b.x, lane))
		j.s, j.r = append(j.s, column(b.t[1:], lane)), append(j.r, column(r, lane))
		j.z, j.signs = append(j.z, b.cluster[lane]), append(j.signs, column(c.signs, lane))
	}
}

// lanesOf returns one group of columns of a factors x features matrix.
func (f *frozen) lanesOf(matrix []float64, group int) []lanes.Vec {
	vecs := make([]lanes.Vec, f.factors)
	for k := range vecs {
		copy(vecs[k][:], matrix[k*f.features+group*lanes.Width:(k+1)*f.features])
	}
	return vecs
}

// checkGaussian requires that going from a conditional's mean to its draw with
// noise e lowers the log joint by |e|^2/2, as only the true conditional does.
func (f *frozen) checkGaussian(t *testing.T, unknown []float64, lane int, rho float64, conditional func(lanes.Gaussian)) {
	t.Helper()
	defer copy(unknown, slices.Clone(unknown))
	at := func(noise []lanes.Vec) float64 {
		g := lanes.NewGaussian(len(unknown))
		conditional(g)
		g.Solve(noise)
		copy(unknown, column(noise, lane))
		return f.joint.logDensity(rho)
	}
	noise := make([]lanes.Vec, len(unknown))
	f.rng.noise(noise, lanes.Width)
	e := column(noise, lane)
	near(t, "fall of the log joint", at(make([]lanes.Vec, len(unknown)))-at(noise), floats.Dot(e, e)/2, tolerance)
}

func (f *frozen) checkGamma(t *testing.T, unknown *float64, conditional Gamma) {
	t.Helper()
	old, before := *unknown, f.joint.logDensity(1)
	*unknown *= 1.7
	near(t, "change of the log joint", f.joint.logDensity(1)-before, logGamma(*unknown, conditional)-logGamma(old, conditional), tolerance)
	*unknown = old
}

// checkRegressions checks the last lane of r, which is regression first+lane of dense.
func (f *frozen) checkRegressions(t *testing.T, r *regressions, cross []lanes.Vec, dense *denseRegressions, first int, priors regressionPriors) {
	t.Helper()
	lane := r.live - 1
	i := first + lane
	f.checkGaussian(t, dense.w[i], lane, 1, func(g lanes.Gaussian) { r.conditional(g, &f.scatter, cross) })
	w := make([]lanes.Vec, f.factors)
	for k, loading := range dense.w[i] {
		w[k][lane] = loading
		f.checkGamma(t, &dense.relevance[i][k], priors.relevance.posterior(1, loading*loading))
	}
	residual := r.residual(w, &f.scatter, cross, f.w.loading)
	f.checkGamma(t, &dense.noise[i], priors.noisePosterior(f.scatter.rows, residual[lane]))
}

var conditionals = map[string]func(*testing.T, *frozen){
	"D, alpha and gamma": func(t *testing.T, f *frozen) {
		for group := range f.featureModels {
			f.checkRegressions(t, &f.featureModels[group], f.lanesOf(f.sums.cross, group), &f.joint.features, group*lanes.Width, f.joint.featurePriors())
		}
	},
	"A, sigma and omega": func(t *testing.T, f *frozen) {
		for _, b := range f.blocks {
			b.similarityCross(f.w.cross, b.class)
			f.checkRegressions(t, &b.similarity, f.w.cross, &f.joint.similar, b.first, f.joint.similarityPriors())
		}
	},
	"mu and Lambda": func(t *testing.T, f *frozen) {
		for c, sums := range f.sums.clusters {
			d, cluster := newNormalWishart(sums.moments, f.factors), &f.joint.clusters[c]
			before := f.joint.logDensity(1) - logNormalWishart(*cluster, d)
			other := f.joint.clusters[(c+1)%len(f.components)]
			cluster.mean, cluster.precision = floats.ScaleTo(make([]float64, f.factors), 0.5, other.mean), other.precision
			near(t, "log joint less log conditional", f.joint.logDensity(1)-logNormalWishart(*cluster, d), before, tolerance)
		}
	},
	"eta": func(t *testing.T, f *frozen) {
		for c, cluster := range f.joint.clusters {
			sums := newClusterSums(f.dimensions)
			for _, b := range f.blocks {
				rows := make([]lanes.Vec, len(b.t))
				for lane := range b.live {
					if b.cluster[lane] == c {
						copyLane(rows, lane, b.t, lane)
					}
				}
				sums.add(rows, b.hinges, f.w)
			}
			for l, eta := range cluster.eta {
				f.checkGaussian(t, eta, l, 1, func(g lanes.Gaussian) { sums.conditional(g, 0, f.machines, machineVariance) })
			}
		}
	},
	"z": func(t *testing.T, f *frozen) {
		f.joint.r = nil
		for _, b := range f.blocks {
			f.clusterLogWeights(f.w.weights, &b.batch, b.class, f.w)
			lane := b.live - 1
			before := f.joint.logDensity(1) - f.w.weights[b.cluster[lane]][lane]
			for c := range f.components {
				f.joint.z[b.first+lane] = c
				near(t, "log joint less log weight", f.joint.logDensity(1)-f.w.weights[c][lane], before, tolerance)
			}
		}
	},
	"s": func(t *testing.T, f *frozen) {
		for _, b := range f.blocks {
			f.w.hinges = b.hinges
			for _, lane := range []int{0, b.live - 1} {
				f.checkGaussian(t, f.joint.s[b.first+lane], lane, f.similarityWeight, func(g lanes.Gaussian) {
					f.codeConditional(g, &b.batch, b.cluster[lane], b.class, f.w)
				})
			}
		}
	},
}

func TestConditionalsMatchTheLogJoint(t *testing.T) {
	for name, check := range conditionals {
		t.Run(name+"/two classes", func(t *testing.T) { check(t, freeze(t, 5, 2)) })
		t.Run(name+"/four classes, wide", func(t *testing.T) { check(t, freeze(t, lanes.Width+3, 4)) })
	}
}

func TestSimilaritySumsMatchTheDenseMatrix(t *testing.T) {
	f := freeze(t, 6, 3)
	j := f.joint
	n := len(j.s)
	codes, a := mat.NewDense(n, f.factors, slices.Concat(j.s...)), mat.NewDense(n, f.factors, slices.Concat(j.similar.w...))
	var cross, pull mat.Dense
	cross.Mul(j.u, codes)
	pull.Product(j.u, mat.NewDiagDense(n, j.similar.noise), a)
	for _, b := range f.blocks {
		b.similarityCross(f.w.cross, b.class)
		lanes.Mul(f.w.loading, b.class.pull.shift, b.x)
		for lane := range b.live {
			row := b.first + lane
			near(t, "sum of U^2", b.similarity.energy[lane], mat.Dot(j.u.RowView(row), j.u.RowView(row)), 1e-10)
			for k := range f.factors {
				near(t, "U S", f.w.cross[k][lane], cross.At(row, k), 1e-10)
				near(t, "U Omega A", f.w.loading[k][lane]*b.inverseNorm[lane], pull.At(row, k), 1e-9)
			}
		}
	}
}

func TestShardsAddUpToTheirClass(t *testing.T) {
	x, y := levels(1500, 4, 2, 1)
	s, _ := runningChain(t, x, y, DefaultConfig(), 8)
	twin, _ := runningChain(t, x, y, DefaultConfig(), 8)
	if len(s.shards) <= len(s.classes) {
		t.Fatal("no class is split")
	}
	s.drawSimilarity()
	w, priors := twin.scratch[0], (&joint{cfg: s.cfg}).similarityPriors()
	pulls := []similarityPull{newSimilarityPull(s.dimensions), newSimilarityPull(s.dimensions)}
	unitCross := [][]float64{make([]float64, 16), make([]float64, 16)}
	for _, part := range twin.shards {
		for _, b := range part.blocks {
			b.similarityCross(w.cross, part.class)
			b.similarity.draw(w.loading, w.code, &twin.scatter, w.cross, &priors, part.rng)
			pulls[part.class.label].add(b, w.loading, w.cross)
			lanes.Scale(w.cross, b.t[1:], &b.inverseNorm)
			lanes.AddDots(unitCross[part.class.label], w.cross, b.x)
		}
	}
	for l, c := range s.classes {
		got, want := slices.Concat(c.pull.precision, c.pull.shift, c.unitCross), slices.Concat(pulls[l].precision, pulls[l].shift, unitCross[l])
		if !floats.EqualApprox(got, want, 1e-10) {
			t.Errorf("class %d: sums = %v, want %v", l, got, want)
		}
	}
}

func TestPredictorMatchesTheFeatureSpaceGaussian(t *testing.T) {
	f := freeze(t, 6, 3)
	p, err := newPredictor(&f.parameters, f.dimensions)
	must(t, err)
	b, g := f.blocks[0], newGate(f.factors, len(p.experts))
	weights := p.weigh(g, b.x)
	d := mat.NewDense(f.factors, f.features, f.loadings).T()
	for lane := range b.live {
		x, logWeights := column(b.x, lane), make([]float64, len(p.experts))
		for c, cluster := range f.joint.clusters {
			// x | c ~ N(D mu, D Sigma D' + Gamma^-1), and E[s | x] is its regression.
			var sigma, covariance, precision, gain mat.Dense
			must(t, sigma.Inverse(cluster.precision))
			covariance.Product(d, &sigma, d.T())
			for i, gamma := range f.noise {
				covariance.Set(i, i, covariance.At(i, i)+1/gamma)
			}
			must(t, precision.Inverse(&covariance))
			var mean, code mat.VecDense
			mean.MulVec(d, mat.NewVecDense(f.factors, cluster.mean))
			logWeights[c] = cluster.logWeight + logVectorNormal(x, mean.RawVector().Data, 1, &precision)
			gain.Product(&sigma, d.T(), &precision)
			mean.SubVec(mat.NewVecDense(f.features, x), &mean)
			code.MulVec(&gain, &mean)
			floats.Add(code.RawVector().Data, cluster.mean)
			lanes.Mul(f.w.outputs, p.experts[c].outputs, g.u)
			for l, eta := range cluster.eta {
				near(t, "output", f.w.outputs[l][lane], eta[0]+floats.Dot(eta[1:], code.RawVector().Data), tolerance)
			}
		}
		for c, logWeight := range logWeights {
			near(t, "p(c | x)", weights[c][lane], math.Exp(logWeight-floats.LogSumExp(logWeights)), tolerance)
		}
	}
}
