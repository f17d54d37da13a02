package vmperf

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/forest"
)

const (
	// maxSizes is how many size columns get a trial.
	maxSizes = 3
	// maxCompanions bounds the ratios that a size column adds to the features.
	maxCompanions = 4
	// A size column has a positive value in at least this share of the rows.
	minSizeShare = 0.9
	// surveyRows are enough to tell which columns grow together.
	surveyRows = 10_000
)

// A transform says what the trees learn, and from what.
type transform struct {
	// Log has them learn the target's logarithm.
	Log bool `json:"log,omitempty"`
	// Size, with Log, has them learn it per unit of a feature. Trees cannot
	// extrapolate or multiply; this way they need not.
	Size *size `json:"size,omitempty"`
}

// A size is a feature that the target grows in proportion to.
type size struct {
	ratio
	// Companions are features that grow with it, the most faithful first. The
	// trees get each per unit of size too, such as cores per vCPU.
	Companions []ratio `json:"companions,omitempty"`
}

// A ratio describes the logarithm of a feature: per unit of size for a companion, and as it is for the size.
type ratio struct {
	Feature   int     `json:"feature"`
	Mean      float64 `json:"mean"`
	Deviation float64 `json:"deviation"`
}

// logarithm is NaN, a gap, where there is none.
func logarithm(value float64) float64 {
	if value > 0 {
		return math.Log(value)
	}
	return math.NaN()
}

// at returns the logarithm of a row's size. Where the row has none, it is
// guessed from a companion or else the mean, with that standard deviation.
func (s *size) at(x []forest.Column, row int) (logSize, deviation float64) {
	if s == nil {
		return 0, 0
	}
	if value := x[s.Feature].Values[row]; value > 0 {
		return math.Log(value), 0
	}
	for _, c := range s.Companions {
		if value := x[c.Feature].Values[row]; value > 0 {
			return math.Log(value) - c.Mean, c.Deviation
		}
	}
	return s.Mean, s.Deviation
}

// inputs returns the columns that the trees split on.
func (t transform) inputs(x []forest.Column) []forest.Column {
	if t.Size == nil {
		return x
	}
	inputs, sizes := slices.Clone(x), x[t.Size.Feature].Values
	for _, c := range t.Size.Companions {
		values := make([]float64, len(sizes))
		for row, value := range x[c.Feature].Values {
			values[row] = logarithm(value) - logarithm(sizes[row])
		}
		inputs = append(inputs, forest.Column{Values: values})
	}
	return inputs
}

// targets returns what the trees learn.
func (t transform) targets(s sample) []float64 {
	if !t.Log {
		return s.y
	}
	targets := make([]float64, len(s.y))
	for row, value := range s.y {
		logSize, _ := t.Size.at(s.x, row)
		targets[row] = math.Log(value) - logSize
	}
	return targets
}

// estimate asks the trees. On logarithms, where the aim is a small relative
// error, a few trees that stray onto unlike machines must not drag the answer.
func (t transform) estimate(ctx context.Context, regressor *forest.Regressor, x []forest.Column) ([]forest.Estimate, error) {
	if !t.Log {
		return regressor.Predict(ctx, x)
	}
	ballots, err := regressor.Ballots(ctx, t.inputs(x))
	estimates := make([]forest.Estimate, len(ballots))
	for row, ballot := range ballots {
		estimates[row] = ballot.Estimate
		estimates[row].Value = ballot.Midmean()
	}
	return estimates, err
}

// invert returns a row's target from what the trees say of it.
func (t transform) invert(learnt float64, x []forest.Column, row int) float64 {
	if !t.Log {
		return learnt
	}
	logSize, _ := t.Size.at(x, row)
	return min(math.Exp(learnt+logSize), math.MaxFloat32)
}

// candidates returns the transforms worth a trial on a positive target. A
// size column is one that the target varies less per unit of than by itself.
func candidates(s sample) []transform {
	s = s.only(thin(table.Sequence(len(s.y)), surveyRows))
	logs := make([][]float64, len(s.x))
	for i, column := range s.x {
		if column.Categories == 0 {
			logs[i] = logarithms(column.Values)
		}
	}
	target, unit := logarithms(s.y), make([]float64, len(s.y))
	alone, _ := ratioOf(target, unit)
	var sizes []ratio
	for i, values := range logs {
		if per, share := ratioOf(values, target); share >= minSizeShare && per.Deviation < alone.Deviation {
			per.Feature = i
			sizes = append(sizes, per)
		}
	}
	transforms := []transform{{}, {Log: true}}
	for _, per := range steadiest(sizes, maxSizes) {
		own, _ := ratioOf(logs[per.Feature], unit)
		own.Feature = per.Feature
		transforms = append(transforms, transform{Log: true, Size: &size{own, companions(logs, own)}})
	}
	return transforms
}

// companions returns the features that say more of a row's size than the mean does.
func companions(logs [][]float64, own ratio) []ratio {
	var found []ratio
	for i, values := range logs {
		if per, share := ratioOf(values, logs[own.Feature]); i != own.Feature && share > 0.5 && per.Deviation < own.Deviation {
			per.Feature = i
			found = append(found, per)
		}
	}
	return steadiest(found, maxCompanions)
}

func steadiest(ratios []ratio, most int) []ratio {
	slices.SortStableFunc(ratios, func(a, b ratio) int { return cmp.Compare(a.Deviation, b.Deviation) })
	return ratios[:min(len(ratios), most)]
}

func logarithms(values []float64) []float64 {
	logs := make([]float64, len(values))
	for i, value := range values {
		logs[i] = logarithm(value)
	}
	return logs
}

// ratioOf describes the differences of two columns of logarithms, and gives the share of rows that have one.
func ratioOf(above, below []float64) (r ratio, share float64) {
	var count, sum, squares float64
	for row, value := range above {
		if difference := value - below[row]; !math.IsNaN(difference) {
			count, sum, squares = count+1, sum+difference, squares+difference*difference
		}
	}
	r.Mean = sum / max(1, count)
	r.Deviation = math.Sqrt(max(0, squares/max(1, count)-r.Mean*r.Mean))
	return r, count / float64(len(below))
}
