package forest

import "slices"

const (
	// From manyCategories on, a column is likely to show new ones later, and
	// trees that lean on it are lost when it does.
	manyCategories = 32
	maxReserves    = 3
)

// A grove is the trees that answer for a row together. The first grove knows
// every feature. Each later one, a reserve, lacks one more than the one before.
type grove struct {
	lacks uint32 // the feature; unused in the first grove
	trees []tree
}

// planGroves returns the groves that the options ask for, with blank trees.
func (e *encoder) planGroves(o Options) []grove {
	groves := []grove{{trees: make([]tree, o.Trees)}}
	if o.ReserveTrees == 0 {
		return groves
	}
	met := make([]int, e.features())
	var many []uint32
	for j := range met {
		for _, k := range e.views[1+j].table {
			if k != unknownKey {
				met[j]++
			}
		}
		if met[j] >= manyCategories {
			many = append(many, uint32(j))
		}
	}
	slices.SortStableFunc(many, func(a, b uint32) int { return met[b] - met[a] })
	for _, feature := range many[:min(len(many), maxReserves, e.features()-1)] {
		groves = append(groves, grove{feature, make([]tree, o.ReserveTrees)})
	}
	return groves
}

// featureMasks marks the features that a grove may split on, maskViews to a word.
func (e *ensemble) featureMasks(grove int) []uint32 {
	masks := make([]uint32, (e.features()+maskViews-1)/maskViews)
	for j := range e.features() {
		masks[j/maskViews] |= 1 << (j % maskViews)
	}
	for _, reserve := range e.groves[1 : grove+1] {
		masks[reserve.lacks/maskViews] &^= 1 << (reserve.lacks % maskViews)
	}
	return masks
}

// assignGroves returns the grove of each row: the first that lacks as many of
// the row's unknown features as any does.
func (e *ensemble) assignGroves(rows int, gaps []gap) []uint8 {
	assigned := make([]uint8, rows)
	for i := 1; i < len(e.groves); i++ {
		for _, g := range gaps {
			if g.view == e.position(e.groves[i].lacks, 0) {
				assigned[g.row] = uint8(i)
			}
		}
	}
	return assigned
}
