package trace

import (
	"context"
	"slices"

	"github.com/joulemap/joulemap/internal/table"
)

// aheadRows is how many rows the roles of the columns are told from.
const aheadRows = 128

// rows is a table with its first rows, which are looked at before they are read.
type rows struct {
	*table.Reader
	ahead  [][]string
	places []string
	// visited counts the rows that were handed on.
	visited int
}

func (r *rows) where() string {
	if r.visited <= len(r.places) {
		return r.places[r.visited-1]
	}
	return r.Position()
}

// visitor takes the rows of a table.
type visitor func(cells []string) error

// each gathers the first rows, has begin choose a visitor by them, and gives it every row.
func (r *rows) each(ctx context.Context, begin func() (visitor, error)) error {
	var visit visitor
	catchUp := func() (err error) {
		visit, err = begin()
		for err == nil && r.visited < len(r.ahead) {
			r.visited++
			err = visit(r.ahead[r.visited-1])
		}
		return err
	}
	for cells, err := range r.Rows(ctx) {
		switch {
		case err != nil:
		case visit != nil:
			r.visited++
			err = visit(cells)
		default:
			if r.ahead, r.places = append(r.ahead, slices.Clone(cells)), append(r.places, r.Position()); len(r.ahead) == aheadRows {
				err = catchUp()
			}
		}
		if err != nil {
			return err
		}
	}
	if visit == nil && len(r.ahead) > 0 {
		return catchUp()
	}
	return nil
}
