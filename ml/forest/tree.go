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
	words    []key // by row: the word of the last node reached
	cursors  []cursor
	width    uint32
	viewBits uint32
}

const (
	// stepsPerDescent weighs the steps wasted on leaves against the cost of
	// dropping the cursors that have arrived.
	stepsPerDescent = 4
	// abreast is how many cursors the assembly steps together.
	abreast = 4
)

// finish takes rows from the root to their leaves. Moving all of them a little
// at a time, rather than each all the way, lets their cache misses overlap.
func (w *walk) finish(rows []cursor) {
	// The last group may reach past the live cursors. Whatever lies there must
	// be a place in this tree: spent cursors are, and so is this padding.
	w.cursors = append(append(w.cursors[:0], rows...), make([]cursor, abreast)...)
	for live := len(rows); live > 0; {
		live = descend(w, w.cursors[:live])
	}
}

// descendGo steps each cursor down, moves those that are not at a leaf to the
// front, and returns their number.
func descendGo(w *walk, cursors []cursor) int {
	nodes, keys, shift := w.nodes, w.keys, w.viewBits%32
	mask := uint32(1)<<shift - 1
	for range stepsPerDescent {
		for i, c := range cursors {
			n := nodes[c.node]
			cursors[i].node = n.link>>shift + uint32(n.word-keys[c.row*w.width+n.link&mask])>>31
		}
	}
	kept := 0
	for _, c := range cursors {
		n := nodes[c.node]
		w.words[c.row], cursors[kept] = n.word, c
		kept += int(-(n.link & mask) >> 31)
	}
	return kept
}
