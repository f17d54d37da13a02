package vmperf

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/forest"
)

// defaultFraction is held out to choose a transform when no scores are asked for.
const defaultFraction = 0.25

// Random streams.
const (
	foldStream = iota
	trialStream
	finalStream
	shuffleStream
)

// fitter fits one dataset.
type fitter struct {
	*dataset
	resource resource
	sample   sample
	progress func(phase string, done, total int)
	body     body
	findings v1alpha1.PerformanceFindings
}

func (r resource) Fit(ctx context.Context, env kinds.Env) (*kinds.Fitted, error) {
	f := fitter{resource: r, progress: env.Progress}
	var measured v1alpha1.PerformanceFindings
	var err error
	if len(env.Parts) > 0 {
		if f.body.Collected, measured.Benchmark, err = r.assemble(env.Parts); err != nil {
			return nil, err
		}
		env.Inputs = []table.Input{table.InMemory("the collected table", f.body.Collected)}
	}
	if f.dataset, err = r.read(ctx, env.Inputs); err != nil {
		return nil, err
	}
	began := time.Now()
	f.sample = f.all()
	held, err := f.learn(ctx)
	if err != nil {
		return nil, err
	}
	took := time.Since(began)

	if held != nil {
		if err := f.describe(ctx, held); err != nil {
			return nil, err
		}
	}
	f.body.Features, f.body.Examples = table.Fields(f.Features), examplesOf(f.Table)
	f.body.Signed = slices.Min(f.sample.y) < 0
	for _, column := range f.Features {
		f.body.Ranges = append(f.body.Ranges, table.Range(column.Values))
	}
	f.findings.Target, f.findings.TargetTransform = table.Shorten(f.target.Name), f.name(f.body.Transform)
	f.findings.TableReport = f.Report(f.Selection)
	file, err := model.New(kindName, f.Rows(), f.findings, f.body)
	return &kinds.Fitted{File: file, Took: took, Measured: run.JSON(measured)}, err
}

// learn chooses the transform, fits the forest and sizes its intervals. It
// returns the validation behind those, or nil if the spec asks for none.
func (f *fitter) learn(ctx context.Context) (held *validation, err error) {
	transforms, err := f.transforms()
	if err != nil {
		return nil, err
	}
	t, fraction := transforms[0], ptr.Deref(f.resource.Spec.Validation.Fraction, defaultFraction)
	if fraction > 0 || len(transforms) > 1 {
		folds, by, err := f.folds(cmp.Or(fraction, defaultFraction), kinds.Rand(f.resource, foldStream))
		if err != nil {
			return nil, err
		}
		f.findings.ValidatedBy = by
		if t, err = f.choose(ctx, transforms, folds); err != nil {
			return nil, err
		}
		if fraction > 0 {
			if held, err = f.validate(ctx, t, folds, validationTrees, "validating"); err != nil {
				return nil, err
			}
		}
	}

	options, targets := f.options(int(f.resource.Spec.Forest.Trees)), t.targets(f.sample)
	options.Progress = func(done, total int) { f.progress("training", done, total) }
	regressor, unseen, err := forest.FitRegressor(ctx, t.inputs(f.sample.x), targets, options, kinds.Rand(f.resource, finalStream))
	if err != nil {
		return nil, err
	}
	f.body.Transform, f.body.Forest = t, regressor
	scored := score{rows: unseen.Rows, estimates: unseen.Predictions}
	f.findings.OutOfBagMAPE, _ = scored.errors(t, f.sample)
	if held != nil {
		scored = held.score
	}
	if len(scored.rows) == 0 {
		return nil, fmt.Errorf("spec.forest.trees: every tree drew all %d rows of %s, so none is left to size the intervals", f.Rows(), f.Name)
	}
	f.body.Calibration, err = forest.Calibrate(scored.estimates, table.Gather(targets, scored.rows), coverage)
	return held, err
}

// transforms returns those that the spec and the target allow.
func (f *fitter) transforms() ([]transform, error) {
	wanted := f.resource.Spec.Forest.Transform
	if wanted == v1alpha1.TransformNone {
		return []transform{{}}, nil
	}
	row := slices.IndexFunc(f.sample.y, func(value float64) bool { return value <= 0 })
	switch {
	case row < 0 && wanted == v1alpha1.TransformLog:
		return []transform{{Log: true}}, nil
	case row < 0:
		return candidates(f.sample), nil
	}
	problem := fmt.Sprintf("%s has %v for %q, which has no logarithm", f.Position(row), f.sample.y[row], table.Shorten(f.target.Name))
	if wanted == v1alpha1.TransformLog {
		return nil, fmt.Errorf("spec.forest.transform: %s", problem)
	}
	f.Warn("only the raw target was tried: %s", problem)
	return []transform{{}}, nil
}

// options returns the spec's parameters, for a forest of at most so many trees.
func (f *fitter) options(trees int) forest.Options {
	spec := f.resource.Spec.Forest
	trees = min(trees, int(spec.Trees))
	reserve := (trees + 2) / 3
	if spec.Transform == v1alpha1.TransformNone {
		reserve = 0
	}
	return forest.Options{
		Trees:            trees,
		ReserveTrees:     reserve,
		MaxBytes:         int(spec.MaxMiB) << 20,
		SampleFraction:   spec.SampleFraction,
		MaxDepth:         int(spec.MaxDepth),
		MinSamplesSplit:  int(spec.MinSamplesSplit),
		FeaturesPerSplit: int(spec.FeaturesPerSplit),
		SplitPoints:      int(spec.SplitPoints),
		MinVariance:      spec.MinVariance,
	}
}

func (f *fitter) name(t transform) v1alpha1.TargetTransform {
	switch {
	case t.Size != nil:
		return v1alpha1.TargetTransform{Transform: v1alpha1.TransformLog, SizeColumn: table.Shorten(f.Features[t.Size.Feature].Name)}
	case t.Log:
		return v1alpha1.TargetTransform{Transform: v1alpha1.TransformLog}
	}
	return v1alpha1.TargetTransform{Transform: v1alpha1.TransformNone}
}
