package forest

import "slices"

// A node is a split or a leaf. A leaf links to itself through view 0, whose
// key exceeds nothing, so a row can step on from it without a branch.
type node struct {
	// word is a split's threshold or a leaf's content.
	word key
	// link is the left child's index above the view's bits. The right child
	// follows the left.
	link uint32
}

// A tree has its root at node 0.
type tree struct {
	nodes []node
	// shares holds one share for each class for every leaf of several classes.
	shares []uint16
}

// reset leaves only a blank root.
func (t *tree) reset() { t.nodes, t.shares = append(t.nodes[:0], node{}), t.shares[:0] }

func (t *tree) clone() tree { return tree{slices.Clone(t.nodes), slices.Clone(t.shares)} }

// split gives a node two blank children and returns the left one.
func (t *tree) split(at, view uint32, threshold key, viewBits int) uint32 {
	left := uint32(len(t.nodes))
	t.nodes = append(t.nodes, node{}, node{})
	t.nodes[at] = node{threshold, left<<viewBits | view}
	return left
}

// A cursor is a row on its way down a tree.
type cursor struct{ node, row uint32 }

// A walk takes rows down one tree.
type walk struct {
	nodes    []node
	keys     []key
	words    []key // by row: the word of the last node passed
	width    uint32
	viewBits uint32
}

// stepsPerDescent weighs the steps wasted on leaves against the cost of
// dropping the cursors that have arrived.
const stepsPerDescent = 2

// finish takes every cursor to its leaf. Moving all rows a little at a time,
// rather than each all the way, lets their cache misses overlap.
func (w *walk) finish(cursors []cursor) {
	for len(cursors) > 0 {
		cursors = cursors[:descend(w, cursors)]
	}
}

// descendGo steps each cursor down, moves those that have not passed a leaf to
// the front, and returns their number.
func descendGo(w *walk, cursors []cursor) int {
	kept, shift := 0, w.viewBits%32
	for _, c := range cursors {
		var view uint32
		for range stepsPerDescent {
			n := w.nodes[c.node]
			view = n.link & (1<<shift - 1)
			c.node = n.link>>shift + uint32(n.word-w.keys[c.row*w.width+view])>>31
			w.words[c.row] = n.word
		}
		cursors[kept] = c
		kept += int(-view >> 31)
	}
	return kept
}
