package hmm

// The three inner loops. Their arguments are matrices in row-major order whose
// rows have the given width: 2, or a multiple of 4.

// propagate runs the recurrence that the forward and backward passes share.
// rows has one row more than there are symbols. With direction 1 it sets
//
//	row[t+1] = (row[t] · matrix) ∘ emit[symbols[t]]   for rising t,
//
// and with direction -1
//
//	row[t] = (row[t+1] · matrix) ∘ emit[symbols[t]]   for falling t.
func propagate(rows, matrix, emit []float64, symbols []uint8, width, direction int) {
	from, t := 0, 0
	if direction < 0 {
		from, t = len(symbols)*width, len(symbols)-1
	}
	switch {
	case width == 2:
		x, y, m := rows[from], rows[from+1], [4]float64(matrix)
		for range symbols {
			// Weighting the matrix first keeps a multiplication off the chain from step to step.
			b := (*[2]float64)(emit[2*int(symbols[t]):])
			x, y = x*(m[0]*b[0])+y*(m[2]*b[0]), x*(m[1]*b[1])+y*(m[3]*b[1])
			from, t = from+2*direction, t+direction
			rows[from], rows[from+1] = x, y
		}
	case vectorised:
		propagateVector(&rows[from], &matrix[0], &emit[0], &symbols[t], len(symbols), width, direction)
	default:
		for range symbols {
			to := from + width*direction
			for j := 0; j < width; j += 4 {
				var s0, s1, s2, s3 float64
				for i, x := range rows[from:][:width] {
					m := (*[4]float64)(matrix[i*width+j:])
					s0, s1, s2, s3 = s0+x*m[0], s1+x*m[1], s2+x*m[2], s3+x*m[3]
				}
				b, out := (*[4]float64)(emit[int(symbols[t])*width+j:]), (*[4]float64)(rows[to+j:])
				out[0], out[1], out[2], out[3] = s0*b[0], s1*b[1], s2*b[2], s3*b[3]
			}
			from, t = to, t+direction
		}
	}
}

// addOuter adds xᵀ · y to sum, over the first steps rows of x and y.
func addOuter(sum, x, y []float64, steps, width int) {
	if vectorised {
		addOuterVector(&sum[0], &x[0], &y[0], steps, width)
		return
	}
	for i := 0; i < width; i += 2 {
		for j := 0; j < width; j += 2 {
			var s00, s01, s10, s11 float64
			for at := 0; at < steps*width; at += width {
				p, q := (*[2]float64)(x[at+i:]), (*[2]float64)(y[at+j:])
				s00, s01, s10, s11 = s00+p[0]*q[0], s01+p[0]*q[1], s10+p[1]*q[0], s11+p[1]*q[1]
			}
			upper, lower := sum[i*width+j:], sum[(i+1)*width+j:]
			upper[0], upper[1], lower[0], lower[1] = upper[0]+s00, upper[1]+s01, lower[0]+s10, lower[1]+s11
		}
	}
}

// addBySymbol adds x[t] ∘ y[t] to row symbols[t] of sum, for each t.
func addBySymbol(sum, x, y []float64, symbols []uint8, width int) {
	if vectorised {
		addBySymbolVector(&sum[0], &x[0], &y[0], &symbols[0], len(symbols), width)
		return
	}
	for j := 0; j < width; j += 2 {
		for t, symbol := range symbols {
			s, p, q := (*[2]float64)(sum[int(symbol)*width+j:]), (*[2]float64)(x[t*width+j:]), (*[2]float64)(y[t*width+j:])
			s[0], s[1] = s[0]+p[0]*q[0], s[1]+p[1]*q[1]
		}
	}
}
