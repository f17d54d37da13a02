package placement

import (
	"math"
	"strconv"
	"strings"
)

// Curve is a node's watts at 0, 10, ... 100% CPU.
type Curve [11]float64

// ParseCurve reads the power-curve annotation. It returns nil unless that is
// eleven finite watts that never fall and end higher than they start.
func ParseCurve(text string) *Curve {
	var curve Curve
	fields := strings.Split(text, ",")
	if len(fields) != len(curve) {
		return nil
	}
	previous := 0.0
	for i, field := range fields {
		watts, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil || math.IsNaN(watts) || watts < previous || watts > maxWatts {
			return nil
		}
		curve[i], previous = watts, watts
	}
	if curve[0] == previous {
		return nil
	}
	return &curve
}

// maxWatts is far above any node, and keeps sums over a fleet finite.
const maxWatts = 1e9

// Watts interpolates the curve at a load from 0 to 1.
func (c *Curve) Watts(load float64) float64 {
	x := min(max(load, 0), 1) * float64(len(c)-1)
	i := min(int(x), len(c)-2)
	return c[i] + (c[i+1]-c[i])*(x-float64(i))
}
