package energy

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/calibrate"
)

// defaultFraction is held out to calibrate the confidence when no scores are asked for.
const defaultFraction = 0.25

// Random streams.
const (
	splitStream = iota
	trialStream
	finalStream
)

// fitter fits one dataset.
type fitter struct {
	*dataset
	object   v1alpha1.Object
	spec     *v1alpha1.EnergyFit
	clock    *table.Column
	progress func(phase string, done, total int)
	// levels holds each row's level or class, from 0.
	levels []int
}

func (r resource) Fit(ctx context.Context, env kinds.Env) (*kinds.Fitted, error) {
	spec := r.fitSpec()
	data, err := r.read(ctx, spec, env)
	if err != nil {
		return nil, err
	}
	began := time.Now()
	f := fitter{dataset: data, object: r.EnergyModel, spec: spec, clock: data.Clock(), progress: env.Progress, levels: make([]int, data.Rows())}
	fitted := body{Features: table.Fields(data.Features)}
	var findings v1alpha1.EnergyFindings
	if data.class != nil {
		fitted.Classes = data.class.Categories
		findings.Classes = fitted.Classes
	} else {
		findings.PowerScope = cmp.Or(spec.PowerScope, v1alpha1.ScopeWall)
	}
	if data.group != nil {
		fitted.GroupBy = &data.group.Field
	}

	var overall confusion
	rows := 0
	for _, members := range data.groups() {
		if len(members.rows) < minRows && data.group != nil {
			for _, row := range members.rows {
				data.Dropped.Add(fmt.Sprintf("in a group of fewer than %d rows", minRows), func() string { return data.Position(row) })
			}
			continue
		}
		g, scored, err := f.fitGroup(ctx, members)
		if err != nil && data.group != nil {
			return nil, fmt.Errorf("%s, group %q: %w", data.Name, members.name, err)
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", data.Name, err)
		}
		rows += len(members.rows)
		overall.merge(scored)
		fitted.Groups = append(fitted.Groups, g)
		findings.Groups = append(findings.Groups, v1alpha1.EnergyGroup{
			Name: table.Shorten(members.name), Rows: int64(len(members.rows)), EnergyScores: f.scores(scored, g.Thresholds),
		})
	}
	if len(fitted.Groups) == 0 {
		return nil, fmt.Errorf("spec.groupBy: no group in %s has the %d rows that a model needs", data.Name, minRows)
	}
	took := time.Since(began)

	findings.EnergyScores = f.scores(overall, nil)
	if findings.Accuracy != nil {
		findings.Confusion = overall
	}
	if len(fitted.Groups) == 1 {
		findings.ThresholdsWatts = fitted.Groups[0].Thresholds
	}
	if data.group == nil {
		findings.Groups = nil
	}
	findings.TableReport = data.Report(data.Selection)
	file, err := model.New(kindName, rows, findings, fitted)
	return &kinds.Fitted{File: file, Took: took}, err
}

// fitGroup fits twice: without the held-out rows, to score and calibrate, and then on all.
func (f *fitter) fitGroup(ctx context.Context, members rowGroup) (*group, confusion, error) {
	if len(members.rows) < minRows {
		return nil, nil, fmt.Errorf("%d usable rows; a model needs %d", len(members.rows), minRows)
	}
	g := &group{Name: members.name, Ranges: rangesOf(f.features(members.rows))}
	levels, err := f.label(g, members.rows)
	if err != nil {
		return nil, nil, err
	}
	split, err := f.split(members.rows)
	if err != nil {
		return nil, nil, err
	}
	trial, err := f.learn(ctx, split.Train, "validating "+members.name, trialStream)
	if err != nil {
		return nil, nil, err
	}
	predicted, signals := trial.predict(f.features(split.Test))
	scored, correct := newConfusion(levels), make([]bool, len(predicted))
	for i, row := range split.Test {
		scored[f.levels[row]][predicted[i]]++
		correct[i] = f.levels[row] == predicted[i]
	}
	g.Confidence = calibrate.Fit(signals, correct)
	g.Learner, err = f.learn(ctx, members.rows, "training "+members.name, finalStream)
	return g, scored, err
}

// label sets the rows' levels and the group's thresholds, and returns the number of levels.
func (f *fitter) label(g *group, rows []int) (count int, err error) {
	if f.class != nil {
		for _, row := range rows {
			f.levels[row] = int(f.class.Values[row])
		}
		if len(f.class.Categories) < 2 {
			return 0, fmt.Errorf("spec.classColumn: column %q has only one value", f.class.Name)
		}
		return len(f.class.Categories), nil
	}
	if g.Thresholds, err = thresholds(f.spec.Levels, gather(f.watts.Values, rows)); err != nil {
		return 0, fmt.Errorf("column %q: %w", f.watts.Name, err)
	}
	for _, row := range rows {
		f.levels[row] = levelOf(g.Thresholds, f.watts.Values[row])
	}
	return len(g.Thresholds) + 1, nil
}

func (f *fitter) split(rows []int) (table.Split, error) {
	fraction := cmp.Or(ptr.Deref(f.spec.Validation.Fraction, 0), defaultFraction)
	if f.holdOut != nil {
		return table.SplitByValue(rows, f.holdOut, fraction, kinds.Rand(f.object, splitStream))
	}
	return table.SplitByTime(rows, f.clock, fraction), nil
}

func (f *fitter) scores(scored confusion, thresholds []float64) v1alpha1.EnergyScores {
	scores := v1alpha1.EnergyScores{Algorithm: string(v1alpha1.AlgorithmDPMMSPFA), ThresholdsWatts: thresholds}
	if ptr.Deref(f.spec.Validation.Fraction, defaultFraction) > 0 {
		right, all := scored.counts()
		scores.Accuracy, scores.HeldOutRows = new(math.Round(1e4*float64(right)/float64(all))/1e4), all
	}
	return scores
}

// confusion counts rows by true and predicted level.
type confusion [][]int64

func newConfusion(levels int) confusion {
	c := make(confusion, levels)
	for i := range c {
		c[i] = make([]int64, levels)
	}
	return c
}

func (c *confusion) merge(other confusion) {
	if *c == nil {
		*c = newConfusion(len(other))
	}
	for truth, row := range other {
		for predicted, count := range row {
			(*c)[truth][predicted] += count
		}
	}
}

func (c confusion) counts() (right, all int64) {
	for truth, row := range c {
		right += row[truth]
		for _, count := range row {
			all += count
		}
	}
	return right, all
}
