package kernel

import "math"

// rowwise holds the float64 operations along rows. Unlike the search, they give
// the same bits in every form. Explicit float64 conversions forbid fusing.
type rowwise struct {
	narrow     func(to []float32, from, centre, mass []float64, rows, stride int)
	squares    func(squares []float64, points []float32, means []float64, rows, labels []int32, cols int)
	accumulate func(sums []int64, points []float32, scales []float64, rows, offsets []int, weights []float64)
}

var rowwisePortable = rowwise{narrow: narrowPortable, squares: squaresPortable, accumulate: accumulatePortable}

// Narrow sets rows [first, end) of t to those of a float64 matrix less centre,
// and adds the magnitudes of the differences to mass, by column.
func (f *Form) Narrow(t *Table, first, end int, matrix []float64, stride int, centre, mass []float64) {
	f.narrow(t.values[first*t.Cols:end*t.Cols], matrix[first*stride:(end-1)*stride+t.Cols], centre[:t.Cols], mass[:t.Cols], end-first, stride)
}

func narrowPortable(to []float32, from, centre, mass []float64, rows, stride int) {
	mass = mass[:len(centre)]
	for i := range rows {
		wide, narrow := from[i*stride:][:len(centre)], to[i*len(centre):][:len(centre)]
		for j, c := range centre {
			v := wide[j] - c
			mass[j] += math.Abs(v)
			narrow[j] = float32(v)
		}
	}
}

// Squares sets squares[i] to the SquaredDistance between row rows[i] of points and
// mean number labels[rows[i]]. The means lie end to end, and every index must be in range.
func (f *Form) Squares(squares []float64, points *Table, means []float64, rows, labels []int32) {
	f.squares(squares[:len(rows)], points.values, means, rows, labels, points.Cols)
}

func squaresPortable(squares []float64, points []float32, means []float64, rows, labels []int32, cols int) {
	for i, row := range rows {
		squares[i] = SquaredDistance(points[int(row)*cols:][:cols], means[int(labels[row])*cols:])
	}
}

// SquaredDistance returns |x-y|², computed in float64 in four lanes.
func SquaredDistance[X, Y float32 | float64](x []X, y []Y) float64 {
	y = y[:len(x)]
	var s0, s1, s2, s3 float64
	j := 0
	for ; j+4 <= len(x); j += 4 {
		x, y := x[j:j+4:j+4], y[j:j+4:j+4]
		s0 += square(float64(x[0]) - float64(y[0]))
		s1 += square(float64(x[1]) - float64(y[1]))
		s2 += square(float64(x[2]) - float64(y[2]))
		s3 += square(float64(x[3]) - float64(y[3]))
	}
	sum := (s0 + s2) + (s1 + s3)
	for ; j < len(x); j++ {
		sum += square(float64(x[j]) - float64(y[j]))
	}
	return sum
}

func square(v float64) float64 { return float64(v * v) }

// Terms lists weighted rows, and where in a slice of sums each is to be added.
type Terms struct {
	rows, offsets []int
	weights       []float64
	n             int
}

// NewTerms returns an empty list with room for n terms.
func NewTerms(n int) Terms {
	return Terms{rows: make([]int, n), offsets: make([]int, n), weights: make([]float64, n)}
}

// Add appends a term.
func (t *Terms) Add(row, offset int, weight float64) {
	n := t.n
	t.rows[n], t.offsets[n], t.weights[n], t.n = row, offset, weight, n+1
}

// Accumulate empties terms into sums: sums[offset+j] += round(row[j]·scales[j]·weight).
// Every index must be in range, and every product under 2⁶³ in magnitude.
func (f *Form) Accumulate(sums []int64, points *Table, scales []float64, t *Terms) {
	f.accumulate(sums, points.values, scales[:points.Cols], t.rows[:t.n], t.offsets, t.weights)
	t.n = 0
}

func accumulatePortable(sums []int64, points []float32, scales []float64, rows, offsets []int, weights []float64) {
	for i, row := range rows {
		x, to, weight := points[row*len(scales):][:len(scales)], sums[offsets[i]:][:len(scales)], weights[i]
		for j, scale := range scales {
			to[j] += int64(math.RoundToEven(float64(x[j]) * scale * weight))
		}
	}
}
