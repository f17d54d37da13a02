package forest

import (
	"errors"
	"fmt"
	"math"
)

var errDamaged = errors.New("forest: the stored model is damaged")

// UnmarshalBinary replaces the model by a stored one. Whatever the data, it
// and later predictions take time and memory in proportion to its length.
func (r *Regressor) UnmarshalBinary(data []byte) error {
	e, err := load(data)
	if err != nil {
		return err
	}
	if e.classes > 0 {
		return errors.New("forest: the stored model is a classifier, not a regressor")
	}
	r.ensemble = *e
	return nil
}

// UnmarshalBinary is as [Regressor.UnmarshalBinary].
func (c *Classifier) UnmarshalBinary(data []byte) error {
	e, err := load(data)
	if err != nil {
		return err
	}
	if e.classes == 0 {
		return errors.New("forest: the stored model is a regressor, not a classifier")
	}
	c.ensemble = *e
	return nil
}

func load(data []byte) (*ensemble, error) {
	r, e := &bitReader{data: data}, &ensemble{}
	if v := r.read(versionBits); v != version {
		return nil, fmt.Errorf("forest: the stored model has version %d, want %d", v, version)
	}
	if !e.readTarget(r) || !e.readFeatures(r) || !e.readGroves(r) {
		return nil, fmt.Errorf("%w in its header", errDamaged)
	}
	var scratch tree
	for _, g := range e.groves {
		for i := range g.trees {
			if !e.readTree(r, &scratch) {
				return nil, fmt.Errorf("%w in a tree", errDamaged)
			}
			g.trees[i] = scratch.clone()
		}
	}
	if r.left() >= 8 || r.read(r.left()) != 0 {
		return nil, fmt.Errorf("%w: data follows the last tree", errDamaged)
	}
	return e, nil
}

// readTarget, like each reader below, reports whether what it read is sound.
func (e *ensemble) readTarget(r *bitReader) (ok bool) {
	if e.classes = int(r.read(classesBits)); e.classes > 0 {
		return e.classes >= 2 && e.classes <= maxClasses
	}
	e.target, ok = readScaling(r)
	return ok && math.Abs(e.target.offset) <= maxTarget && e.target.factor >= 0.25/maxTarget
}

func (e *ensemble) readGroves(r *bitReader) bool {
	for range r.read(smallCountBits) {
		lacks, trees := r.read(countBits), r.read(countBits)
		if len(e.groves) > maxReserves || lacks >= uint32(e.features()) || trees < 1 || trees > maxTrees || int(trees) > r.left() {
			return false
		}
		e.groves = append(e.groves, grove{lacks, make([]tree, trees)})
	}
	return len(e.groves) > 0
}

func (e *ensemble) readFeatures(r *bitReader) bool {
	var features [][]view
	for range r.read(countBits) {
		count, categories := int(r.read(smallCountBits)), int(r.read(countBits))
		if count < 1 || count > 1+maxSignals || categories < 0 || categories > r.left() {
			return false
		}
		views := make([]view, count)
		for i := range views {
			if !readView(r, &views[i], categories) {
				return false
			}
		}
		features = append(features, views)
	}
	e.encoder = newEncoder(features)
	return len(features) > 0 && e.width() <= maxKeys
}

func readScaling(r *bitReader) (s scaling, ok bool) {
	s = scaling{r.float(), r.float()}
	fraction, _ := math.Frexp(s.factor)
	return s, math.Abs(s.offset) <= math.MaxFloat64 && math.Abs(fraction) == 0.5
}

func readView(r *bitReader, v *view, categories int) bool {
	known := func() key {
		if r.flag() {
			return r.key()
		}
		return unknownKey
	}
	ok := true
	if categories == 0 {
		v.scaling, ok = readScaling(r)
	} else {
		v.table = make([]key, categories)
	}
	for code := range v.table {
		v.table[code] = known()
	}
	v.missing = known()
	for i := range v.standIns {
		v.standIns[i] = r.key()
	}
	return ok && r.left() >= 0
}

// readTree overwrites t. Links are not stored but follow from the order of the
// nodes, so they always lead forward and stay inside the tree.
func (e *ensemble) readTree(r *bitReader, t *tree) bool {
	t.reset()
	viewBits := e.viewBits()
	for stack := append(make([]uint32, 0, 64), 0); len(stack) > 0; {
		at := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if !r.flag() {
			word, ok := e.readLeaf(r, t)
			if !ok || r.left() < 0 {
				return false
			}
			t.nodes[at] = node{word, at << viewBits}
			continue
		}
		view := r.read(viewBits)
		if view == 0 || int(view) >= e.width() || len(t.nodes)+2 > 1<<(32-viewBits) {
			return false
		}
		child := t.split(at, view, r.key(), viewBits)
		stack = append(stack, child+1, child)
	}
	return true
}

func (e *ensemble) readLeaf(r *bitReader, t *tree) (word key, ok bool) {
	if e.classes == 0 {
		word = key(r.read(valueBits))
		return word, math.Abs(wordValue(word)) <= 1
	}
	if !r.flag() {
		word = key(r.read(e.classBits()))
		return word, int(word) < e.classes
	}
	word, shares := t.addShares(e.classes)
	total := 0
	for class := range shares {
		if r.flag() {
			shares[class] = uint16(r.read(shareBits)) + 1
			total += int(shares[class])
		}
	}
	return word, total == wholeShare
}
