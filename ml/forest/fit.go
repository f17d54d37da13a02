package forest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/joulemap/joulemap/ml/internal/parallel"
)

// maxKeys bounds rows times views, so that a node's link fits 32 bits.
const maxKeys = 1 << 30

// An ensemble is what regression and classification have in common.
type ensemble struct {
	encoder
	classes int     // 0 in regression
	target  scaling // of a regression's leaves
	trees   []tree
}

// A training is what the growers of one ensemble share.
type training struct {
	*ensemble
	Options
	keys     []key
	samples  []sample // every row once
	order    []uint32 // the row of each sample
	variance float64  // of the target
	treeBits int      // each tree's part of MaxBytes
}

// A lesson is a target, prepared for growing.
type lesson struct {
	// samples has each row's value and class, and order its row. Samples of
	// one class are adjacent.
	samples []sample
	order   []uint32
	// signals, by row, are what categories are ordered by.
	signals [][]float32
}

// fit grows the ensemble's trees and returns their out-of-bag votes.
func (e *ensemble) fit(ctx context.Context, x []Column, l lesson, options Options, rng *rand.Rand) (*votes, error) {
	if rng == nil {
		return nil, errors.New("forest: no random source")
	}
	options, err := options.resolve(len(x), e.classes)
	if err != nil {
		return nil, err
	}
	keys, err := e.learnKeys(x, l.signals, rng)
	if err != nil {
		return nil, err
	}
	for i, row := range l.order {
		l.samples[i].at, l.samples[i].weight = row*uint32(e.width()), 1
	}
	t := &training{
		ensemble: e, Options: options, keys: keys, samples: l.samples, order: l.order,
		variance: sumOfSquares(l.samples) / float64(len(l.samples)),
	}
	if t.MaxBytes > 0 {
		header, stump := e.headerBits(), e.leafBits(l.samples)
		t.treeBits = (8*min(t.MaxBytes, math.MaxInt/8) - header) / t.Trees
		if t.treeBits < stump {
			return nil, fmt.Errorf("forest: maxBytes is %d, but %d trees on these columns need at least %d", t.MaxBytes, t.Trees, (header+t.Trees*stump+7)/8)
		}
	}
	bags, err := t.growAll(ctx, rng)
	if err != nil {
		return nil, err
	}
	return e.voteOutOfBag(ctx, keys, bags)
}

// learnKeys chooses the views of each column and returns the training rows' keys.
func (e *encoder) learnKeys(x []Column, signals [][]float32, rng *rand.Rand) ([]key, error) {
	substitutes := map[int][]substitute{}
	for _, column := range x {
		if column.Categories == 0 {
			e.add(numericViews(column.Values))
			continue
		}
		index := indexCategories(column)
		views := []view{index.codeView()}
		for _, signal := range signals {
			v, rare := index.meanView(signal, rng)
			substitutes[max(1, e.width())+len(views)] = rare
			views = append(views, v)
		}
		e.add(views)
	}
	rows, width := len(x[0].Values), e.width()
	if rows > maxKeys/width {
		return nil, fmt.Errorf("forest: %d rows are too many for these columns, want at most %d", rows, maxKeys/width)
	}
	keys := make([]key, rows*width)
	inBlocks(rows, width, func(from, to int) { e.encode(keys[from*width:to*width], x, from) })
	for position, rare := range substitutes {
		for _, s := range rare {
			keys[s.row*width+position] = s.key
		}
	}
	e.chooseStandIns(keys, rng)
	return keys, nil
}

func (t *training) growAll(ctx context.Context, rng *rand.Rand) ([]bag, error) {
	seeds := make([]uint64, t.Trees)
	for i := range seeds {
		seeds[i] = rng.Uint64()
	}
	t.trees = make([]tree, t.Trees)
	bags := make([]bag, t.Trees)
	growers := make([]*grower, parallel.Workers(t.Trees))
	var progress sync.Mutex
	done := 0
	parallel.For(len(growers), t.Trees, func(worker, i int) {
		if ctx.Err() != nil {
			return
		}
		if growers[worker] == nil {
			growers[worker] = newGrower(t)
		}
		t.trees[i], bags[i] = growers[worker].grow(ctx, seeds[i])
		if t.Progress != nil && ctx.Err() == nil {
			progress.Lock()
			defer progress.Unlock()
			done++
			t.Progress(done, t.Trees)
		}
	})
	return bags, ctx.Err()
}
