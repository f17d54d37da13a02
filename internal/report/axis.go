package report

import (
	"math"
	"slices"
	"strconv"

	"github.com/go-analyze/charts/chartdraw"
)

// maxSteps is about how many steps an axis has at most.
const maxSteps = 7

// Axis is an axis of a plot. It spans the points.
type Axis struct {
	Name string
	// Log spaces powers of ten evenly, and Whole keeps the ticks on whole numbers.
	Log, Whole bool
	// Spans are values that it reaches even without a point there.
	Spans []float64
}

// place returns where a value lies along the axis.
func (a Axis) place(value float64) float64 {
	if a.Log {
		return math.Log10(value)
	}
	return value
}

func drawable(place float64) bool { return math.Abs(place) < 1e100 }

// ticks returns round numbers, from below the least of the places to above the greatest.
func (a Axis) ticks(places []float64) []chartdraw.Tick {
	for _, value := range a.Spans {
		if drawable(a.place(value)) {
			places = append(places, a.place(value))
		}
	}
	low, high := 0.0, 1.0
	if len(places) > 0 {
		low, high = slices.Min(places), slices.Max(places)
	}
	if size := max(-low, high); high-low <= max(1e-9*size, 1e-100) {
		low, high = low-max(1, size/10), high+max(1, size/10)
	}
	step := roundStep((high - low) / maxSteps)
	if a.Log || a.Whole {
		step = max(1, step)
	}
	first, last := math.Floor(low/step+1e-9), math.Ceil(high/step-1e-9)
	ticks := make([]chartdraw.Tick, max(2, int(last-first)+1))
	for i := range ticks {
		place := (first + float64(i)) * step
		if ticks[i] = (chartdraw.Tick{Value: place, Label: label(place, max(-low, high))}); a.Log {
			ticks[i].Label = label(math.Pow(10, place), math.Pow(10, place))
		}
	}
	return ticks
}

// roundStep returns 1, 2 or 5 times a power of ten, and no less than least.
func roundStep(least float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(least))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= least {
			return factor * power
		}
	}
	return 10 * power
}

// label spells a tick of an axis that reaches so far from zero.
func label(value, reach float64) string {
	suffix := ""
	for _, next := range []string{"k", "M", "G", "T"} {
		if reach >= 1e4 && value != 0 {
			value, reach, suffix = value/1000, reach/1000, next
		}
	}
	return strconv.FormatFloat(value, 'g', 12, 64) + suffix
}
