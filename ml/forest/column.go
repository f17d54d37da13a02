package forest

import (
	"errors"
	"fmt"
	"math"
)

// maxRows keeps the rows of a node countable in a float32.
const maxRows = 1 << 24

// Column is one feature's value in every row.
type Column struct {
	// Values holds numbers or category codes, and NaN where one is missing.
	Values []float64
	// Categories is 0 for a numeric column. Otherwise training values are the
	// codes 0 to Categories-1. Prediction ignores this field, and takes any
	// value that no training row had as an unseen category.
	Categories int
}

// countRows checks that x is a rectangle without infinities and returns its height.
func countRows(x []Column) (int, error) {
	if len(x) == 0 {
		return 0, errors.New("forest: no feature columns")
	}
	rows := len(x[0].Values)
	for j, column := range x {
		if len(column.Values) != rows {
			return 0, fmt.Errorf("forest: column %d has %d rows, column 0 has %d", j, len(column.Values), rows)
		}
		for i, v := range column.Values {
			if math.Abs(v) > math.MaxFloat64 {
				return 0, fmt.Errorf("forest: column %d is infinite in row %d", j, i)
			}
		}
	}
	return rows, nil
}

// checkTraining checks that x can be fitted to a target of the given length.
func checkTraining(x []Column, targets int) error {
	rows, err := countRows(x)
	switch {
	case err != nil:
		return err
	case rows != targets:
		return fmt.Errorf("forest: %d rows but %d targets", rows, targets)
	case rows == 0 || rows > maxRows:
		return fmt.Errorf("forest: %d rows, want 1 to %d", rows, maxRows)
	}
	for j, column := range x {
		if column.Categories == 0 {
			continue
		}
		if column.Categories < 0 || column.Categories > maxRows {
			return fmt.Errorf("forest: column %d has %d categories, want 0 to %d", j, column.Categories, maxRows)
		}
		for i, v := range column.Values {
			if !isCode(v, column.Categories) && !math.IsNaN(v) {
				return fmt.Errorf("forest: column %d is %v in row %d, want a code from 0 to %d", j, v, i, column.Categories-1)
			}
		}
	}
	return nil
}

func isCode(v float64, categories int) bool {
	return v >= 0 && v < float64(categories) && v == float64(int(v))
}

// oneRow presents a row as a table.
func oneRow(row []float64) []Column {
	x := make([]Column, len(row))
	for j := range row {
		x[j].Values = row[j : j+1]
	}
	return x
}
