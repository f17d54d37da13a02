package vmperf

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/forest"
)

const (
	// coverage is the share of true values that intervals are to hold, and
	// deviations the half-width of as much of a normal distribution.
	coverage   = 0.9
	deviations = 1.645
	// digits are about as many as a leaf keeps.
	digits = 6
)

// body is what a VMPerformanceModel's file holds in order to predict.
type body struct {
	Features []table.Field `json:"features"`
	// Ranges are the least and greatest value of each feature in training.
	Ranges [][2]float64 `json:"ranges"`
	// Signed is set if the target can be negative.
	Signed      bool               `json:"signed,omitempty"`
	Transform   transform          `json:"transform"`
	Forest      *forest.Regressor  `json:"forest"`
	Calibration forest.Calibration `json:"calibration"`
	Examples    examples           `json:"examples"`
	// Collected is the table that data.benchmark gave, as CSV.
	Collected []byte `json:"collected,omitempty"`
}

func open(file *model.File) (*body, error) {
	var b body
	return &b, file.Unpack(kindName, &b)
}

// Validate implements [model.Validator].
func (b *body) Validate() error {
	sound := func(value float64) bool { return math.Abs(value) < 1e100 }
	inputs := len(b.Features)
	if s := b.Transform.Size; s != nil {
		inputs += len(s.Companions)
		if slices.ContainsFunc(append([]ratio{s.ratio}, s.Companions...), func(r ratio) bool {
			return r.Feature < 0 || r.Feature >= len(b.Features) || !sound(r.Mean) || !sound(r.Deviation)
		}) {
			return errors.New("its size column is not sound")
		}
	}
	switch c := b.Calibration; {
	case len(b.Features) == 0 || len(b.Ranges) != len(b.Features) || b.Forest == nil || b.Forest.Features() != inputs:
		return errors.New("its forest does not fit its features")
	case c.Scale < 0 || c.Floor < 0 || !sound(c.Scale) || !sound(c.Floor):
		return errors.New("its intervals are not sound")
	}
	return b.Examples.validate()
}

// An interval is a prediction with its bounds.
type interval struct{ value, low, high float64 }

func (b *body) predict(ctx context.Context, batch table.Batch) ([]interval, error) {
	x := make([]forest.Column, len(batch))
	for i, values := range batch {
		x[i].Values = values
	}
	estimates, err := b.Transform.estimate(ctx, b.Forest, x)
	intervals := make([]interval, len(estimates))
	for row, e := range estimates {
		_, high := b.Calibration.Interval(e)
		_, doubt := b.Transform.Size.at(x, row)
		half := math.Hypot(high-e.Value, deviations*doubt)
		at := func(offset float64) float64 {
			if value := b.Transform.invert(e.Value+offset, x, row); value > 0 || b.Signed {
				return value
			}
			return 0
		}
		intervals[row] = interval{at(0), at(-half), at(half)}
	}
	return intervals, err
}

// predict answers every row: a gap or an unseen category only widens its interval.
func predict(ctx context.Context, file *model.File, rows table.Stream) error {
	b, err := open(file)
	if err != nil {
		return err
	}
	unseen := make([]int, len(b.Features))
	err = rows.Map(ctx, b.Features, []string{"value", "low", "high"}, func(batch table.Batch) ([][]string, error) {
		for i, field := range b.Features {
			for _, value := range batch[i] {
				if isUnseen(field, value) {
					unseen[i]++
				}
			}
		}
		intervals, err := b.predict(ctx, batch)
		answers := make([][]string, len(intervals))
		for row, i := range intervals {
			answers[row] = []string{table.Spell(kinds.Round(i.value, digits)), table.Spell(kinds.Round(i.low, digits)), table.Spell(kinds.Round(i.high, digits))}
		}
		return answers, err
	})
	for i, count := range unseen {
		if count > 0 && err == nil {
			rows.Warn(fmt.Sprintf("%q holds a text that training never met, which widens the interval (%d in all)", table.Shorten(b.Features[i].Name), count))
		}
	}
	return err
}

func isUnseen(field table.Field, value float64) bool {
	return field.Type == table.Categorical && value == float64(len(field.Categories))
}
