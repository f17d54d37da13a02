package lanes

import "slices"

var one, minusOne = Fill(1), Fill(-1)

// Gaussian is a normal distribution in every lane, in canonical form: its
// precision is Q and its mean is Q^-1 h.
type Gaussian struct {
	// Precision is Q, packed. It must be positive definite in every lane that
	// is read afterwards.
	Precision []Vec
	// Shift is h.
	Shift []Vec
}

// NewGaussian returns a zeroed Gaussian of the given dimension.
func NewGaussian(dimension int) Gaussian {
	return Gaussian{Precision: make([]Vec, Triangle(dimension)), Shift: make([]Vec, dimension)}
}

// Solve sets dst = L'^-1 (L^-1 h + e), where Q = LL' and e is dst on entry.
// Standard normal e gives a draw and zero e gives the mean. It overwrites g.
func (g Gaussian) Solve(dst []Vec) {
	// Each diagonal element is replaced by 1/L_ii, so that nothing divides.
	l, h := g.Precision, g.Shift
	for i := range h {
		row := l[Triangle(i):Triangle(i+1)]
		for j := range i {
			above := l[Triangle(j):Triangle(j+1)]
			eliminate(&row[j], row[:j], above[:j], &above[j])
		}
		eliminate(&row[i], row[:i], row[:i], &one)
		invSqrt(&row[i])
		eliminate(&h[i], row[:i], h[:i], &row[i])
	}
	Add(dst, h)
	for i := range slices.Backward(h) {
		row := l[Triangle(i):Triangle(i+1)]
		scale(dst[i:i+1], dst[i:i+1], &row[i])
		subScaled(dst[:i], row[:i], &dst[i])
	}
}
