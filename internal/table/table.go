package table

import (
	"fmt"
	"slices"
	"sort"
)

// Table is the rows of one or more files with the same columns.
type Table struct {
	// Name is what messages call the data as a whole.
	Name    string
	Columns []*Column
	// Dropped counts the lines and rows that were left out.
	Dropped Tally
	Warnings

	lines lineIndex
	files []span
}

// span is the file that the rows before end come from.
type span struct {
	name string
	end  int
}

// Rows returns the number of rows.
func (t *Table) Rows() int { return t.lines.rows }

// Names returns the column names in order.
func (t *Table) Names() []string { return Names(t.Columns) }

// Position names the file and line of a row.
func (t *Table) Position(row int) string {
	file := sort.Search(len(t.files), func(i int) bool { return t.files[i].end > row })
	return position(t.files[file].name, t.lines.at(row))
}

// Column returns the column that a field of the spec names.
func (t *Table) Column(field, name string) (*Column, error) {
	i, err := Find(t.Names(), name)
	if err != nil {
		return nil, fmt.Errorf("%s: %s has %w", field, t.Name, err)
	}
	return t.Columns[i], nil
}

// Numbers is like Column, for a field that needs numbers.
func (t *Table) Numbers(field, name string) (*Column, error) {
	column, err := t.Column(field, name)
	if err != nil {
		return nil, err
	}
	if column.Type == Categorical || column.Type == FreeText {
		return nil, fmt.Errorf("%s: column %q must hold numbers, but %s", field, column.Name, column.firstText)
	}
	return column, nil
}

// Drop removes the rows for which reason returns a text, and counts them
// under it. It fails if no row is left.
func (t *Table) Drop(reason func(row int) string) error {
	kept := make([]int, 0, t.Rows())
	for row := range t.Rows() {
		if why := reason(row); why != "" {
			t.Dropped.Add(why, func() string { return t.Position(row) })
		} else {
			kept = append(kept, row)
		}
	}
	if len(kept) == 0 {
		return fmt.Errorf("%s: %s, and no other row is usable", t.Position(0), reason(0))
	}
	if len(kept) == t.Rows() {
		return nil
	}
	for i := range t.files {
		t.files[i].end = sort.SearchInts(kept, t.files[i].end)
	}
	t.lines = t.lines.keep(kept)
	for _, column := range t.Columns {
		column.Values = compact(column.Values, kept)
	}
	return nil
}

// DropGaps removes the rows that lack a value in any of the columns.
func (t *Table) DropGaps(columns ...*Column) error {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return c == nil || c.Gaps() == 0 })
	reasons := make([]string, len(columns))
	for i, column := range columns {
		reasons[i] = gapReason(column)
	}
	return t.Drop(func(row int) string {
		for i, column := range columns {
			if column.IsGap(row) {
				return reasons[i]
			}
		}
		return ""
	})
}

func gapReason(column *Column) string { return "no value in " + Shorten(column.Name) }

func compact(values []float64, kept []int) []float64 {
	for to, from := range kept {
		values[to] = values[from]
	}
	return values[:len(kept)]
}
