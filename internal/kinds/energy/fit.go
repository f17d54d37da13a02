package energy

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/novelty"
)

const (
	// defaultFraction is held out to choose and to calibrate when no scores are asked for.
	defaultFraction = 0.25
	// Without spec.maxRows the groups share sharedRows, and each may have ownRows.
	// Trees of a bounded size gain little from more.
	sharedRows, ownRows = 250_000, 10_000
)

// fitter fits one dataset.
type fitter struct {
	*dataset
	object     v1alpha1.Object
	spec       *v1alpha1.EnergyFit
	clock      *table.Column
	load       cpuLoad
	groupCount int
	progress   func(phase string, done, total int)
	body       body
}

// outcome is what fitting one group found out.
type outcome struct {
	*group
	rows, sampled int
	curve         *v1alpha1.PowerCurve
	// trials are those of all candidates, and chosen is one of them.
	trials []*trial
	chosen *trial
	// heldOut are the rows of the trials.
	heldOut []int
}

func (r resource) Fit(ctx context.Context, env kinds.Env) (*kinds.Fitted, error) {
	var failures []string
	if env.Parts != nil {
		env.Inputs, failures = recordings(env.Parts)
	} else if r.Spec.Data.Curve != nil {
		return r.declare()
	}
	spec := r.fitSpec()
	data, err := r.read(ctx, spec, env)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	groups, err := data.learnable()
	if err != nil {
		return nil, err
	}
	f := fitter{
		dataset: data, object: r.EnergyModel, spec: spec, clock: data.Clock(), load: data.findLoad(r.loadMeasures()),
		groupCount: len(groups), progress: env.Progress, body: body{Features: table.Fields(data.Features), Target: cmp.Or(data.watts, data.class).Name},
	}
	if data.class != nil {
		f.body.Classes = data.class.Categories
	} else if f.body.Scope, err = data.scope(spec.PowerScope); err != nil {
		return nil, err
	}
	if data.group != nil {
		f.body.GroupBy = &data.group.Field
	}
	var outcomes []outcome
	rows := 0
	for _, members := range groups {
		o, err := f.fitGroup(ctx, members)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", data.describe(members), err)
		}
		outcomes, f.body.Groups, rows = append(outcomes, o), append(f.body.Groups, o.group), rows+o.rows
	}
	f.body.LastSample = f.lastSample()
	fitted, findings := &kinds.Fitted{Took: time.Since(began)}, f.findings(outcomes)
	if env.Parent != nil {
		served, err := open(env.Parent)
		if err == nil {
			fitted.NotPromoted, err = f.contest(ctx, served, outcomes)
		}
		if err != nil {
			return nil, err
		}
	}
	fitted.Measured = run.JSON(v1alpha1.EnergyFindings{PowerSource: env.Origin, TableReport: v1alpha1.TableReport{Warnings: append(failures, findings.Warnings...)}})
	fitted.File, err = model.New(kindName, rows, findings, f.body)
	return fitted, err
}

// fitGroup fits twice: without the held-out rows, to choose, score and calibrate, and then with them.
func (f *fitter) fitGroup(ctx context.Context, members rowGroup) (outcome, error) {
	g := &group{Name: members.name, Ranges: f.ranges(members.rows)}
	rows := sample(members.rows, cmp.Or(int(f.spec.MaxRows), max(ownRows, sharedRows/f.groupCount)), f.rand(sampleStream))
	o := outcome{group: g, rows: len(members.rows), sampled: len(rows)}
	var err error
	if f.watts != nil {
		watts := f.sortedWatts(members.rows)
		g.UsualWatts = [2]float64{percentile(watts, 1), percentile(watts, 99)}
		if g.Thresholds, err = thresholds(f.spec.Levels, g.UsualWatts); err != nil {
			return o, fmt.Errorf("column %q: %w", f.watts.Name, err)
		}
		if o.curve = f.curve(members); o.curve != nil {
			g.Curve = o.curve.Watts
		}
	}
	if g.Novelty, err = novelty.Fit(f.features(sample(rows, summaryRows, f.rand(noveltyStream)))); err != nil {
		return o, err
	}
	split, err := f.split(rows)
	if err != nil {
		return o, err
	}
	if o.trials, err = f.try(ctx, g, split); err != nil {
		return o, err
	}
	o.chosen, o.heldOut = choose(o.trials), split.Test
	g.ErrorWatts = round(o.chosen.wattsError / float64(len(split.Test)))
	g.Confidence = o.chosen.calibrate()
	g.Learner, err = lesson{f, g, rows, "training"}.learn(ctx, o.chosen.algorithm)
	return o, err
}

// labels returns the level or class of some of a group's rows, from 0.
func (f *fitter) labels(g *group, rows []int) []int {
	labels := make([]int, len(rows))
	for i, row := range rows {
		if f.class != nil {
			labels[i] = int(f.class.Values[row])
		} else {
			labels[i] = levelOf(g.Thresholds, f.watts.Values[row])
		}
	}
	return labels
}

func (f *fitter) split(rows []int) (table.Split, error) {
	fraction := cmp.Or(ptr.Deref(f.spec.Validation.Fraction, 0), defaultFraction)
	if f.holdOut != nil {
		return table.SplitByValue(rows, f.holdOut, fraction, f.rand(splitStream))
	}
	return table.SplitByTime(rows, f.clock, fraction), nil
}
