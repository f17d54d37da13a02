//go:build !purego

package lanes

import (
	"math"

	"golang.org/x/sys/cpu"
)

// Each kernel jumps to its portable form unless this is set.
var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA //nolint:unused // Read by the assembly.

//go:noescape
func mul(dst []Vec, a []float64, src []Vec, add bool)

//go:noescape
func scale(dst, src []Vec, by *Vec)

//go:noescape
func subScaled(dst, src []Vec, by *Vec)

//go:noescape
func eliminate(dst *Vec, a, b []Vec, by *Vec)

//go:noescape
func addDots(dst []float64, a, b []Vec)

//go:noescape
func invSqrt(v *Vec)

//go:noescape
func maximum(dst, src []Vec, floor *Vec)

//go:noescape
func expBelow(v []Vec, top *Vec)

// expConstants are those of e^x = 2^k e^r, with k = round(x/ln 2) and r = x - k ln 2.
// The Taylor series of e^r is within 1e-14 of it.
var expConstants = [...]float64{ //nolint:unused // Read by the assembly.
	lowestExponent, math.Log2E, math.Ln2,
	1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040, 1.0 / 720, 1.0 / 120, 1.0 / 24, 1.0 / 6, 1.0 / 2, 1,
}
