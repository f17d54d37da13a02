package dpmmspfa

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/internal/lanes"
	"github.com/joulemap/joulemap/ml/parallel"
)

// Model is a fitted classifier. It is safe for concurrent use.
type Model struct {
	columns    int
	shares     []float64 // of the training rows, by class
	scalings   []scaling
	factors    int
	samples    []parameters // none if there was nothing to learn
	predictors []predictor  // one for each sample
}

// Features returns the number of columns that the model was fitted to.
func (m *Model) Features() int { return m.columns }

// Classes returns one more than the largest class in the training rows.
func (m *Model) Classes() int { return len(m.shares) }

// present returns the classes that had training rows.
func (m *Model) present() []int {
	var classes []int
	for class, share := range m.shares {
		if share > 0 {
			classes = append(classes, class)
		}
	}
	return classes
}

func (m *Model) dimensions() dimensions {
	return dimensions{len(m.scalings), m.factors, machinesFor(len(m.present()))}
}

// prepare derives the predictors from the samples.
func (m *Model) prepare() (err error) {
	size := m.dimensions()
	m.predictors = make([]predictor, len(m.samples))
	for i := range m.samples {
		if m.predictors[i], err = newPredictor(&m.samples[i], size); err != nil {
			return err
		}
	}
	return nil
}

// Predict returns each row's best class, and its margin: that class's score less
// the runner-up's, or zero if the model knows one class. Both are nil where
// [Model.Scores] is.
func (m *Model) Predict(x *mat.Dense) (classes []int, margins []float64) {
	scores := m.Scores(x)
	if scores == nil {
		return nil, nil
	}
	rows, _ := scores.Dims()
	classes, margins = make([]int, rows), make([]float64, rows)
	for i := range rows {
		best, second := math.Inf(-1), math.Inf(-1)
		for class, score := range scores.RawRowView(i) {
			second = max(second, min(best, score))
			if score > best {
				classes[i], best = class, score
			}
		}
		if !math.IsInf(second, -1) {
			margins[i] = best - second
		}
	}
	return classes, margins
}

// Scores returns a score for each row and class: the output of that class's
// machine, averaged over clusters by p(c | x) and over samples. A score near one
// is for the class and one near minus one against it; a class without training
// rows scores -Inf. A model with nothing to learn from scores each class's share
// of the training rows. A NaN feature is taken as typical.
//
// The result is nil if x has no rows or does not have [Model.Features] columns.
func (m *Model) Scores(x *mat.Dense) *mat.Dense {
	if x == nil || x.IsEmpty() || x.RawMatrix().Cols != m.columns {
		return nil
	}
	rows, _ := x.Dims()
	scores := mat.NewDense(rows, len(m.shares), nil)
	for class, share := range m.shares {
		if share == 0 {
			share = math.Inf(-1)
		}
		for i := range rows {
			scores.Set(i, class, share)
		}
	}
	if len(m.samples) == 0 {
		return scores
	}
	present, batches := m.present(), (rows+lanes.Width-1)/lanes.Width
	scorers := make([]*scorer, parallel.Workers(batches))
	for worker := range scorers {
		scorers[worker] = m.newScorer()
	}
	parallel.For(len(scorers), batches, func(worker, batch int) {
		first := batch * lanes.Width
		live := min(lanes.Width, rows-first)
		totals := scorers[worker].score(x, first, live)
		for lane := range live {
			row := scores.RawRowView(first + lane)
			for l := range totals {
				row[present[l]] = totals[l][lane] / float64(len(m.samples))
			}
			if len(totals) == 1 {
				row[present[1]] = -row[present[0]]
			}
		}
	})
	return scores
}

// scorer is one worker's space for scoring.
type scorer struct {
	model               *Model
	gate                gate
	x, weighted, totals []lanes.Vec
}

func (m *Model) newScorer() *scorer {
	size, clusters := m.dimensions(), 0
	for _, p := range m.predictors {
		clusters = max(clusters, len(p.experts))
	}
	return &scorer{
		model: m, gate: newGate(size.factors, clusters),
		x: make([]lanes.Vec, size.features), weighted: make([]lanes.Vec, 1+size.factors), totals: make([]lanes.Vec, size.machines),
	}
}

// score returns each machine's output for live rows of x, summed over samples.
func (s *scorer) score(x *mat.Dense, first, live int) []lanes.Vec {
	for lane := range live {
		row := x.RawRowView(first + lane)
		for p := range s.x {
			feature := &s.model.scalings[p]
			s.x[p][lane] = feature.apply(row[feature.column])
		}
	}
	clear(s.totals)
	for _, p := range s.model.predictors {
		weights := p.weigh(s.gate, s.x)
		for c, e := range p.experts {
			// The maps are linear, so weighting their input weights their output.
			lanes.Scale(s.weighted, s.gate.u, &weights[c])
			lanes.MulAdd(s.totals, e.outputs, s.weighted)
		}
	}
	return s.totals
}
