package vmperf

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/forest"
)

const (
	// minRows is the fewest that leave something to learn from and to hold out.
	minRows = 2
	// A column of text with at least minIdentifiers values, nearly all in one row each, names the rows.
	minIdentifiers  = 20
	identifierShare = 0.9
)

// dataset is a table with its columns in their roles, and its unusable rows gone.
type dataset struct {
	*table.Table
	table.Selection
	target *table.Column
	// groupBy is nil unless the spec names one.
	groupBy *table.Column
}

func (r resource) read(ctx context.Context, inputs []table.Input) (*dataset, error) {
	t, err := table.Read(ctx, inputs, table.Options{DecimalMark: table.DecimalMark(r.Spec.Data.DecimalMark)})
	if err != nil {
		return nil, err
	}
	d := &dataset{Table: t}
	if d.target, err = t.Numbers("spec.target", string(cmp.Or(r.Spec.Target, scoreColumn))); err != nil {
		return nil, err
	}
	if err := t.DropGaps(d.target); err != nil {
		return nil, err
	}
	if t.Rows() < minRows {
		return nil, fmt.Errorf("%s: %d usable row; a model needs %d", t.Name, t.Rows(), minRows)
	}
	if name := r.Spec.Validation.GroupBy; name != "" {
		if d.groupBy, err = t.Column("spec.validation.groupBy", string(name)); err != nil {
			return nil, err
		}
	}
	selection, roles := r.Spec.ColumnSelection, map[*table.Column]string{}
	if r.Spec.Data.Benchmark != nil {
		selection = d.benchmarkSelection(selection, roles)
	}
	for _, column := range t.Columns {
		switch {
		case names(selection.Features, column) || names(selection.Ignore, column):
		case column == d.groupBy:
			roles[column] = "spec.validation.groupBy"
		case len(selection.Features) == 0 && len(column.Categories) >= max(minIdentifiers, int(identifierShare*float64(t.Rows()))):
			roles[column] = "a different text in nearly every row"
		}
	}
	roles[d.target] = "the target"
	d.Selection, err = t.Select(selection, table.Needs{Roles: roles, Categories: true, Gaps: true})
	for _, column := range d.Features {
		d.warnOfRespelling(column)
	}
	return d, err
}

// warnOfRespelling names two categories that are likely one, typed in two ways.
func (d *dataset) warnOfRespelling(column *table.Column) {
	first := map[string]string{}
	for _, category := range column.Categories {
		plain := strings.ToLower(strings.TrimRight(category, ". "))
		if other, found := first[plain]; found {
			d.Warn("%q has both %q and %q, which count as different values", table.Shorten(column.Name), table.Shorten(other), table.Shorten(category))
			return
		}
		first[plain] = category
	}
}

// names reports whether a list in the spec names a column.
func names(list []v1alpha1.ColumnName, column *table.Column) bool {
	return slices.ContainsFunc(list, func(name v1alpha1.ColumnName) bool { return table.Key(string(name)) == table.Key(column.Name) })
}

// sample is some rows' features and targets.
type sample struct {
	x []forest.Column
	y []float64
}

func (d *dataset) all() sample {
	x := make([]forest.Column, len(d.Features))
	for i, column := range d.Features {
		x[i] = forest.Column{Values: column.Values, Categories: len(column.Categories)}
	}
	return sample{x, d.target.Values}
}

func (s sample) only(rows []int) sample {
	x := slices.Clone(s.x)
	for i := range x {
		x[i].Values = table.Gather(x[i].Values, rows)
	}
	return sample{x, table.Gather(s.y, rows)}
}

// thin returns at most so many of the rows, evenly spaced.
func thin(rows []int, most int) []int {
	if len(rows) <= most {
		return rows
	}
	kept := make([]int, most)
	for i := range kept {
		kept[i] = rows[i*len(rows)/most]
	}
	return kept
}
