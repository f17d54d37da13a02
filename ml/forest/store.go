package forest

import "math/bits"

// The stored form is a stream of bit fields, padded with zeros to a byte:
//
//	model    version:8 classes:16 [scaling, if classes = 0] features:32 feature... groves:8 grove... tree...
//	feature  views:8 categories:32 view...
//	view     (scaling, or a known for each category) missing:known standIn:key×16
//	grove    lacks:32 trees:32
//	scaling  offset:64 factor:64
//	known    0, or 1 key
//	tree     1 view key tree tree, or 0 leaf
//	leaf     value:24 in regression; else 0 class, or 1 and for each class 0, or 1 (share-1):10
//
// A view or a class takes as many bits as the greatest one needs.
const (
	version        = 1
	versionBits    = 8
	classesBits    = 16
	smallCountBits = 8
	countBits      = 32
)

// usualNodeBits is a little more than a node takes on average.
const usualNodeBits = 26

// MarshalBinary returns the model's stored form, from which
// [Regressor.UnmarshalBinary] restores exactly the same predictions.
func (r *Regressor) MarshalBinary() ([]byte, error) { return r.ensemble.marshal() }

// MarshalBinary returns the model's stored form, from which
// [Classifier.UnmarshalBinary] restores exactly the same predictions.
func (c *Classifier) MarshalBinary() ([]byte, error) { return c.ensemble.marshal() }

func (e *ensemble) marshal() ([]byte, error) {
	if len(e.groves) == 0 {
		return nil, errNotFitted
	}
	nodes := 0
	for _, g := range e.groves {
		for _, t := range g.trees {
			nodes += len(t.nodes)
		}
	}
	w := bitWriter{data: make([]byte, 0, nodes*usualNodeBits/8)}
	e.writeHeader(&w)
	for _, g := range e.groves {
		for i := range g.trees {
			e.writeTree(&w, &g.trees[i])
		}
	}
	return w.bytes(), nil
}

func (e *ensemble) writeHeader(w *bitWriter) {
	w.write(version, versionBits)
	w.write(uint32(e.classes), classesBits)
	if e.classes == 0 {
		writeScaling(w, e.target)
	}
	w.write(uint32(e.features()), countBits)
	for j, further := range e.further {
		w.write(1+further.count, smallCountBits)
		w.write(uint32(len(e.views[1+j].table)), countBits)
		for i := range 1 + further.count {
			writeView(w, &e.views[e.position(uint32(j), i)])
		}
	}
	w.write(uint32(len(e.groves)), smallCountBits)
	for _, g := range e.groves {
		w.write(g.lacks, countBits)
		w.write(uint32(len(g.trees)), countBits)
	}
}

func writeScaling(w *bitWriter, s scaling) {
	w.float(s.offset)
	w.float(s.factor)
}

func writeView(w *bitWriter, v *view) {
	known := func(k key) {
		if w.flag(k != unknownKey) {
			w.key(k)
		}
	}
	if v.table == nil {
		writeScaling(w, v.scaling)
	}
	for _, k := range v.table {
		known(k)
	}
	known(v.missing)
	for _, k := range &v.standIns {
		w.key(k)
	}
}

func (e *ensemble) writeTree(w *bitWriter, t *tree) {
	viewBits := e.viewBits()
	for stack := []uint32{0}; len(stack) > 0; {
		n := t.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		view, child := n.link&(1<<viewBits-1), n.link>>viewBits
		switch {
		case w.flag(view != 0):
			w.write(view, viewBits)
			w.key(n.word)
			stack = append(stack, child+1, child)
		case e.classes == 0:
			w.write(uint32(n.word), valueBits)
		case w.flag(int(n.word) >= e.classes):
			for _, share := range t.sharesOf(n.word, e.classes) {
				if w.flag(share > 0) {
					w.write(uint32(share-1), shareBits)
				}
			}
		default:
			w.write(uint32(n.word), e.classBits())
		}
	}
}

func (e *ensemble) classBits() int { return bits.Len(uint(e.classes - 1)) }

func (e *ensemble) headerBits() int {
	var w bitWriter
	e.writeHeader(&w)
	return w.written()
}

// splitBits returns the stored size of a split without its children.
func (e *ensemble) splitBits(threshold key) int { return 1 + e.viewBits() + storedKeyBits(threshold) }

// leafBits bounds the stored size of a leaf that holds the samples.
func (e *ensemble) leafBits(samples []sample) int {
	if e.classes == 0 {
		return 1 + valueBits
	}
	present := 1
	for i := 1; i < len(samples); i++ {
		if samples[i].class != samples[i-1].class {
			present++
		}
	}
	if present == 1 {
		return 2 + e.classBits()
	}
	return 2 + e.classes + present*shareBits
}
