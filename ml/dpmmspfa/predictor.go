package dpmmspfa

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/joulemap/joulemap/ml/internal/lanes"
)

var errIllConditioned = errors.New("a sample's parameters are ill-conditioned")

// predictor is one posterior sample with the code integrated out. With
// Q_c = D'Gamma D + Lambda_c = LL' and h_c = D'Gamma x + Lambda_c mu_c,
//
//	E[s | x, c] = L'^-1 L^-1 h_c
//	log p(c | x) = log pi_c + (logdet Lambda_c - logdet Q_c - mu_c'Lambda_c mu_c + |L^-1 h_c|^2)/2
//
// up to a constant. Its maps all act on u = [1; D'Gamma x].
type predictor struct {
	projection []float64 // D'Gamma
	experts    []expert
}

// expert is one cluster of a predictor.
type expert struct {
	logScale float64
	evidence []float64 // u to L^-1 h
	code     []float64 // u to [1; E[s | x, c]]
	outputs  []float64 // u to each machine's output for that code
}

// newPredictor fails unless its result scores every standardised row finitely.
func newPredictor(p *parameters, size dimensions) (predictor, error) {
	k, width := size.factors, size.factors+1
	out := predictor{projection: make([]float64, k*size.features)}
	shared := p.project(out.projection)
	matrix := func(data []float64) blas64.General {
		return blas64.General{Rows: len(data) / width, Cols: width, Stride: width, Data: data}
	}
	for c := range p.components {
		from := &p.components[c]
		e := expert{
			logScale: from.logScale(k) - columnDot(from.whiten, width, 0, 0)/2,
			evidence: make([]float64, k*width),
			code:     make([]float64, width*width),
			outputs:  make([]float64, size.machines*width),
		}
		q := blas64.Symmetric{N: k, Stride: k, Uplo: blas.Lower, Data: make([]float64, k*k)}
		for i := range k {
			for j := range i + 1 {
				q.Data[i*k+j] = shared[lanes.Triangle(i)+j] + columnDot(from.whiten, width, i+1, j+1)
			}
			e.evidence[i*width], e.evidence[i*width+i+1] = -columnDot(from.whiten, width, i+1, 0), 1
		}
		root, ok := lapack64.Potrf(q)
		if !ok {
			return predictor{}, errIllConditioned
		}
		for i := range k {
			e.logScale -= math.Log(root.Data[i*k+i])
		}
		blas64.Trsm(blas.Left, blas.NoTrans, 1, root, matrix(e.evidence))
		e.code[0] = 1
		copy(e.code[width:], e.evidence)
		blas64.Trsm(blas.Left, blas.Trans, 1, root, matrix(e.code[width:]))
		blas64.Gemm(blas.NoTrans, blas.NoTrans, 1, matrix(from.machines), matrix(e.code), 0, matrix(e.outputs))
		if !bounded(out.projection, []float64{e.logScale}, e.evidence, e.code, e.outputs) {
			return predictor{}, errIllConditioned
		}
		out.experts = append(out.experts, e)
	}
	return out, nil
}

// bounded reports whether no product of a few of the values can overflow.
func bounded(groups ...[]float64) bool {
	for _, values := range groups {
		for _, value := range values {
			if !(math.Abs(value) < 1e40) {
				return false
			}
		}
	}
	return true
}

// gate is the space in which a predictor weighs its experts.
type gate struct {
	u, evidence, weights []lanes.Vec
}

func newGate(factors, clusters int) gate {
	g := gate{make([]lanes.Vec, 1+factors), make([]lanes.Vec, factors), make([]lanes.Vec, clusters)}
	g.u[0] = ones
	return g
}

// weigh sets g.u and returns p(c | x).
func (p *predictor) weigh(g gate, x []lanes.Vec) []lanes.Vec {
	lanes.Mul(g.u[1:], p.projection, x)
	weights := g.weights[:len(p.experts)]
	for c, e := range p.experts {
		lanes.Mul(g.evidence, e.evidence, g.u)
		weights[c] = lanes.Fill(-2 * e.logScale)
		lanes.Eliminate(&weights[c], g.evidence, g.evidence, &minusHalves)
	}
	lanes.Softmax(weights)
	return weights
}
