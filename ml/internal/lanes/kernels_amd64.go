//go:build !purego

package lanes

import "golang.org/x/sys/cpu"

// Each kernel jumps to its portable form unless this is set.
var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA //nolint:unused // Read by the assembly.

//go:noescape
func mul(dst []Vec, a []float64, src []Vec, add bool)

//go:noescape
func scale(dst, src []Vec, by *Vec)

//go:noescape
func eliminate(dst *Vec, a, b []Vec, by *Vec)

//go:noescape
func addDots(dst []float64, a, b []Vec)

//go:noescape
func invSqrt(v *Vec)
