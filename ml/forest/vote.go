package forest

import (
	"context"
	"errors"
	"fmt"

	"github.com/joulemap/joulemap/ml/parallel"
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
	trees   []int32     // how many voted
	unknown []int32     // how many features were unknown
	leaves  [][]float64 // the value of each leaf, if asked for
}

func (e *ensemble) newVotes(rows int) *votes {
	stride := max(2, e.classes)
	return &votes{sums: make([]float64, rows*stride), stride: stride, trees: make([]int32, rows), unknown: make([]int32, rows)}
}

// A poll takes one block of rows through the trees.
type poll struct {
	walk
	classes int
	sums    []float64
	voters  []cursor // the rows that the next tree votes on, at its root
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
	p.finish(p.voters)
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
func (e *ensemble) vote(ctx context.Context, x []Column, keepLeaves bool) (*votes, error) {
	if len(e.groves) == 0 {
		return nil, errNotFitted
	}
	if len(x) != e.features() {
		return nil, fmt.Errorf("forest: %d features, but the model was fitted on %d", len(x), e.features())
	}
	rows, err := countRows(x)
	if err != nil {
		return nil, err
	}
	v := e.newVotes(rows)
	if keepLeaves {
		v.leaves = make([][]float64, rows)
	}
	inBlocks(rows, e.width(), func(from, to int) { e.voteBlock(ctx, x, v, from, to) })
	return v, ctx.Err()
}

func (e *ensemble) voteBlock(ctx context.Context, x []Column, v *votes, from, to int) {
	p := e.newPoll(make([]key, (to-from)*e.width()), v, from, to)
	gaps := e.encode(p.keys, x, from)
	for _, g := range gaps {
		if int(g.view) <= e.features() {
			v.unknown[from+int(g.row)]++
		}
	}
	assigned := e.assignGroves(to-from, gaps)
	for nth, grove := range e.groves {
		p.voters = p.voters[:0]
		for row, own := range assigned {
			if int(own) == nth {
				p.voters = append(p.voters, cursor{row: uint32(row)})
				v.trees[from+row] = int32(len(grove.trees))
			}
		}
		for i := 0; i < len(grove.trees) && len(p.voters) > 0 && ctx.Err() == nil; i++ {
			for _, g := range gaps {
				p.keys[g.row*p.width+g.view] = e.views[g.view].standIns[i%standIns]
			}
			p.ask(&grove.trees[i])
			if v.leaves != nil {
				p.keepLeaves(v.leaves[from:to], len(grove.trees))
			}
		}
	}
}

// keepLeaves appends the values of the leaves last reached, of so many trees in all.
func (p *poll) keepLeaves(leaves [][]float64, trees int) {
	for _, c := range p.voters {
		if leaves[c.row] == nil {
			leaves[c.row] = make([]float64, 0, trees)
		}
		leaves[c.row] = append(leaves[c.row], wordValue(p.words[c.row]))
	}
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
