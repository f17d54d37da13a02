package dpmmspfa

import (
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/internal/lanes"
)

// Latent returns each row's expected code, E[s | x], and its likeliest cluster.
// They are those of the last posterior sample, since samples share neither
// their axes nor the numbers of their clusters.
//
// Both are nil where [Model.Scores] is, and for a model that had nothing to learn from.
func (m *Model) Latent(x *mat.Dense) (codes *mat.Dense, clusters []int) {
	if x == nil || x.IsEmpty() || x.RawMatrix().Cols != m.columns || len(m.predictors) == 0 {
		return nil, nil
	}
	rows, _ := x.Dims()
	codes, clusters = mat.NewDense(rows, m.factors, nil), make([]int, rows)
	p, z := &m.predictors[len(m.predictors)-1], standardise(x, m.scalings)
	s, code := m.newScorer(), make([]lanes.Vec, 1+m.factors)
	for first := 0; first < rows; first += lanes.Width {
		live := min(lanes.Width, rows-first)
		for lane := range live {
			for feature, value := range z.RawRowView(first + lane) {
				s.x[feature][lane] = value
			}
		}
		clear(code)
		weights := p.weigh(s.gate, s.x)
		for c, e := range p.experts {
			lanes.Scale(s.weighted, s.gate.u, &weights[c])
			lanes.MulAdd(code, e.code, s.weighted)
			for lane := range live {
				if weights[c][lane] > weights[clusters[first+lane]][lane] {
					clusters[first+lane] = c
				}
			}
		}
		for lane := range live {
			for k := range m.factors {
				codes.Set(first+lane, k, code[1+k][lane])
			}
		}
	}
	return codes, clusters
}
