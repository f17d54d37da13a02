// Package kernel finds the nearest centroids of points, with the widest vector
// instructions that the processor has.
//
// Every form works in float32 and rounds in its own way, so each also reports
// a gap: a lower bound, rounding included, on how much farther the runner-up
// is. A label whose gap exceeds [Doubt] is the one [Table.Closest] gives. By
// asking Closest about the rest, a caller gets the same labels from every form.
package kernel

// Group is the most rows that a vector form handles at once.
const Group = 32

// Doubt is the gap up to which a label is not certain. It is above zero to
// cover squares that underflow.
const Doubt = 1e-19

// Shrink returns the factor s in gap = s·second - first. A float32 distance
// over d columns is within (d/2+2)·2⁻²⁴ of the truth, relatively; s allows
// twice that for each of the two distances.
func Shrink(cols int) float32 { return 1 - float32(cols+8)*0x1p-23 }

// Form is one implementation of the kernel.
type Form struct {
	Name    string
	nearest func(points, centroids, tile []float32, rows, labels []int32, gaps []float32, cols, k int, shrink float32)
	due     func(expiries, clocks []float32, labels, rows []int32, first int32) int
	rowwise
}

// Batch is one goroutine's list of rows to search for, and the answers.
type Batch struct {
	Rows   []int32
	Labels []int32
	Gaps   []float32
	// tile holds one group's columns, then its best and second-best squares and its labels.
	tile []float32
	// clocks pads a short list to the length that a vector form keeps in registers.
	clocks [16]float32
}

// NewBatch returns an empty batch with room for the given number of rows.
func NewBatch(rows, cols int) *Batch {
	rows += Group
	return &Batch{
		Rows:   make([]int32, 0, rows),
		Labels: make([]int32, 0, rows),
		Gaps:   make([]float32, 0, rows),
		tile:   make([]float32, (cols+overhang+3)*Group),
	}
}

// SelectAll lists the rows in [first, end).
func (b *Batch) SelectAll(first, end int) {
	rows := b.Rows[:end-first]
	for i := range rows {
		rows[i] = int32(first + i)
	}
	b.Rows = rows
}

// SelectDue lists the rows i in [first, end) with expiries[i] <= clocks[labels[i]].
// Every label must index clocks.
func (f *Form) SelectDue(b *Batch, first, end int, expiries, clocks []float32, labels []int32) {
	rows := b.Rows[:end-first]
	if len(clocks) < len(b.clocks) {
		copy(b.clocks[:], clocks)
		clocks = b.clocks[:]
	}
	whole := end - (end-first)%Group
	n := f.due(expiries[first:whole], clocks, labels[first:whole], rows, int32(first))
	n += duePortable(expiries[whole:end], clocks, labels[whole:end], rows[n:], int32(whole))
	b.Rows = rows[:n]
}

// Nearest fills in the label and the gap of each listed row of points.
func (f *Form) Nearest(b *Batch, points, centroids *Table) {
	n := len(b.Rows)
	b.Labels, b.Gaps = b.Labels[:n], b.Gaps[:n]
	if n == 0 {
		return
	}
	// Row numbers left by an earlier call may be out of range for these points.
	clear(b.Rows[n : n+Group-1])
	f.nearest(points.values, centroids.values, b.tile, b.Rows, b.Labels, b.Gaps, points.Cols, centroids.Rows, Shrink(points.Cols))
}
