package vmperf

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/table"
)

// maxRemarks bounds each list in a prediction.
const maxRemarks = 20

// A cell is a column's value, as a file would spell it.
type cell struct{ column, text string }

func (c cell) String() string { return table.Shorten(c.column) + "=" + table.Shorten(c.text) }

// read returns which of the fields a cell is for, and its value there.
func (c cell) read(fields []table.Field) (int, float64, error) {
	i, err := table.Find(table.FieldNames(fields), c.column)
	if err != nil {
		return 0, 0, err
	}
	value, ok := fields[i].Parse(c.text)
	if !ok {
		return 0, 0, fmt.Errorf("%s must be a plain number, not %q", fields[i].Name, table.Shorten(c.text))
	}
	return i, value, nil
}

// A machine is one row to predict for, as it is put together.
type machine struct {
	*body
	values []float64
	// given is the cell that set each feature, if one did.
	given []cell
}

func (b *body) newMachine() machine {
	return machine{b, slices.Repeat([]float64{math.NaN()}, len(b.Features)), make([]cell, len(b.Features))}
}

// resemble takes every feature from the first training row with these cells.
func (m machine) resemble(like ...cell) error {
	row, err := m.Examples.find(like)
	if err != nil {
		return err
	}
	for column, field := range m.Examples.Columns {
		if i := slices.IndexFunc(m.Features, func(f table.Field) bool { return f.Name == field.Name }); i >= 0 {
			m.values[i] = m.Examples.Values[column][row]
		}
	}
	return nil
}

func (m machine) set(cells ...cell) error {
	for _, c := range cells {
		if _, err := table.Find(table.FieldNames(m.Features), c.column); err != nil {
			return fmt.Errorf("%q is not a feature of the model: %s", table.Shorten(c.column), table.List(table.FieldNames(m.Features)))
		}
		i, value, err := c.read(m.Features)
		if err != nil {
			return err
		}
		m.values[i], m.given[i] = value, cell{m.Features[i].Name, c.text}
	}
	return nil
}

func (m machine) isBlank() bool {
	return !slices.ContainsFunc(m.values, func(value float64) bool { return !math.IsNaN(value) })
}

// answer predicts, and says where the machine departs from the training rows.
func (m machine) answer(ctx context.Context, name string) (v1alpha1.PerformancePrediction, error) {
	p := v1alpha1.PerformancePrediction{Name: name}
	remark := func(list *[]string, text string) {
		if len(*list) < maxRemarks {
			*list = append(*list, text)
		}
	}
	batch := make(table.Batch, len(m.values))
	for i, value := range m.values {
		batch[i] = []float64{value}
		switch field := m.Features[i]; {
		case math.IsNaN(value):
			remark(&p.MissingFeatures, table.Shorten(field.Name))
		case isUnseen(field, value):
			remark(&p.UnknownValues, m.given[i].String())
		case field.Type != table.Categorical && (value < m.Ranges[i][0] || value > m.Ranges[i][1]):
			remark(&p.OutOfRange, m.given[i].String())
		}
	}
	intervals, err := m.predict(ctx, batch)
	if err != nil {
		return p, err
	}
	p.Value, p.Low, p.High = kinds.Round(intervals[0].value, digits), kinds.Round(intervals[0].low, digits), kinds.Round(intervals[0].high, digits)
	return p, nil
}
