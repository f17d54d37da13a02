package energy

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/calibrate"
)

// body is what an EnergyModel's file holds in order to predict.
type body struct {
	Features []table.Field `json:"features"`
	// Classes are the values of spec.classColumn. Without them, levels are numbered from 1.
	Classes []string     `json:"classes,omitempty"`
	GroupBy *table.Field `json:"groupBy,omitempty"`
	// Groups has one unnamed entry when there is no GroupBy.
	Groups []*group `json:"groups"`
}

// group is the model for one value of spec.groupBy.
type group struct {
	Name       string    `json:"name"`
	Thresholds []float64 `json:"thresholds,omitempty"`
	// Ranges are the least and greatest value of each feature in training.
	Ranges     [][2]float64    `json:"ranges"`
	Learner    learner         `json:"learner"`
	Confidence calibrate.Curve `json:"confidence"`
}

// prediction is the answer for one row.
type prediction struct {
	// level counts from 0.
	level      int
	confidence float64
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
		if len(g.Ranges) != len(b.Features) {
			return fmt.Errorf("group %q has the wrong number of features", g.Name)
		}
		if err := errors.Join(g.Confidence.Validate(), g.Learner.validate(len(b.Features), b.levels(g))); err != nil {
			return err
		}
	}
	return nil
}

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
func (g *group) predict(batch table.Batch) []prediction {
	levels, signals := g.Learner.predict(batch)
	predictions := make([]prediction, len(levels))
	for i, level := range levels {
		predictions[i] = prediction{level: level, confidence: g.Confidence.At(signals[i])}
	}
	return predictions
}

func rangesOf(batch table.Batch) [][2]float64 {
	ranges := make([][2]float64, len(batch))
	for i, values := range batch {
		ranges[i] = [2]float64{slices.Min(values), slices.Max(values)}
	}
	return ranges
}
