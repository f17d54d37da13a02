package report

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"

	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
)

// MaxRows is the most rows that a page draws and scores.
const MaxRows = 1500

// Request is what a kind makes a page from.
type Request struct {
	File *model.File
	// Status is that of the resource that serves File, or else the part of it that File holds.
	Status json.RawMessage
	// Inputs are the files of --data, if any.
	Inputs      []table.Input
	DecimalMark table.DecimalMark
	// Target names their column of measured values, if not as in training.
	Target string
	// Only names the group or trace to draw, where the model has several.
	Only string
	Warn func(message string)
}

// Rand returns a source with a fixed seed, so that equal inputs give equal pages.
func Rand() *rand.Rand { return rand.New(rand.NewPCG(1, 1)) }

// Sample is a uniform draw of at most MaxRows rows.
type Sample struct {
	table.Batch
	// Of counts the rows that it was drawn from.
	Of  int
	rng *rand.Rand
}

// NewSample returns an empty sample of so many columns.
func NewSample(columns int) *Sample { return &Sample{Batch: make(table.Batch, columns), rng: Rand()} }

// Offer gives a row of a batch its chance to be in the sample.
func (s *Sample) Offer(batch table.Batch, row int) {
	s.Of++
	place := s.rng.IntN(s.Of)
	for j, values := range batch {
		if s.Of <= MaxRows {
			s.Batch[j] = append(s.Batch[j], values[row])
		} else if place < MaxRows {
			s.Batch[j][place] = values[row]
		}
	}
}

// String says how many rows it has.
func (s *Sample) String() string {
	if s.Of > MaxRows {
		return fmt.Sprintf("%d rows drawn from %d", MaxRows, s.Of)
	}
	return fmt.Sprintf("%d rows", s.Of)
}

// Sample streams the inputs, and draws from the rows that usable lists for each
// batch. unusable says what is wrong with the others.
func (r Request) Sample(ctx context.Context, fields []table.Field, usable func(table.Batch) []int, unusable string) (*Sample, error) {
	sample, rows := NewSample(len(fields)), 0
	stream := table.Stream{Inputs: r.Inputs, DecimalMark: r.DecimalMark, Out: io.Discard, Warn: r.Warn}
	err := stream.Map(ctx, fields, nil, func(batch table.Batch) ([][]string, error) {
		rows += len(batch[0])
		for _, row := range usable(batch) {
			sample.Offer(batch, row)
		}
		return nil, nil
	})
	switch {
	case err != nil:
		return nil, err
	case rows == 0:
		return nil, fmt.Errorf("%s: no rows below the header", r.Inputs[0].Name)
	case sample.Of == 0:
		return nil, fmt.Errorf("%s: no row can be drawn: %s", r.Inputs[0].Name, unusable)
	case sample.Of < rows:
		r.Warn(fmt.Sprintf("%d rows of --data are left out: %s", rows-sample.Of, unusable))
	}
	return sample, nil
}
