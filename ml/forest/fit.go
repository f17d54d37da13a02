package forest

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/joulemap/joulemap/ml/parallel"
)

// maxKeys bounds rows times views, so that a node's link fits 32 bits.
const maxKeys = 1 << 30

// An ensemble is what regression and classification have in common.
type ensemble struct {
	encoder
	classes int     // 0 in regression
	target  scaling // of a regression's leaves
	groves  []grove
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
	e.groves = e.planGroves(options)
	if t.MaxBytes > 0 {
		header, stump, trees := e.headerBits(), e.leafBits(l.samples), t.Trees+t.ReserveTrees*(len(e.groves)-1)
		t.treeBits = (8*min(t.MaxBytes, math.MaxInt/8) - header) / trees
		if t.treeBits < stump {
			return nil, fmt.Errorf("forest: maxBytes is %d, but %d trees on these columns need at least %d", t.MaxBytes, trees, (header+trees*stump+7)/8)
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
	features := make([][]view, len(x))
	parallel.For(parallel.Workers(len(x)), len(x), func(_, j int) {
		if x[j].Categories == 0 {
			features[j] = numericViews(x[j].Values)
		} else {
			features[j] = categoryViews(x[j], signals)
		}
	})
	*e = newEncoder(features)
	rows, width := len(x[0].Values), e.width()
	if rows > maxKeys/width {
		return nil, fmt.Errorf("forest: %d rows are too many for these columns, want at most %d", rows, maxKeys/width)
	}
	keys := make([]key, rows*width, rows*width+maskViews)
	inBlocks(rows, width, func(from, to int) { e.encode(keys[from*width:to*width], x, from) })
	e.chooseStandIns(keys, rng)
	return keys, nil
}

// growAll fills in every grove's trees and returns their bags, in the same order.
func (t *training) growAll(ctx context.Context, rng *rand.Rand) ([]bag, error) {
	type job struct {
		tree     *tree
		features []uint32
		seed     uint64
	}
	var jobs []job
	for i, g := range t.groves {
		features := t.featureMasks(i)
		for j := range g.trees {
			jobs = append(jobs, job{&g.trees[j], features, rng.Uint64()})
		}
	}
	bags := make([]bag, len(jobs))
	growers := make([]*grower, parallel.Workers(len(jobs)))
	var progress sync.Mutex
	done := 0
	parallel.For(len(growers), len(jobs), func(worker, i int) {
		if ctx.Err() != nil {
			return
		}
		if growers[worker] == nil {
			growers[worker] = newGrower(t)
		}
		*jobs[i].tree, bags[i] = growers[worker].grow(ctx, jobs[i].features, jobs[i].seed)
		if t.Progress != nil && ctx.Err() == nil {
			progress.Lock()
			defer progress.Unlock()
			done++
			t.Progress(done, len(jobs))
		}
	})
	return bags, ctx.Err()
}
