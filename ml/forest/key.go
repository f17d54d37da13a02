package forest

import (
	"math"
	"math/bits"
)

// A key is the top 31 bits of a float32, arranged so that keys order as the
// numbers do. With the sign bit clear, the sign of a difference of keys is
// their comparison.
type key int32

const (
	// missingKey lies below the key of every number.
	missingKey key = 0
	// unknownKey marks a value that training never met. Trees do not see it:
	// each takes a stand-in.
	unknownKey key = -1
)

func keyOf(v float32) key {
	b := int32(math.Float32bits(v))
	sign := b >> 31
	return key(1<<30 + (b&math.MaxInt32>>1 ^ sign) - sign)
}

func (k key) number() float32 {
	distance := int32(k) - 1<<30
	sign := distance >> 31
	return math.Float32frombits(uint32((distance^sign)-sign)<<1 | uint32(sign)<<31)
}

// between returns a threshold t with low <= t < high. It lies in the middle
// quarter of the gap and ends in as many zero bits as it can, which cost
// nothing to store.
func between(low, high key) key {
	if low == missingKey {
		return low
	}
	a, b := low.number(), high.number()
	margin := float32((b - a) * 0.375)
	from, to := max(keyOf(a+margin), low), min(keyOf(b-margin), high-1)
	if from >= to {
		return to
	}
	return to &^ (1<<(bits.Len32(uint32(from^to))-1) - 1)
}

// scaling maps a range of float64 into [-1, 1], where a float32 neither
// overflows nor spends its digits on a common offset.
type scaling struct {
	offset float64 // the point of the range nearest to zero
	factor float64 // a power of two, so that it rounds nothing
}

// scalingOf fits a scaling to the values that are not NaN, and counts those.
func scalingOf(values []float64) (s scaling, present int) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, v := range values {
		if v < low {
			low = v
		}
		if v > high {
			high = v
		}
		if !math.IsNaN(v) {
			present++
		}
	}
	if present == 0 {
		return scaling{factor: 1}, 0
	}
	offset := min(max(0, low), high)
	_, exponent := math.Frexp(max(high-offset, offset-low))
	return scaling{offset, math.Ldexp(1, -max(exponent, -1000))}, present
}

func (s scaling) apply(v float64) float32 { return float32((v - s.offset) * s.factor) }

func (s scaling) invert(v float64) float64 { return v/s.factor + s.offset }
