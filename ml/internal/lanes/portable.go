package lanes

import "math"

// These kernels define what the assembly computes, up to rounding, and serve
// every processor that it does not.

func mulPortable(dst []Vec, a []float64, src []Vec, add bool) {
	for i := range dst {
		d, row := &dst[i], a[i*len(src):][:len(src)]
		if !add {
			*d = Vec{}
		}
		for lane := 0; lane <= Width-4; lane += 4 {
			s0, s1, s2, s3 := d[lane], d[lane+1], d[lane+2], d[lane+3]
			for k, c := range row {
				s := &src[k]
				s0, s1, s2, s3 = s0+c*s[lane], s1+c*s[lane+1], s2+c*s[lane+2], s3+c*s[lane+3]
			}
			d[lane], d[lane+1], d[lane+2], d[lane+3] = s0, s1, s2, s3
		}
	}
}

func scalePortable(dst, src []Vec, by *Vec) {
	for i := range src {
		d, s := &dst[i], &src[i]
		for lane := range d {
			d[lane] = s[lane] * by[lane]
		}
	}
}

func subScaledPortable(dst, src []Vec, by *Vec) {
	for i := range src {
		d, s := &dst[i], &src[i]
		for lane := range d {
			d[lane] -= s[lane] * by[lane]
		}
	}
}

func eliminatePortable(dst *Vec, a, b []Vec, by *Vec) {
	for i := range a {
		u, v := &a[i], &b[i]
		for lane := range dst {
			dst[lane] -= u[lane] * v[lane]
		}
	}
	for lane := range dst {
		dst[lane] *= by[lane]
	}
}

func addDotsPortable(dst []float64, a, b []Vec) {
	for i := range a {
		for j := range b {
			u, v := &a[i], &b[j]
			var s0, s1, s2, s3 float64
			for lane := 0; lane <= Width-4; lane += 4 {
				s0, s1 = s0+u[lane]*v[lane], s1+u[lane+1]*v[lane+1]
				s2, s3 = s2+u[lane+2]*v[lane+2], s3+u[lane+3]*v[lane+3]
			}
			dst[i*len(b)+j] += (s0 + s1) + (s2 + s3)
		}
	}
}

func invSqrtPortable(v *Vec) {
	for lane := range v {
		v[lane] = 1 / math.Sqrt(v[lane])
	}
}

func maximumPortable(dst, src []Vec, floor *Vec) {
	for i := range src {
		d, s := &dst[i], &src[i]
		for lane := range d {
			d[lane] = max(s[lane], floor[lane])
		}
	}
}

func expBelowPortable(v []Vec, top *Vec) {
	for i := range v {
		for lane, value := range &v[i] {
			v[i][lane] = math.Exp(max(value-top[lane], lowestExponent))
		}
	}
}
