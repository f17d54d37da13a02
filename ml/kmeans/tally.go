package kmeans

import "math"

// A tally is one thread's running totals for each cluster, changed only when a
// row moves. They are fixed-point integers, so adding them is exact: the order
// does not matter, and a row that leaves takes away just what it brought.
//
// A cluster's entry is these fields, then one weighted sum a column.
const (
	tallySize = iota
	tallyWeight
	// tallyVersion counts moves in and out, which shows whether a centroid is stale.
	tallyVersion
	tallySums
)

// scales are the powers of two that turn weights and weighted values into integers.
type scales struct {
	weight  float64
	columns []float64
}

func newScales(p *Points) scales {
	s := scales{weight: fill62(p.totalWeight), columns: make([]float64, len(p.mass))}
	for j, mass := range p.mass {
		s.columns[j] = fill62(mass)
	}
	return s
}

// fill62 returns the largest power of two that keeps total below 2⁶².
func fill62(total float64) float64 {
	_, exponent := math.Frexp(max(total, 1e-100))
	return math.Ldexp(1, 62-exponent)
}

// mean writes the centroid of a non-empty entry, and returns its weight.
func (s *scales) mean(centroid []float64, entry []int64) (weight float64) {
	weight = float64(entry[tallyWeight]) / s.weight
	for j, sum := range entry[tallySums:] {
		centroid[j] = float64(sum) / (s.columns[j] * weight)
	}
	return weight
}
