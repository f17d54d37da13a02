package lanes

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func randomVecs(n int, rng *rand.Rand) []Vec {
	vecs := make([]Vec, n)
	for i := range vecs {
		for lane := range vecs[i] {
			vecs[i][lane] = rng.NormFloat64()
		}
	}
	return vecs
}

func flatten(vecs []Vec) []float64 {
	var values []float64
	for i := range vecs {
		values = append(values, vecs[i][:]...)
	}
	return values
}

func TestKernelsMatchTheirPortableForms(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		m, n := rapid.IntRange(0, 5).Draw(t, "m"), rapid.IntRange(0, 6).Draw(t, "n")
		a, b, c, by := randomVecs(m, rng), randomVecs(n, rng), randomVecs(n, rng), &randomVecs(1, rng)[0]
		matrix := flatten(randomVecs(1, rng))
		// Each output is longer than needed, to show a write past its end.
		compare := func(name string, kernel, portable func([]Vec)) {
			got := randomVecs(7, rng)
			want := slices.Clone(got)
			kernel(got)
			portable(want)
			if !floats.EqualApprox(flatten(got), flatten(want), 1e-12) {
				t.Fatalf("%s differs", name)
			}
		}
		compare("Mul", func(d []Vec) { Mul(d[:m], matrix, b) }, func(d []Vec) { mulPortable(d[:m], matrix, b, false) })
		compare("MulAdd", func(d []Vec) { MulAdd(d[:m], matrix, b) }, func(d []Vec) { mulPortable(d[:m], matrix, b, true) })
		compare("Scale", func(d []Vec) { Scale(d, b, by) }, func(d []Vec) { scalePortable(d, b, by) })
		compare("Eliminate", func(d []Vec) { Eliminate(&d[0], b, c, by) }, func(d []Vec) { eliminatePortable(&d[0], b, c, by) })
		compare("AddDots", func(d []Vec) { AddDots(d[0][:], a, b) }, func(d []Vec) { addDotsPortable(d[0][:], a, b) })
		compare("subScaled", func(d []Vec) { subScaled(d[:n], b, by) }, func(d []Vec) { subScaledPortable(d, b, by) })
		compare("Max", func(d []Vec) { Max(d, b, by) }, func(d []Vec) { maximumPortable(d, b, by) })
		compare("expBelow", func(d []Vec) { expBelow(d[:m], by) }, func(d []Vec) { expBelowPortable(d[:m], by) })
		compare("invSqrt", func(d []Vec) { Outer(d, d[:1]); invSqrt(&d[0]) }, func(d []Vec) { Outer(d, d[:1]); invSqrtPortable(&d[0]) })
	})
}

func TestSolveMatchesGonum(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{1, 2, 11} {
		g, term := NewGaussian(n), make([]Vec, Triangle(n))
		for range 2 * n {
			Outer(term, randomVecs(n, rng))
			for i := range term {
				floats.Add(g.Precision[i][:], term[i][:])
			}
		}
		g.Shift = randomVecs(n, rng)
		precision, shift, noise := slices.Clone(g.Precision), slices.Clone(g.Shift), randomVecs(n, rng)
		got := slices.Clone(noise)
		g.Solve(got)
		for lane := range Width {
			vector := func(vecs []Vec) *mat.VecDense {
				v := mat.NewVecDense(n, nil)
				for i := range vecs {
					v.SetVec(i, vecs[i][lane])
				}
				return v
			}
			q := mat.NewSymDense(n, nil)
			for i := range n {
				for j := range i + 1 {
					q.SetSym(i, j, precision[Triangle(i)+j][lane])
				}
			}
			var cholesky mat.Cholesky
			var mean, deviation mat.VecDense
			if !cholesky.Factorize(q) || cholesky.SolveVecTo(&mean, vector(shift)) != nil || deviation.SolveVec(cholesky.RawU(), vector(noise)) != nil {
				t.Fatal("the precision is singular")
			}
			if mean.AddVec(&mean, &deviation); !mat.EqualApprox(&mean, vector(got), 1e-10) {
				t.Errorf("order %d, lane %d: got %v, want %v", n, lane, vector(got).RawVector().Data, mean.RawVector().Data)
			}
		}
	}
}

func TestSoftmaxTakesExtremeLogWeights(t *testing.T) {
	v := []Vec{Fill(-1e9), Fill(-1e6), Fill(math.Inf(-1)), Fill(0)}
	for lane := range Width {
		v[3][lane] = -1e6 + 1.5*float64(lane)
	}
	Softmax(v)
	for lane := range Width {
		want := 1 / (1 + math.Exp(1.5*float64(lane)))
		if math.Abs(v[1][lane]/want-1) > 1e-13 || math.Abs(v[3][lane]+want-1) > 1e-13 || v[0][lane]+v[2][lane] > 1e-20 {
			t.Errorf("lane %d: got %v, want 0, %v, 0 and the rest", lane, []float64{v[0][lane], v[1][lane], v[2][lane], v[3][lane]}, want)
		}
	}
}
