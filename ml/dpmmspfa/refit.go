package dpmmspfa

import (
	"github.com/joulemap/joulemap/ml/internal/lanes"
	"github.com/joulemap/joulemap/ml/parallel"
)

// The refit maximises the posterior of eta by expectation maximisation.
const (
	refitVariance  = 10
	refitRounds    = 10
	refitSmoothing = 0.05 // Rounds the hinge's corner, at which the rounds would crawl.
)

// lesson is a batch of label-free codes with their labels.
type lesson struct {
	live     int
	t, signs []lanes.Vec
}

// refit replaces the machines of a kept sample. The chain's codes and clusters
// have seen the labels, so machines fitted to them are too sure of themselves.
func (s *sampler) refit(kept *parameters) error {
	blind, err := newPredictor(kept, s.dimensions)
	if err != nil {
		return err
	}
	lessons := s.lessons(&blind)
	parallel.For(len(s.scratch), len(lessons), func(worker, c int) {
		s.learn(kept.components[c].machines, lessons[c], s.scratch[worker])
	})
	return nil
}

// lessons draws each row's cluster from p(c | x) and gives it the code E[s | x, c].
func (s *sampler) lessons(blind *predictor) [][]*lesson {
	lessons := make([][]*lesson, len(blind.experts))
	g := newGate(s.factors, len(blind.experts))
	for _, class := range s.classes {
		for _, b := range class.blocks {
			weights := blind.weigh(g, b.x)
			for lane := range b.live {
				c := s.rng.category(weights, lane)
				if n := len(lessons[c]); n == 0 || lessons[c][n-1].live == lanes.Width {
					lessons[c] = append(lessons[c], &lesson{t: make([]lanes.Vec, 1+s.factors), signs: make([]lanes.Vec, s.machines)})
				}
				last := lessons[c][len(lessons[c])-1]
				copyLane(last.t, last.live, g.u, lane)
				copyLane(last.signs, last.live, class.signs, lane)
				last.live++
			}
		}
	}
	for c, e := range blind.experts {
		for _, batch := range lessons[c] {
			copy(g.u, batch.t)
			lanes.Mul(batch.t, e.code, g.u)
		}
	}
	return lessons
}

// learn fits one cluster's machines with C0 = 1, from eta = 0.
func (s *sampler) learn(machines []float64, lessons []*lesson, w *scratch) {
	sums := newClusterSums(s.dimensions)
	clear(machines)
	for range refitRounds {
		sums.reset()
		for _, batch := range lessons {
			lanes.Mul(w.outputs, machines, batch.t)
			for l := range batch.signs {
				r := w.outputs[l][:batch.live]
				slacks(r, 1, &batch.signs[l], refitSmoothing)
				for lane := range r {
					r[lane] = 1 / r[lane]
				}
				w.hinges.set(l, 1, &batch.signs[l], r)
			}
			sums.add(batch.t, w.hinges, w)
		}
		sums.solve(machines, refitVariance, w, nil)
	}
}
