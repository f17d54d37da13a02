package trace

import (
	"maps"
	"slices"
)

const sectorBytes = 512

// MaxRequestBytes is the largest request size that is kept; a larger request counts as one of this size.
const MaxRequestBytes = 64 << 20

// Sizes are those of a trace's requests, each list by rising size. Requests
// that are not told apart are reads.
type Sizes struct {
	Reads  []Size `json:"reads,omitempty"`
	Writes []Size `json:"writes,omitempty"`
}

// Size counts the requests of one size, rounded up to whole sectors.
type Size struct {
	Bytes    int64 `json:"bytes"`
	Requests int64 `json:"requests"`
}

func (b *builder) sized(column int, bytes, requests int64) {
	if bytes > 0 && requests > 0 {
		b.sizes[column][int32((min(bytes, MaxRequestBytes)+sectorBytes-1)/sectorBytes)] += requests
	}
}

func sortedSizes(bySectors map[int32]int64) []Size {
	var sizes []Size
	for _, sectors := range slices.Sorted(maps.Keys(bySectors)) {
		sizes = append(sizes, Size{int64(sectors) * sectorBytes, bySectors[sectors]})
	}
	return sizes
}
