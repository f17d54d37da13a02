package energy

import (
	"context"
	"errors"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/dpmmspfa"
	"github.com/joulemap/joulemap/ml/forest"
)

// algorithm is a way to choose a level.
type algorithm struct {
	name string
	// dpmmspfa is that model's part of the vote. The forest has the rest.
	dpmmspfa float64
}

var (
	forestAlone   = algorithm{string(v1alpha1.AlgorithmForest), 0}
	dpmmspfaAlone = algorithm{string(v1alpha1.AlgorithmDPMMSPFA), 1}
	blend         = algorithm{v1alpha1.AlgorithmBlend, 1.0 / 3}
)

const (
	// wattsTreesPart of the forest's vote goes to the trees that predict watts, where there are any.
	wattsTreesPart = 2.0 / 3
	// sharpness turns dpMMSPFA's scores, near ±1, into shares of a vote by softmax.
	sharpness = 2
)

// learner is what one group has learnt. It has a Forest, a DPMMSPFA or both,
// and Watts unless it learnt classes.
type learner struct {
	Forest   *forest.Classifier `json:"forest,omitempty"`
	DPMMSPFA *dpmmspfa.Model    `json:"dpmmspfa,omitempty"`
	Watts    *wattsModel        `json:"watts,omitempty"`
}

func (l learner) algorithm() algorithm {
	switch {
	case l.DPMMSPFA == nil:
		return forestAlone
	case l.Forest == nil:
		return dpmmspfaAlone
	}
	return blend
}

func (l learner) validate(features, levels int) error {
	if l.Forest == nil && l.DPMMSPFA == nil ||
		l.Forest != nil && (l.Forest.Features() != features || l.Forest.Classes() != levels) ||
		l.DPMMSPFA != nil && (l.DPMMSPFA.Features() != features || l.DPMMSPFA.Classes() > levels) {
		return errors.New("the classifier does not match the features and levels")
	}
	if l.Watts != nil {
		return l.Watts.validate(features)
	}
	return nil
}

// votes are what a learner's parts make of some rows.
type votes struct {
	// forest and dpmmspfa hold each row's share for each level, or zeros if that part is absent.
	forest, dpmmspfa *mat.Dense
	// watts are nil for classes.
	watts      []float64
	thresholds []float64
}

// verdict is one algorithm's answer for one row.
type verdict struct {
	// level counts from 0, and support is its share of the vote.
	level   int
	support float64
	// watts lie within the level. They are 0 for classes.
	watts float64
}

// poll asks every part about rows of the group.
func (l learner) poll(ctx context.Context, batch table.Batch, g *group, levels int) (*votes, error) {
	rows := len(batch[0])
	v := &votes{forest: mat.NewDense(rows, levels, nil), dpmmspfa: mat.NewDense(rows, levels, nil), thresholds: g.Thresholds}
	if l.Forest != nil {
		verdicts, err := l.Forest.Predict(ctx, columns(batch))
		if err != nil {
			return nil, err
		}
		for row := range verdicts {
			v.forest.SetRow(row, verdicts[row].Probabilities)
		}
	}
	if l.DPMMSPFA != nil {
		scores := l.DPMMSPFA.Scores(dense(batch))
		for row := range rows {
			softmax(v.dpmmspfa.RawRowView(row), scores.RawRowView(row))
		}
	}
	if l.Watts == nil {
		return v, nil
	}
	v.watts = make([]float64, rows)
	return v, l.Watts.poll(ctx, batch, func(row int, ballot forest.Ballot) {
		v.watts[row] = ballot.Midmean()
		shares := v.forest.RawRowView(row)
		for level := range shares {
			shares[level] += wattsTreesPart * (ballot.Share(bounds(g.Thresholds, level)) - shares[level])
		}
	})
}

func (v *votes) verdict(a algorithm, row int) verdict {
	var best verdict
	for level, share := range v.forest.RawRowView(row) {
		if support := (1-a.dpmmspfa)*share + a.dpmmspfa*v.dpmmspfa.At(row, level); support > best.support {
			best = verdict{level: level, support: support}
		}
	}
	if v.watts != nil {
		best.watts = within(v.thresholds, best.level, v.watts[row])
	}
	return best
}

func softmax(shares, scores []float64) {
	top := floats.Max(scores)
	for i, score := range scores {
		shares[i] = math.Exp(sharpness * (score - top))
	}
	floats.Scale(1/floats.Sum(shares), shares)
}

func columns(batch table.Batch) []forest.Column {
	x := make([]forest.Column, len(batch))
	for j, values := range batch {
		x[j].Values = values
	}
	return x
}

func dense(batch table.Batch) *mat.Dense {
	x := mat.NewDense(len(batch[0]), len(batch), nil)
	for j, values := range batch {
		x.SetCol(j, values)
	}
	return x
}
