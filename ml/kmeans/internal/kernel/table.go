package kernel

import "math"

// overhang is how far past a row's end a four-value load can reach.
const overhang = 3

// Table is a row-major float32 matrix, followed by infinities that the vector
// forms may read: they take centroids in pairs and columns in fours.
type Table struct {
	Rows, Cols int
	values     []float32
}

// NewTable returns a table of zeros.
func NewTable(rows, cols int) Table {
	values := make([]float32, (rows+1)*cols+overhang)
	for i := rows * cols; i < len(values); i++ {
		values[i] = float32(math.Inf(1))
	}
	return Table{Rows: rows, Cols: cols, values: values}
}

// Row returns row i, without copying it.
func (t *Table) Row(i int) []float32 { return t.values[i*t.Cols:][:t.Cols] }

// Values returns all rows end to end, without copying them.
func (t *Table) Values() []float32 { return t.values[:t.Rows*t.Cols] }

// Closest returns the row of t nearest to x by SquaredDistance, the first one
// in a tie. It defines the right answer for every form of the kernel.
func (t *Table) Closest(x []float32) int32 {
	best, least := 0, math.Inf(1)
	for i := range t.Rows {
		if d := SquaredDistance(x, t.Row(i)); d < least {
			best, least = i, d
		}
	}
	return int32(best)
}
