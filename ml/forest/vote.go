package forest

import (
	"context"
	"errors"
	"fmt"

	"github.com/joulemap/joulemap/ml/internal/parallel"
)

const (
	// blockKeys bounds the keys that go down one tree before the next tree's
	// turn. Larger blocks fetch each tree less often; smaller ones stay in the cache.
	blockKeys = 1 << 18
	// minBlockRows are the fewest rows worth a thread.
	minBlockRows = 64
)

var errNotFitted = errors.New("forest: the model is neither fitted nor loaded")

// inBlocks calls work in parallel on runs of rows that together cover them all.
func inBlocks(rows, width int, work func(from, to int)) {
	workers := parallel.Workers(rows / minBlockRows)
	blocks := workers * (1 + rows/(workers*max(1, blockKeys/width)))
	parallel.For(workers, blocks, func(_, i int) { work(i*rows/blocks, (i+1)*rows/blocks) })
}

// votes adds up, for each row, the leaves that it reached.
type votes struct {
	// sums has stride numbers for each row: in regression the sum of the
	// leaves and of their squares, in classification each class's shares.
	sums    []float64
	stride  int
	trees   []int32 // how many voted
	unknown []int32 // how many features took stand-ins
}

func (e *ensemble) newVotes(rows int) *votes {
	stride := max(2, e.classes)
	return &votes{make([]float64, rows*stride), stride, make([]int32, rows), make([]int32, rows)}
}

// A poll takes one block of rows through the trees.
type poll struct {
	walk
	classes int
	sums    []float64
	voters  []cursor // the rows that the next tree votes on, at its root
	cursors []cursor
}

func (e *ensemble) newPoll(keys []key, v *votes, from, to int) *poll {
	return &poll{
		walk:    walk{keys: keys, words: make([]key, to-from), width: uint32(e.width()), viewBits: uint32(e.viewBits())},
		classes: e.classes,
		sums:    v.sums[from*v.stride : to*v.stride],
		voters:  make([]cursor, to-from),
	}
}

func (p *poll) ask(t *tree) {
	p.nodes = t.nodes
	p.cursors = append(p.cursors[:0], p.voters...)
	p.finish(p.cursors)
	words, sums, classes := p.words, p.sums, p.classes
	if classes == 0 {
		for _, c := range p.voters {
			value := wordValue(words[c.row])
			sums[2*c.row] += value
			sums[2*c.row+1] += value * value
		}
		return
	}
	for _, c := range p.voters {
		word, row := words[c.row], sums[int(c.row)*classes:]
		if int(word) < classes {
			row[word] += wholeShare
			continue
		}
		for class, share := range t.sharesOf(word, classes) {
			row[class] += float64(share)
		}
	}
}

// vote takes every row of x down every tree.
func (e *ensemble) vote(ctx context.Context, x []Column) (*votes, error) {
	if len(e.trees) == 0 {
		return nil, errNotFitted
	}
	if len(x) != len(e.features) {
		return nil, fmt.Errorf("forest: %d features, but the model was fitted on %d", len(x), len(e.features))
	}
	rows, err := countRows(x)
	if err != nil {
		return nil, err
	}
	v, width := e.newVotes(rows), e.width()
	inBlocks(rows, width, func(from, to int) {
		p := e.newPoll(make([]key, (to-from)*width), v, from, to)
		gaps := e.encode(p.keys, x, from)
		for _, g := range gaps {
			if e.views[g.view].leads {
				v.unknown[from+int(g.row)]++
			}
		}
		for i := range p.voters {
			p.voters[i].row = uint32(i)
			v.trees[from+i] = int32(len(e.trees))
		}
		for i := 0; i < len(e.trees) && ctx.Err() == nil; i++ {
			for _, g := range gaps {
				p.keys[g.row*p.width+g.view] = e.views[g.view].standIns[i%standIns]
			}
			p.ask(&e.trees[i])
		}
	})
	return v, ctx.Err()
}

// voteOutOfBag takes each training row down the trees that did not draw it.
func (e *ensemble) voteOutOfBag(ctx context.Context, keys []key, bags []bag) (*votes, error) {
	width := e.width()
	rows := len(keys) / width
	v := e.newVotes(rows)
	inBlocks(rows, width, func(from, to int) {
		p := e.newPoll(keys[from*width:to*width], v, from, to)
		for i := 0; i < len(e.trees) && ctx.Err() == nil; i++ {
			voters, kept := p.voters[:to-from], 0
			for row := from; row < to; row++ {
				out := 1 - bags[i].holds(row)
				voters[kept].row = uint32(row - from)
				kept += int(out)
				v.trees[row] += int32(out)
			}
			p.voters = voters[:kept]
			p.ask(&e.trees[i])
		}
	})
	return v, ctx.Err()
}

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

// collect reads the prediction of every row that got a vote.
func collect[P Estimate | Verdict](v *votes, read func(v *votes, row int) P) []P {
	predictions := make([]P, 0, len(v.trees))
	for row, trees := range v.trees {
		if trees > 0 {
			predictions = append(predictions, read(v, row))
		}
	}
	return predictions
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
