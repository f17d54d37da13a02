//go:build !amd64 || purego

package lanes

func mul(dst []Vec, a []float64, src []Vec, add bool) { mulPortable(dst, a, src, add) }
func scale(dst, src []Vec, by *Vec)                   { scalePortable(dst, src, by) }
func subScaled(dst, src []Vec, by *Vec)               { subScaledPortable(dst, src, by) }
func eliminate(dst *Vec, a, b []Vec, by *Vec)         { eliminatePortable(dst, a, b, by) }
func addDots(dst []float64, a, b []Vec)               { addDotsPortable(dst, a, b) }
func invSqrt(v *Vec)                                  { invSqrtPortable(v) }
func maximum(dst, src []Vec, floor *Vec)              { maximumPortable(dst, src, floor) }
func expBelow(v []Vec, top *Vec)                      { expBelowPortable(v, top) }
