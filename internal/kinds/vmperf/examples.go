package vmperf

import (
	"errors"
	"fmt"
	"slices"

	"github.com/joulemap/joulemap/internal/table"
)

// maxExampleCells bounds the training rows that a model carries.
const maxExampleCells = 1 << 19

// examples are the training rows that a question can start from, in every column.
type examples struct {
	Columns []table.Field `json:"columns"`
	Values  [][]float64   `json:"values"`
	// Partial is set if the table was too large, so that only the first row of each text is here.
	Partial bool `json:"partial,omitempty"`
}

func examplesOf(t *table.Table) examples {
	columns := slices.DeleteFunc(slices.Clone(t.Columns), func(c *table.Column) bool { return c.Type == table.FreeText })
	most := maxExampleCells / len(columns)
	e := examples{Columns: table.Fields(columns), Partial: t.Rows() > most}
	rows := table.Sequence(t.Rows())
	if e.Partial {
		rows = firstRows(columns)
		rows = rows[:min(len(rows), most)]
	}
	for _, column := range columns {
		e.Values = append(e.Values, table.Gather(column.Values, rows))
	}
	return e
}

// firstRows returns the rows in which some column first shows a category.
func firstRows(columns []*table.Column) []int {
	var rows []int
	for _, column := range columns {
		seen := make([]bool, len(column.Categories))
		for row, code := range column.Values {
			if column.Type == table.Categorical && !column.IsGap(row) && !seen[int(code)] {
				seen[int(code)], rows = true, append(rows, row)
			}
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func (e examples) validate() error {
	if len(e.Columns) == 0 || len(e.Values) != len(e.Columns) ||
		slices.ContainsFunc(e.Values, func(values []float64) bool { return len(values) != len(e.Values[0]) }) {
		return errors.New("its training rows do not fit their columns")
	}
	return nil
}

// find returns the first row with these cells.
func (e examples) find(like []cell) (int, error) {
	rows := table.Sequence(len(e.Values[0]))
	spelt := make([]string, len(like))
	for i, c := range like {
		column, value, err := c.read(e.Columns)
		if err != nil {
			return 0, err
		}
		rows = slices.DeleteFunc(rows, func(row int) bool { return e.Values[column][row] != value })
		spelt[i] = c.String()
	}
	switch {
	case len(rows) > 0:
		return rows[0], nil
	case e.Partial:
		return 0, fmt.Errorf("no row has %s among those kept: a model of a large table keeps the first row of each text", table.List(spelt))
	}
	return 0, fmt.Errorf("no training row has %s", table.List(spelt))
}
