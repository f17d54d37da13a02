package table

import (
	"iter"
	"math"
	"runtime/debug"
	"slices"
)

const (
	// chunkRows is how many rows are packed at a time.
	chunkRows = 1024
	// Drain hands memory back to the system up to releases times, each of at least releaseBytes.
	releases     = 16
	releaseBytes = 2 << 20
)

// packed holds the rows of a column that was read with [Options.Packed], as
// float32 offsets from one origin, so that equal values stay equal.
type packed struct {
	profile
	origin float64
	chunks [][]float32
	texts  int
}

// Origin returns a typical value of a packed column: the median of its first rows.
func (c *Column) Origin() float64 { return c.packed.origin }

// pack moves Values into a chunk.
func (c *Column) pack() {
	p := &c.packed
	if p.gaps == p.rows {
		if numbers := slices.DeleteFunc(slices.Clone(c.Values), math.IsNaN); len(numbers) > 0 {
			slices.Sort(numbers)
			p.origin = numbers[len(numbers)/2]
		}
	}
	chunk := make([]float32, len(c.Values))
	for i, value := range c.Values {
		chunk[i] = float32(value - p.origin)
	}
	p.observe(c.Values)
	p.chunks, p.texts = append(p.chunks, chunk), c.texts
	c.Values = c.Values[:0]
}

func (t *Table) pack() {
	for _, column := range t.Columns {
		column.pack()
	}
}

// Scan yields the rows of a packed table that have a value in each of the
// columns, with their numbers, in a slice that it reuses.
func (t *Table) Scan(columns []*Column) iter.Seq2[int, []float64] { return t.scan(columns, false) }

// Drain is a last Scan. It counts the rows that it passes over as dropped, and
// frees the table's memory as it goes, so that a copy takes little more.
func (t *Table) Drain(columns []*Column) iter.Seq2[int, []float64] { return t.scan(columns, true) }

func (t *Table) scan(columns []*Column, drain bool) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		width := len(columns)
		block, freed := make([]float64, min(chunkRows, t.Rows())*width), 0
		for first := 0; first < t.Rows(); first += chunkRows {
			for j, column := range columns {
				for i, offset := range column.packed.chunks[first/chunkRows] {
					block[i*width+j] = column.packed.origin + float64(offset)
				}
			}
			for row := first; row < min(first+chunkRows, t.Rows()); row++ {
				values := block[(row-first)*width:][:width]
				switch gap := slices.IndexFunc(values, math.IsNaN); {
				case gap < 0 && !yield(row, values):
					return
				case gap >= 0 && drain:
					t.Dropped.Add(gapReason(columns[gap]), func() string { return t.Position(row) })
				}
			}
			if !drain {
				continue
			}
			for _, column := range t.Columns {
				column.packed.chunks[first/chunkRows] = nil
			}
			if freed += 4 * chunkRows * len(t.Columns); freed >= max(releaseBytes, 4*t.Rows()*len(t.Columns)/releases) {
				debug.FreeOSMemory()
				freed = 0
			}
		}
	}
}
