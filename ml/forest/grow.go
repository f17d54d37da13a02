package forest

import (
	"context"
	"math"
	"slices"
)

const (
	// cancelRows is the size of node from which growth looks for cancellation.
	cancelRows = 1 << 12
	// In a table of more than scatteredKeys keys, the rows of a node lie on a
	// page each. Once they have at most packedKeys, they are copied together.
	scatteredKeys = 1 << 20
	packedKeys    = 1 << 17
)

// A bag marks the rows of a tree's bootstrap sample.
type bag []uint64

func (b bag) holds(row int) uint64 { return b[row/64] >> (row % 64) & 1 }

// A grower grows one tree after another in the same memory.
type grower struct {
	*training
	splitter splitter
	tree     tree
	draws    []uint8
	packed   []key
	// A split copies a node's samples from one buffer to the same place in
	// the other, so the parity of its depth says where they are.
	buffers [2][]sample
}

// A branch is a node that is yet to become a split or a leaf.
type branch struct {
	node, from, to, depth uint32
}

// A split is a branch with its samples already parted.
type split struct {
	threshold key
	view      uint32
	middle    uint32
}

func newGrower(t *training) *grower {
	rows := len(t.samples)
	return &grower{
		training: t,
		splitter: splitter{encoder: &t.encoder, keys: t.keys, drawn: t.FeaturesPerSplit, points: t.SplitPoints, centred: t.classes == 0},
		draws:    make([]uint8, rows),
		buffers:  [2][]sample{make([]sample, rows), make([]sample, rows)},
	}
}

// grow returns the tree that a seed determines. It is incomplete if ctx ends.
func (g *grower) grow(ctx context.Context, featureMasks []uint32, seed uint64) (tree, bag) {
	g.splitter.allowed, g.splitter.random = featureMasks, stream(seed)
	g.tree.reset()
	root, inBag := g.bootstrap()
	// A tree has at most a leaf and a split for each row.
	if most := int(root.to) * (g.splitBits(math.MaxInt32) + g.leafBits(g.samplesOf(root))); g.MaxBytes == 0 || most <= g.treeBits {
		g.growFully(ctx, root)
	} else {
		g.growWithin(ctx, root, g.treeBits)
	}
	return g.tree.clone(), inBag
}

func (g *grower) bootstrap() (branch, bag) {
	rows := len(g.samples)
	clear(g.draws)
	for range max(1, int(g.SampleFraction*float64(rows)+0.5)) {
		g.draws[g.splitter.random.below(uint32(rows))]++
	}
	root := branch{depth: 1}
	inBag, buffer := make(bag, (rows+63)/64), g.buffers[root.depth%2]
	for i, row := range g.order {
		draws := g.draws[row]
		drawn := -uint32(draws) >> 31
		buffer[root.to] = g.samples[i]
		buffer[root.to].weight = float32(draws)
		root.to += drawn
		inBag[row/64] |= uint64(drawn) << (row % 64)
	}
	return root, inBag
}

// growFully grows depth first, so that a subtree's rows stay in the cache.
func (g *grower) growFully(ctx context.Context, b branch) {
	for b.to-b.from < cancelRows || ctx.Err() == nil {
		if len(g.splitter.keys) > scatteredKeys && int(b.to-b.from)*g.width() <= packedKeys {
			g.growPacked(ctx, b)
			return
		}
		s := g.divide(b)
		if s.view == 0 {
			g.close(b)
			return
		}
		left, right := g.open(b, s)
		if g.settled(left, right) {
			g.close(left)
			g.close(right)
			return
		}
		g.growFully(ctx, left)
		b = right
	}
}

// growPacked grows a subtree on a compact copy of its rows' keys.
func (g *grower) growPacked(ctx context.Context, b branch) {
	samples := g.samplesOf(b)
	g.packed = g.packed[:0]
	for i, s := range samples {
		samples[i].at = uint32(len(g.packed))
		g.packed = append(g.packed, g.keys[s.at:][:g.width()]...)
	}
	g.packed = slices.Grow(g.packed, maskViews)
	g.splitter.keys = g.packed
	g.growFully(ctx, b)
	g.splitter.keys = g.keys
}

func (g *grower) samplesOf(b branch) []sample { return g.buffers[b.depth%2][b.from:b.to] }

// divide parts a branch's samples by its best cut. The view is 0 if the branch
// must be a leaf.
func (g *grower) divide(b branch) split {
	samples := g.samplesOf(b)
	if len(samples) < g.MinSamplesSplit || int(b.depth) >= g.MaxDepth || pure(samples) {
		return split{}
	}
	c := g.splitter.choose(samples)
	if c.view == 0 {
		return split{}
	}
	left, low, high := partition(g.splitter.keys, samples, g.buffers[1-b.depth%2][b.from:b.to], c)
	return split{between(low, high), c.view, b.from + uint32(left)}
}

// sides returns the branches that a split makes, numbered from first.
func (b branch) sides(s split, first uint32) (left, right branch) {
	return branch{first, b.from, s.middle, b.depth + 1}, branch{first + 1, s.middle, b.to, b.depth + 1}
}

// open makes a branch a split.
func (g *grower) open(b branch, s split) (left, right branch) {
	return b.sides(s, g.tree.split(b.node, s.view, s.threshold, g.viewBits()))
}

// close makes a branch a leaf.
func (g *grower) close(b branch) {
	g.tree.nodes[b.node] = node{g.tree.leafWord(g.samplesOf(b), g.classes), b.node << g.viewBits()}
}

// settled reports whether two sides leave too little variance to split further.
func (g *grower) settled(left, right branch) bool {
	if g.MinVariance == 0 {
		return false
	}
	weight, _ := totals(g.buffers[left.depth%2][left.from:right.to])
	return sumOfSquares(g.samplesOf(left))+sumOfSquares(g.samplesOf(right)) < g.MinVariance*g.variance*weight
}
