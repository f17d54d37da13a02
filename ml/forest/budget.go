package forest

import (
	"container/heap"
	"context"
)

// promise is the part of the variance left by a split that counts towards its
// worth. Without it, a large node that happened to draw only idle features
// would never be opened.
const promise = 0.2

// An offer is a split that a tree may buy with its bits.
type offer struct {
	branch branch
	split  split
	sides  [2]float64 // sums of squares
	worth  float64
}

// offers is a heap with the greatest worth on top.
type offers []offer

func (o offers) Len() int           { return len(o) }
func (o offers) Less(i, j int) bool { return o[i].worth > o[j].worth }
func (o offers) Swap(i, j int)      { o[i], o[j] = o[j], o[i] }
func (o *offers) Push(x any)        { *o = append(*o, x.(offer)) }

func (o *offers) Pop() any {
	last := (*o)[len(*o)-1]
	*o = (*o)[:len(*o)-1]
	return last
}

// growWithin grows the tree best split first, for as long as its stored form
// fits in the given number of bits.
func (g *grower) growWithin(ctx context.Context, root branch, bits int) {
	var open offers
	consider := func(b branch, squares float64) {
		s := g.divide(b)
		if s.view == 0 {
			g.close(b)
			return
		}
		left, right := b.sides(s, 0)
		sides := [2]float64{sumOfSquares(g.samplesOf(left)), sumOfSquares(g.samplesOf(right))}
		heap.Push(&open, offer{b, s, sides, squares - (1-promise)*(sides[0]+sides[1])})
	}
	bits -= g.leafBits(g.samplesOf(root))
	consider(root, sumOfSquares(g.samplesOf(root)))
	for len(open) > 0 && ctx.Err() == nil {
		o := heap.Pop(&open).(offer)
		left, right := o.branch.sides(o.split, 0)
		price := g.splitBits(o.split.threshold) + g.leafBits(g.samplesOf(left)) + g.leafBits(g.samplesOf(right)) - g.leafBits(g.samplesOf(o.branch))
		if price > bits {
			g.close(o.branch)
			continue
		}
		bits -= price
		left, right = g.open(o.branch, o.split)
		if g.settled(left, right) {
			g.close(left)
			g.close(right)
			continue
		}
		consider(left, o.sides[0])
		consider(right, o.sides[1])
	}
}
