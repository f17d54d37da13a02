package energy

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/calibrate"
	"github.com/joulemap/joulemap/ml/novelty"
	"github.com/joulemap/joulemap/ml/parallel"
	"github.com/joulemap/joulemap/ml/powercurve"
)

const (
	// At halfNovelty, a row has lost half of the confidence that novelty can take.
	halfNovelty = 0.5
	// From reportedNovelty on, users are told that a row is unlike the training data.
	reportedNovelty = 0.5
)

// body is what an EnergyModel's file holds in order to predict. Fields are
// stored by name and unknown ones are skipped, so optional ones can be added.
type body struct {
	Features []table.Field `json:"features"`
	// Target is the column that it learnt to predict.
	Target string `json:"target,omitempty"`
	// Classes are the values of spec.classColumn. Without them, levels are numbered from 1.
	Classes []string `json:"classes,omitempty"`
	// Scope is what the watts cover. A model of classes has none.
	Scope   v1alpha1.PowerScope `json:"scope,omitempty"`
	GroupBy *table.Field        `json:"groupBy,omitempty"`
	// LastSample is the latest time stamp in the data, in its own unit, or 0.
	LastSample float64      `json:"lastSample,omitempty"`
	Declared   *declaration `json:"declared,omitempty"`
	// Groups has one unnamed entry when there is no GroupBy.
	Groups []*group `json:"groups"`
}

// group is the model for one value of spec.groupBy.
type group struct {
	Name       string    `json:"name"`
	Thresholds []float64 `json:"thresholds,omitempty"`
	// UsualWatts are the 1st and 99th percentile, which a few odd readings do not move.
	UsualWatts [2]float64 `json:"usualWatts"`
	// ErrorWatts is the mean absolute error on held-out rows.
	ErrorWatts float64 `json:"errorWatts,omitempty"`
	// Curve is the watts at 0, 10, ... 100% CPU, if the data gave one.
	Curve []float64 `json:"curve,omitempty"`
	// Ranges are the least and greatest value of each feature in training.
	Ranges  [][2]float64      `json:"ranges"`
	Novelty *novelty.Detector `json:"novelty"`
	Learner learner           `json:"learner"`
	// Confidence maps a level's support to its chance of being right.
	Confidence calibrate.Curve `json:"confidence"`
}

// prediction is the answer for one row.
type prediction struct {
	verdict
	// confidence is NaN where there is none.
	confidence float64
	// novel is set if the row is unlike the training data.
	novel bool
}

func open(file *model.File) (*body, error) {
	var b body
	return &b, file.Unpack(kindName, &b)
}

// Validate implements [model.Validator].
func (b *body) Validate() error {
	if len(b.Features) == 0 || len(b.Groups) == 0 || slices.Contains(b.Groups, nil) {
		return errors.New("it has no features or no groups")
	}
	for _, g := range b.Groups {
		if err := b.validate(g); err != nil {
			return fmt.Errorf("group %q: %w", table.Shorten(g.Name), err)
		}
	}
	return nil
}

func (b *body) validate(g *group) error {
	features, levels := len(b.Features), b.levels(g)
	switch {
	case !rising(g.Thresholds) || !rising(g.UsualWatts[:]) || !rising(g.Curve) || len(g.Curve) != 0 && len(g.Curve) != powercurve.Points:
		return errors.New("its watts are out of order")
	case b.Declared != nil:
		return b.Declared.validate(b, g)
	case len(g.Ranges) != features || g.Novelty == nil:
		return errors.New("it does not describe every feature")
	case levels < 2 || levels > maxClasses || (len(b.Classes) > 0) != (g.Learner.Watts == nil):
		return errors.New("it has neither classes nor levels of watts")
	}
	return errors.Join(g.Confidence.Validate(), g.Novelty.Validate(features), g.Learner.validate(features, levels))
}

// rising reports whether watts are finite, not negative, and never fall.
func rising(watts []float64) bool {
	return len(watts) == 0 || slices.IsSorted(watts) && watts[0] >= 0 && !math.IsInf(watts[len(watts)-1], 1)
}

func (b *body) hasWatts() bool { return len(b.Classes) == 0 }

func (b *body) levels(g *group) int {
	if len(b.Classes) > 0 {
		return len(b.Classes)
	}
	return len(g.Thresholds) + 1
}

// spell returns a level as users see it.
func (b *body) spell(level int) string {
	if len(b.Classes) > 0 {
		return b.Classes[level]
	}
	return strconv.Itoa(level + 1)
}

// find returns the group of this name, or nil.
func (b *body) find(name string) *group {
	if i := slices.IndexFunc(b.Groups, func(g *group) bool { return g.Name == name }); i >= 0 {
		return b.Groups[i]
	}
	return nil
}

// predict answers rows that have no gaps.
func (b *body) predict(ctx context.Context, g *group, batch table.Batch) ([]prediction, error) {
	if b.Declared != nil {
		return b.Declared.predict(g, batch[0]), nil
	}
	predictions := make([]prediction, len(batch[0]))
	errs := make([]error, (len(predictions)+pollRows-1)/pollRows)
	parallel.For(parallel.Workers(len(errs)), len(errs), func(_, piece int) {
		from, to := piece*len(predictions)/len(errs), (piece+1)*len(predictions)/len(errs)
		rows := make(table.Batch, len(batch))
		for j, values := range batch {
			rows[j] = values[from:to]
		}
		errs[piece] = b.poll(ctx, g, rows, predictions[from:to])
	})
	return predictions, cmp.Or(errs...)
}

func (b *body) poll(ctx context.Context, g *group, batch table.Batch, predictions []prediction) error {
	votes, err := g.Learner.poll(ctx, batch, g, b.levels(g))
	if err != nil {
		return err
	}
	chosen := g.Learner.algorithm()
	for row, unlike := range g.Novelty.Scores(batch) {
		v := votes.verdict(chosen, row)
		predictions[row] = prediction{v, doubt(g.Confidence.At(v.support), unlike, b.levels(g)), unlike >= reportedNovelty}
	}
	return nil
}

// doubt lowers a confidence by a row's novelty score. Far from the training data,
// answers are right about half as often, though no less often than a blind guess.
func doubt(confidence, unlike float64, levels int) float64 {
	far := min(confidence, max(confidence/2, 1/float64(levels)))
	return far + (confidence-far)/(1+unlike*unlike/(halfNovelty*halfNovelty))
}
