package energy

import (
	"errors"
	"math"
	"sort"
	"strings"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

const defaultLevels = 5

// thresholds returns where each level after the first begins, by default at
// equal widths across the usual watts.
func thresholds(spec *v1alpha1.Levels, usual [2]float64) ([]float64, error) {
	count := defaultLevels
	if spec != nil && len(spec.ThresholdsWatts) > 0 {
		return spec.ThresholdsWatts, nil
	} else if spec != nil && spec.Count > 0 {
		count = int(spec.Count)
	}
	low, high := usual[0], usual[1]
	if high-low <= 1e-9*high {
		return nil, errors.New("the watts hardly vary, so there are no levels to tell apart")
	}
	width := (high - low) / float64(count)
	scale := scaleFor(width)
	cuts := make([]float64, count-1)
	for i := range cuts {
		// Rounding up leaves a meter's coarser readings on their side of the exact cut.
		cuts[i] = math.Ceil((low+width*float64(i+1))*scale-1e-6) / scale
	}
	return cuts, nil
}

// levelOf counts from 0. A value on a threshold belongs to the level above.
func levelOf(thresholds []float64, watts float64) int {
	return sort.Search(len(thresholds), func(i int) bool { return thresholds[i] > watts })
}

// bounds returns where a level begins and where the next does. The outermost are infinite.
func bounds(thresholds []float64, level int) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	if level > 0 {
		low = thresholds[level-1]
	}
	if level < len(thresholds) {
		high = thresholds[level]
	}
	return low, high
}

// within rounds watts, and moves them into a level if they lie outside it.
func within(thresholds []float64, level int, watts float64) float64 {
	low, high := bounds(thresholds, level)
	if watts = round(watts); watts >= high {
		scale := scaleFor(high)
		watts = (math.Round(high*scale) - 1) / scale
	}
	return max(0, low, watts)
}

// scaleFor returns the power of ten that makes a whole number of the first four digits of value.
func scaleFor(value float64) float64 {
	return math.Pow10(3 - int(math.Floor(math.Log10(min(max(value, 1e-12), 1000)))))
}

// round keeps four digits, and all before the point.
func round(value float64) float64 {
	scale := scaleFor(value)
	return math.Round(value*scale) / scale
}

// spellWatts writes numbers, with commas between them.
func spellWatts(watts ...float64) string {
	texts := make([]string, len(watts))
	for i, value := range watts {
		texts[i] = table.Spell(value)
	}
	return strings.Join(texts, ",")
}
