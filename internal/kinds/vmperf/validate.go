package vmperf

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/forest"
)

const (
	// A few trees on some of the rows are enough to rank transforms.
	trialTrees = 8
	trialRows  = 20_000
	// validationTrees err a little more than a whole forest, at a quarter of the cost.
	validationTrees = 24
	// shuffledCells bounds the work of scoring importances.
	shuffledCells  = 1 << 25
	maxImportances = 20
	scoreDigits    = 4
)

// score is what trees that did not learn from some rows say of them.
type score struct {
	rows      []int
	estimates []forest.Estimate
}

// errors returns the mean absolute error, relative and in the target's unit.
// The first leaves out rows whose target is 0, and is nil if all are.
func (s score) errors(t transform, all sample) (relative, absolute *float64) {
	var shares, sum, counted float64
	for i, row := range s.rows {
		miss := math.Abs(t.invert(s.estimates[i].Value, all.x, row) - all.y[row])
		sum += miss
		if all.y[row] != 0 {
			shares, counted = shares+min(miss/math.Abs(all.y[row]), math.MaxFloat32), counted+1
		}
	}
	if counted > 0 {
		relative = new(kinds.Round(shares/counted, scoreDigits))
	}
	return relative, new(kinds.Round(sum/float64(len(s.rows)), scoreDigits))
}

// validation is a forest for each fold, and their score on the rows held out.
type validation struct {
	score
	folds   []table.Split
	forests []*forest.Regressor
}

func (f *fitter) validate(ctx context.Context, t transform, folds []table.Split, trees int, phase string) (*validation, error) {
	v, rng, options := &validation{folds: folds}, kinds.Rand(f.resource, trialStream), f.options(trees)
	for i, fold := range folds {
		options.Progress = func(done, total int) { f.progress(phase, i*total+done, len(folds)*total) }
		train := f.sample.only(fold.Train)
		regressor, _, err := forest.FitRegressor(ctx, t.inputs(train.x), t.targets(train), options, rng)
		if err != nil {
			return nil, err
		}
		estimates, err := t.estimate(ctx, regressor, f.sample.only(fold.Test).x)
		if err != nil {
			return nil, err
		}
		v.rows, v.estimates, v.forests = append(v.rows, fold.Test...), append(v.estimates, estimates...), append(v.forests, regressor)
	}
	return v, nil
}

// choose returns the first of the transforms with the least relative error.
func (f *fitter) choose(ctx context.Context, transforms []transform, folds []table.Split) (transform, error) {
	if len(transforms) == 1 {
		return transforms[0], nil
	}
	folds = slices.Clone(folds)
	for i, fold := range folds {
		folds[i] = table.Split{Train: thin(fold.Train, trialRows), Test: thin(fold.Test, trialRows)}
	}
	best, least := transforms[0], math.Inf(1)
	for _, t := range transforms {
		v, err := f.validate(ctx, t, folds, trialTrees, "trying transforms")
		if err != nil {
			return best, err
		}
		mape, _ := v.errors(t, f.sample) // there is a choice only if every target is positive
		f.findings.TransformsTried = append(f.findings.TransformsTried, v1alpha1.TransformScore{TargetTransform: f.name(t), MAPE: *mape})
		if *mape < least {
			best, least = t, *mape
		}
	}
	return best, nil
}

// describe records the held-out scores and the importances.
func (f *fitter) describe(ctx context.Context, v *validation) error {
	t, rng := f.body.Transform, kinds.Rand(f.resource, shuffleStream)
	f.findings.MAPE, f.findings.MAE = v.errors(t, f.sample)
	f.findings.HeldOutRows = int64(len(v.rows))

	features := len(f.Features)
	most := min(enoughRows, max(minGroups, shuffledCells/(features*features*len(v.folds))))
	rises := make([]float64, features)
	for i, fold := range v.folds {
		held := f.sample.only(thin(fold.Test, most))
		// Shuffling a size column also changes the ratios and the scale, so the loss spans the transform.
		more, err := forest.Importances(held.x, func(x []forest.Column) (float64, error) {
			estimates, err := v.forests[i].Predict(ctx, t.inputs(x))
			loss := 0.0
			for row, target := range t.targets(sample{x, held.y})[:len(estimates)] {
				loss += math.Abs(estimates[row].Value - target)
			}
			return loss, err
		}, rng)
		if err != nil {
			return err
		}
		for j, rise := range more {
			rises[j] += rise
		}
	}
	f.findings.Importances = shares(f.Features, rises)
	return nil
}

// shares returns the greatest rises, each as its share of all.
func shares(features []*table.Column, rises []float64) []v1alpha1.FeatureImportance {
	var importances []v1alpha1.FeatureImportance
	total := 0.0
	for i, rise := range rises {
		importances = append(importances, v1alpha1.FeatureImportance{Feature: table.Shorten(features[i].Name), Importance: max(0, rise)})
		total += max(0, rise)
	}
	slices.SortStableFunc(importances, func(a, b v1alpha1.FeatureImportance) int { return cmp.Compare(b.Importance, a.Importance) })
	for i := range importances {
		importances[i].Importance = math.Round(1e4*importances[i].Importance/cmp.Or(total, 1)) / 1e4
	}
	return importances[:min(len(importances), maxImportances)]
}
