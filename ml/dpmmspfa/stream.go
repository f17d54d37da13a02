package dpmmspfa

import (
	"math"
	"math/rand/v2"
)

// stream is one goroutine's source of random variates. A sweep draws some fifty
// for each row, and through rand.Rand they would cost more than all its algebra,
// so the generator (SplitMix64) is one that inlines into the loops that use it.
type stream struct {
	state uint64
	_     [56]byte // Keeps two workers' streams off one cache line.
}

// fork returns an independent stream seeded from parent.
func fork(parent rand.Source) *stream { return &stream{state: parent.Uint64()} }

// increment advances the state, of which an output is a hash.
const increment = 0x9e3779b97f4a7c15

func hash(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// Uint64 implements [rand.Source].
func (s *stream) Uint64() uint64 {
	s.state += increment
	return hash(s.state)
}

// uniform draws from (0, 1].
func (s *stream) uniform() float64 { return float64(int64(s.Uint64()>>11)+1) * 0x1p-53 }

// The ziggurat of Marsaglia and Tsang covers half of exp(-x^2/2) with 1024 layers
// of equal area. Layer i is layerWidths[i] wide and lies between layerHeights[i]
// and layerHeights[i+1]. Layer 0 stands for the base and the tail together.
const (
	layers    = 1024
	tailStart = 4.038849846109505 // The one for which the top layer ends at height 1.
)

var layerWidths, layerHeights = func() (widths, heights [layers + 1]float64) {
	widths[1], heights[1], heights[layers] = tailStart, math.Exp(-tailStart*tailStart/2), 1
	area := tailStart*heights[1] + math.Sqrt(math.Pi/2)*math.Erfc(tailStart/math.Sqrt2)
	widths[0] = area / heights[1]
	for i := 2; i < layers; i++ {
		heights[i] = heights[i-1] + area/widths[i-1]
		widths[i] = math.Sqrt(-2 * math.Log(heights[i]))
	}
	return widths, heights
}()

// normals fills dst with standard normal draws.
func (s *stream) normals(dst []float64) {
	state := s.state
	s.state += uint64(len(dst)) * increment
	for i := range dst {
		state += increment
		bits := hash(state)
		layer := bits % layers
		x := float64(int64(bits)>>11) * 0x1p-52 * layerWidths[layer]
		if next := layerWidths[layer+1]; x*x >= next*next {
			x = s.beyondLayer(layer, x)
		}
		dst[i] = x
	}
}

func (s *stream) normal() float64 {
	var e [1]float64
	s.normals(e[:])
	return e[0]
}

// beyondLayer finishes the rare draw x that is not surely under the curve.
func (s *stream) beyondLayer(layer uint64, x float64) float64 {
	for layer == 0 {
		if past := -math.Log(s.uniform()) / tailStart; -2*math.Log(s.uniform()) > past*past {
			return math.Copysign(tailStart+past, x)
		}
	}
	if low := layerHeights[layer]; low+s.uniform()*(layerHeights[layer+1]-low) < math.Exp(-x*x/2) {
		return x
	}
	return s.normal()
}
