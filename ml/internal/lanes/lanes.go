// Package lanes does the same small linear algebra on many rows at once.
//
// A [Vec] holds one number for each of [Width] independent problems, so a
// []Vec is a vector or a matrix in every lane. Matrices of ten or so rows are
// too small to vectorise one at a time, but across lanes every step of a
// product or a Cholesky factorization is a full-width vector instruction.
//
// Plain matrices are row-major []float64. A symmetric matrix is packed: its
// lower triangle row by row, with row i starting at [Triangle](i).
package lanes

// Width is the number of lanes. It fills eight AVX2 registers, which is enough
// independent sums to hide the latency of a fused multiply-add.
const Width = 32

// Vec holds one number in each lane.
type Vec [Width]float64

// Fill returns the Vec with value in every lane.
func Fill(value float64) Vec {
	var v Vec
	for lane := range v {
		v[lane] = value
	}
	return v
}

// Triangle returns the length of a packed symmetric matrix of order n.
func Triangle(n int) int { return n * (n + 1) / 2 }

// Mul sets dst = a src, where a is len(dst) x len(src).
func Mul(dst []Vec, a []float64, src []Vec) {
	mul(dst, a[:len(dst)*len(src)], src, false)
}

// MulAdd sets dst += a src, where a is len(dst) x len(src).
func MulAdd(dst []Vec, a []float64, src []Vec) {
	mul(dst, a[:len(dst)*len(src)], src, true)
}

// Add sets dst += src.
func Add(dst, src []Vec) {
	subScaled(dst[:len(src)], src, &minusOne)
}

// AddScaled sets dst += a src.
func AddScaled(dst []Vec, a float64, src []Vec) {
	by := Fill(-a)
	subScaled(dst[:len(src)], src, &by)
}

// Max sets dst[i] to the larger of src[i] and floor in every lane.
func Max(dst, src []Vec, floor *Vec) {
	maximum(dst[:len(src)], src, floor)
}

// Scale sets dst[i] = src[i] * by in every lane.
func Scale(dst, src []Vec, by *Vec) {
	scale(dst[:len(src)], src, by)
}

// Eliminate sets dst = (dst - sum_i a[i]*b[i]) * by in every lane.
func Eliminate(dst *Vec, a, b []Vec, by *Vec) {
	eliminate(dst, a, b[:len(a)], by)
}

// AddDots adds the sum over lanes of a[i]*b[j] to element (i, j) of dst, which
// is len(a) x len(b).
func AddDots(dst []float64, a, b []Vec) {
	addDots(dst[:len(a)*len(b)], a, b)
}

// Outer sets dst to the packed matrix v v' in every lane.
func Outer(dst, v []Vec) {
	for i := range v {
		Scale(dst[Triangle(i):], v[:i+1], &v[i])
	}
}
