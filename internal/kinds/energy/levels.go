package energy

import (
	"errors"
	"sort"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

const defaultLevels = 5

// thresholds returns where each level after the first begins. Equal widths
// span the 1st to the 99th percentile, so that a few odd readings move nothing.
func thresholds(spec *v1alpha1.Levels, watts []float64) ([]float64, error) {
	count := defaultLevels
	if spec != nil && len(spec.ThresholdsWatts) > 0 {
		return spec.ThresholdsWatts, nil
	} else if spec != nil && spec.Count > 0 {
		count = int(spec.Count)
	}
	watts = sorted(watts)
	low, high := percentile(watts, 1), percentile(watts, 99)
	if high-low <= 1e-9*high {
		return nil, errors.New("the watts hardly vary, so there are no levels to tell apart")
	}
	cuts := make([]float64, count-1)
	for i := range cuts {
		cuts[i] = low + (high-low)*float64(i+1)/float64(count)
	}
	return cuts, nil
}

// levelOf counts from 0. A value on a threshold belongs to the level above.
func levelOf(thresholds []float64, watts float64) int {
	return sort.Search(len(thresholds), func(i int) bool { return thresholds[i] > watts })
}
