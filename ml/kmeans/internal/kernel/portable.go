package kernel

import "math"

// Portable is the form in plain Go.
var Portable = &Form{Name: "portable", nearest: nearestPortable, due: duePortable, rowwise: rowwisePortable}

// podium holds the two least squared distances as bits, which order like the
// numbers do and let the compiler avoid branches.
type podium struct {
	first, second uint32
	label         int32
}

func (p podium) enter(square float32, label int) podium {
	bits := math.Float32bits(square)
	if bits < p.first {
		p.label = int32(label)
	}
	p.second = min(p.second, max(p.first, bits))
	p.first = min(p.first, bits)
	return p
}

func root(bits uint32) float32 { return float32(math.Sqrt(float64(math.Float32frombits(bits)))) }

func nearestPortable(points, centroids, _ []float32, rows, labels []int32, gaps []float32, cols, k int, shrink float32) {
	farthest := math.Float32bits(math.MaxFloat32)
	for i, row := range rows {
		x := points[int(row)*cols:][:cols]
		p := podium{first: farthest, second: farthest}
		for c := 0; c < k; c += 2 {
			left, right := centroids[c*cols:][:len(x)], centroids[(c+1)*cols:][:len(x)]
			var toLeft, toRight float32
			for j, v := range x {
				a, b := v-left[j], v-right[j]
				toLeft += a * a
				toRight += b * b
			}
			p = p.enter(toLeft, c).enter(toRight, c+1)
		}
		labels[i], gaps[i] = p.label, shrink*root(p.second)-root(p.first)
	}
}

func duePortable(expiries, clocks []float32, labels, rows []int32, first int32) int {
	labels = labels[:len(expiries)]
	n := 0
	for i, expiry := range expiries {
		rows[n] = first + int32(i)
		var due int
		if expiry <= clocks[labels[i]] {
			due = 1
		}
		n += due
	}
	return n
}
