package forest

import (
	"context"
	"slices"
)

// Ballot is an estimate together with what each tree predicted.
type Ballot struct {
	Estimate
	// Trees holds the trees' predictions in ascending order.
	Trees []float64
}

// Ballots is [Regressor.Predict] with every tree's prediction kept. That takes
// eight bytes for each row and tree, so pass a large table in parts.
func (r *Regressor) Ballots(ctx context.Context, x []Column) ([]Ballot, error) {
	v, err := r.ensemble.vote(ctx, x, true)
	if err != nil {
		return nil, err
	}
	ballots, networks := make([]Ballot, len(v.leaves)), map[int]network{}
	for _, g := range r.ensemble.groves {
		if len(ballots) >= minBlockRows {
			networks[len(g.trees)] = newNetwork(len(g.trees))
		}
	}
	inBlocks(len(ballots), 1, func(from, to int) {
		for row := from; row < to; row++ {
			trees := v.leaves[row]
			for i, leaf := range trees {
				trees[i] = r.ensemble.target.invert(leaf)
			}
			if network := networks[len(trees)]; network != nil {
				network.sort(trees)
			} else {
				slices.Sort(trees)
			}
			ballots[row] = Ballot{r.estimate(v, row), trees}
		}
	})
	return ballots, nil
}

// Midmean returns the mean of the middle half of the trees' predictions. Where the
// target jumps between regimes it follows the larger, while the mean falls between them.
func (b Ballot) Midmean() float64 {
	middle, sum := b.Trees[len(b.Trees)/4:len(b.Trees)-len(b.Trees)/4], 0.0
	for _, value := range middle {
		sum += value
	}
	return sum / float64(len(middle))
}

// Share returns the share of the trees that predict at least low and less than high.
func (b Ballot) Share(low, high float64) float64 {
	from, _ := slices.BinarySearch(b.Trees, low)
	to, _ := slices.BinarySearch(b.Trees, high)
	return float64(max(0, to-from)) / float64(len(b.Trees))
}
