// Package isotonic makes a sequence rise by pooling adjacent violators.
package isotonic

// Pool merges neighbouring items until their values rise strictly.
func Pool[T any](items []T, value func(T) float64, merge func(first, second T) T) []T {
	var pooled []T
	for _, item := range items {
		for n := len(pooled); n > 0 && value(pooled[n-1]) >= value(item); n-- {
			item, pooled = merge(pooled[n-1], item), pooled[:n-1]
		}
		pooled = append(pooled, item)
	}
	return pooled
}
