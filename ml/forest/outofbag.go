package forest

import "context"

// OutOfBag holds what the forest predicts for its training rows, each by the
// trees that did not draw it. It flatters a model whose rows come in groups or
// runs of near copies; hold out whole groups for those.
type OutOfBag[P Estimate | Verdict] struct {
	// Rows lists the rows that some tree left out: all of them, unless the
	// trees or the rows are very few.
	Rows []int
	// Predictions has one entry for each of Rows.
	Predictions []P
	// Error is the root mean squared error in regression, and the share of
	// wrong classes in classification. It is 0 if Rows is empty.
	Error float64
}

// voteOutOfBag takes each training row down the trees that did not draw it.
func (e *ensemble) voteOutOfBag(ctx context.Context, keys []key, bags []bag) (*votes, error) {
	width, trees := e.width(), e.groves[0].trees
	rows := len(keys) / width
	v := e.newVotes(rows)
	inBlocks(rows, width, func(from, to int) {
		p := e.newPoll(keys[from*width:to*width], v, from, to)
		for i := 0; i < len(trees) && ctx.Err() == nil; i++ {
			voters, kept := p.voters[:to-from], 0
			for row := from; row < to; row++ {
				out := 1 - bags[i].holds(row)
				voters[kept].row = uint32(row - from)
				kept += int(out)
				v.trees[row] += int32(out)
			}
			p.voters = voters[:kept]
			p.ask(&trees[i])
		}
	})
	return v, ctx.Err()
}

// outOfBag gathers out-of-bag votes and scores them against the targets.
func outOfBag[P Estimate | Verdict, T float64 | int](v *votes, read func(*votes, int) P, y []T, loss func([]P, []T) float64) OutOfBag[P] {
	out := OutOfBag[P]{Rows: make([]int, 0, len(y)), Predictions: collect(v, read)}
	truth := make([]T, 0, len(y))
	for row, trees := range v.trees {
		if trees > 0 {
			out.Rows, truth = append(out.Rows, row), append(truth, y[row])
		}
	}
	if len(truth) > 0 {
		out.Error = loss(out.Predictions, truth)
	}
	return out
}
