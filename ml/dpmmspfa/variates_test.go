package dpmmspfa

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/joulemap/joulemap/ml/internal/lanes"
)

// checkDistribution is a Kolmogorov-Smirnov test at a level of one in a thousand.
func checkDistribution(t *testing.T, draw func() float64, cdf func(float64) float64) {
	t.Helper()
	const n = 40_000
	values := make([]float64, n)
	for i := range values {
		values[i] = cdf(draw())
	}
	slices.Sort(values)
	var distance float64
	for i, value := range values {
		distance = max(distance, math.Abs(value-(float64(i)+0.5)/n))
	}
	near(t, "largest gap to the distribution function", distance, 0, 1.95/math.Sqrt(n))
}

// inBatches returns the draws of fill one at a time.
func inBatches(fill func([]float64)) func() float64 {
	var left []float64
	return func() float64 {
		if len(left) == 0 {
			left = make([]float64, lanes.Width)
			fill(left)
		}
		value := left[0]
		left = left[1:]
		return value
	}
}

func inverseGaussian(gap float64) func() float64 {
	rng := fork(seeded(1))
	return inBatches(func(gaps []float64) {
		floats.AddConst(gap, gaps)
		rng.inverseGaussians(gaps)
	})
}

// Narrow bins out to the far tail show a fault in any layer of the ziggurat.
func TestNormalDraws(t *testing.T) {
	const draws, bins, reach = 10_000_000, 180, 4.5
	draw, counts := inBatches(fork(seeded(1)).normals), make([]float64, bins)
	for range draws {
		counts[int(max(0, min(bins-1, (draw()/reach+1)*bins/2)))]++
	}
	expected, below := make([]float64, bins), 0.0
	for i := range bins - 1 {
		upTo := draws * distuv.UnitNormal.CDF(reach*(2*float64(i+1)/bins-1))
		expected[i], below = upTo-below, upTo
	}
	expected[bins-1] = draws - below
	near(t, "chi-square", stat.ChiSquare(counts, expected), bins-1, 3.5*math.Sqrt(2*bins))
}

func TestGammaDraws(t *testing.T) {
	for _, shape := range []float64{0.05, 0.51, 1, 1.5, 8001} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			rng := fork(seeded(1))
			checkDistribution(t, inBatches(func(dst []float64) { rng.gammas(dst, shape) }), distuv.Gamma{Alpha: shape, Beta: 1}.CDF)
		})
	}
}

func TestInverseGaussianDraws(t *testing.T) {
	// At a mean of 1e8 the textbook formula gives zero or less in many draws.
	for _, gap := range []float64{1e-8, 0.1, 1, 30} {
		t.Run(fmt.Sprint(gap), func(t *testing.T) {
			checkDistribution(t, inverseGaussian(gap), func(r float64) float64 {
				root := math.Sqrt(r)
				return distuv.UnitNormal.CDF((r*gap-1)/root) + math.Exp(2*gap)*distuv.UnitNormal.CDF(-(r*gap+1)/root)
			})
		})
	}
}

func TestLambdaMatchesItsJointDensity(t *testing.T) {
	for _, scaled := range []float64{-2, 0.4} { // C0 zeta
		const step, draws = 1e-3, 100_000
		var mass, moment, sum float64
		for lambda := step / 2; lambda < 60; lambda += step {
			density := math.Exp(logNormal(lambda+scaled, 1/lambda)) / math.Sqrt(2*math.Pi)
			mass, moment = mass+density*step, moment+lambda*density*step
		}
		draw := inverseGaussian(math.Abs(scaled))
		for range draws {
			sum += 1 / draw()
		}
		near(t, "mass", mass, math.Exp(-2*max(0, scaled)), 1e-4)
		near(t, "mean", sum/draws, moment/mass, 0.03)
	}
}

func TestCategoryDraws(t *testing.T) {
	weights := []lanes.Vec{{0}, {0.25}, {0.75}, {0}}
	rng, shares := fork(seeded(1)), make([]float64, len(weights))
	const draws = 40_000
	for range draws {
		shares[rng.category(weights, 0)] += 1.0 / draws
	}
	for c, want := range []float64{0, 0.25, 0.75, 0} {
		near(t, "share", shares[c], want, want/30)
	}
}

func TestNormalWishartDraws(t *testing.T) {
	// The moments of the rows (1, 2, 0), (3, -1, 1) and (2, 4, -2).
	moments := []float64{3, 6, 14, 5, 7, 21, -1, -1, -9, 5}
	d, rng := newNormalWishart(moments, 3), fork(seeded(1))
	direction := mat.NewVecDense(3, []float64{1, -2, 0.5})
	draw := func() denseCluster {
		c := component{whiten: make([]float64, 12)}
		must(t, newNormalWishart(moments, 3).draw(c.whiten, rng))
		return denseComponent(c, 3)
	}
	t.Run("precision", func(t *testing.T) {
		v := d.scatter.Data
		var scale mat.Dense
		must(t, scale.Inverse(mat.NewDense(3, 3, []float64{v[0], v[3], v[6], v[3], v[4], v[7], v[6], v[7], v[8]})))
		checkDistribution(t, func() float64 {
			return mat.Inner(direction, draw().precision, direction) / mat.Inner(direction, &scale, direction)
		}, distuv.ChiSquared{K: d.degrees}.CDF)
	})
	t.Run("mean", func(t *testing.T) {
		checkDistribution(t, func() float64 {
			c := draw()
			return 2 * (logVectorNormal(d.mean, d.mean, d.strength, c.precision) - logVectorNormal(c.mean, d.mean, d.strength, c.precision))
		}, distuv.ChiSquared{K: 3}.CDF)
	})
}

func TestSticks(t *testing.T) {
	rng, components := fork(seeded(1)), make([]component, 4)
	t.Run("a stick is Beta", func(t *testing.T) {
		checkDistribution(t, func() float64 {
			drawSticks(components, []float64{5, 2, 0, 3}, 0.7, rng)
			return math.Exp(components[1].logWeight) / -math.Expm1(components[0].logWeight)
		}, distuv.Beta{Alpha: 3, Beta: 3.7}.CDF)
	})
	t.Run("without rows the concentration keeps its prior", func(t *testing.T) {
		checkDistribution(t, func() float64 { return drawSticks(components, make([]float64, 4), rng.gamma(1), rng) }, distuv.Exponential{Rate: 1}.CDF)
	})
	t.Run("a stick that rounds to one leaves finite weights", func(t *testing.T) {
		for range 1000 {
			concentration := drawSticks(components, []float64{500, 0, 0, 0}, 0.001, rng)
			if last := components[3].logWeight; !(concentration > 0) || !bounded([]float64{last}) {
				t.Fatalf("concentration %v, last log weight %v", concentration, last)
			}
		}
	})
}
