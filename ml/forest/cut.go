package forest

// lanes is how many cuts of a view are tried in one pass over a node's rows,
// and viewsPerPass how many views share the pass. Together they fill the
// vector registers.
const (
	lanes        = 8
	viewsPerPass = 3
)

// A sample is a row of a tree's bootstrap sample. Samples of one class are adjacent.
type sample struct {
	at     uint32  // where the row's keys start
	weight float32 // how often the row was drawn
	value  float32 // the scaled target, or 1 in classification
	class  uint32  // 0 in regression
}

// A trial is a set of cuts: for each view and lane, the key of that lane's
// row less the lane's shift.
type trial struct {
	at     [viewsPerPass * lanes]uint32
	stride int // between the rows of a pass's views in at: 0 or lanes
	shift  [lanes]key
	views  []uint32 // a multiple of viewsPerPass
	centre float32  // taken off every value, to keep the sums small
}

// A cut sends left the rows whose key in a view is at most its own.
type cut struct {
	// score is, but for a constant of the node, the sum of squares that the cut removes:
	//
	//	Σ_class (left²/leftWeight + right²/rightWeight)
	//
	// where left and right are weighted sums of values.
	score float32
	key   key
	view  uint32 // 0 if no cut has rows on both sides
}

// bestCutGo returns the trial's best cut; ties go to the first lane, then the
// first view. With no cut, its score is -1. It rounds exactly as the vector version does: the conversions
// forbid fused multiply-adds.
func bestCutGo(keys []key, samples []sample, t *trial) cut {
	best, bestLane := cut{score: -1}, 0
	for place, view := range t.views {
		var cuts [lanes]key
		for lane := range cuts {
			cuts[lane] = keys[t.at[place%viewsPerPass*t.stride+lane]+view] - t.shift[lane]
		}
		var weight float32
		var rightWeight, leftSquares, rightSquares [lanes]float32
		for i := 0; i < len(samples); {
			var total float32
			var right [lanes]float32
			for class := samples[i].class; i < len(samples) && samples[i].class == class; i++ {
				s := samples[i]
				k, value := keys[s.at+view], float32((s.value-t.centre)*s.weight)
				weight += s.weight
				total += value
				for lane := range cuts {
					goesRight := float32(int32(uint32(cuts[lane]-k) >> 31))
					rightWeight[lane] += goesRight * s.weight
					right[lane] += goesRight * value
				}
			}
			for lane, r := range &right {
				leftSquares[lane] += float32((total - r) * (total - r))
				rightSquares[lane] += float32(r * r)
			}
		}
		for lane, w := range &rightWeight {
			if w == 0 || w == weight {
				continue
			}
			score := leftSquares[lane]/(weight-w) + rightSquares[lane]/w
			if score > best.score || score == best.score && lane < bestLane {
				best, bestLane = cut{score, cuts[lane], view}, lane
			}
		}
	}
	return best
}

// maskViews is how many views one call of differences covers.
const maskViews = 32

// differencesGo sets bit i if the samples' keys in view i are not all equal.
func differencesGo(keys []key, samples []sample) (mask uint32) {
	for view := range uint32(maskViews) {
		first := keys[samples[0].at+view]
		for _, s := range samples[1:] {
			if keys[s.at+view] != first {
				mask |= 1 << view
				break
			}
		}
	}
	return mask
}

// partitionGo copies the samples that c sends left to the front of to, and
// the others to its back, reversed. It returns how many went left and the keys
// nearest to the cut on either side.
func partitionGo(keys []key, from, to []sample, c cut) (left int, low, high key) {
	right := len(from) - 1
	// As unsigned numbers, distances on the left are small and those on the
	// right are large, the nearest being the largest.
	least, most := ^uint32(0), uint32(0)
	for _, s := range from {
		distance := uint32(c.key - keys[s.at+c.view])
		least, most = min(least, distance), max(most, distance)
		to[left], to[right] = s, s
		goesRight := int(distance >> 31)
		left += 1 - goesRight
		right -= goesRight
	}
	return left, c.key - key(least), c.key - key(most)
}
