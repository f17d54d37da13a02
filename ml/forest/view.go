package forest

import (
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
)

// standIns is how many quantiles of a view the trees share out among
// themselves in place of an unknown value. The prediction then averages over
// what the value might have been, and the trees' spread shows how much it matters.
const standIns = 16

// A view turns a column's values into keys.
type view struct {
	scaling        // for a number
	table    []key // for a category, by code
	missing  key
	standIns [standIns]key
}

func (v *view) key(value float64) key {
	switch {
	case math.IsNaN(value):
		return v.missing
	case v.table == nil:
		return keyOf(v.apply(value))
	case isCode(value, len(v.table)):
		return v.table[int(value)]
	}
	return unknownKey
}

// numericViews returns one view of a complete column. A column with gaps gets
// its mirror image too, so that a cut can send the gaps either way.
func numericViews(values []float64) []view {
	s, present := scalingOf(values)
	if present == len(values) {
		return []view{{scaling: s, missing: unknownKey}}
	}
	return []view{{scaling: s}, {scaling: scaling{s.offset, -s.factor}}}
}

// A span is the positions of a feature's further views in a row of keys.
type span struct{ first, count uint32 }

// An encoder turns rows into keys. Position 0 of a row holds missingKey, for
// leaves to compare with. Then come the features' first views, which keep all
// of a feature's values apart, and then their further views.
type encoder struct {
	further []span // by feature
	views   []view // by position
}

func newEncoder(features [][]view) encoder {
	e := encoder{views: make([]view, 1+len(features))}
	for j, views := range features {
		e.views[1+j] = views[0]
		e.further = append(e.further, span{uint32(len(e.views)), uint32(len(views) - 1)})
		e.views = append(e.views, views[1:]...)
	}
	return e
}

func (e *encoder) features() int { return len(e.further) }

// position returns where a feature's i-th view is in a row.
func (e *encoder) position(feature, i uint32) uint32 {
	position := e.further[feature].first + i - 1
	if i == 0 {
		position = 1 + feature
	}
	return position
}

// width is the number of keys in a row.
func (e *encoder) width() int { return len(e.views) }

// viewBits is the number of bits that hold a position in a row.
func (e *encoder) viewBits() int { return bits.Len(uint(e.width() - 1)) }

// A gap is a key that each tree must replace by its stand-in.
type gap struct{ row, view uint32 }

// encodeRows is how many rows are encoded column by column before moving on,
// so that their keys stay in the cache.
const encodeRows = 256

// encode fills keys with the rows of x from first on, and returns their gaps.
func (e *encoder) encode(keys []key, x []Column, first int) []gap {
	var gaps []gap
	width := e.width()
	rows := len(keys) / width
	for from := 0; from < rows; from += encodeRows {
		for j, further := range e.further {
			values := x[j].Values[first+from : first+min(from+encodeRows, rows)]
			for nth := range 1 + further.count {
				position := e.position(uint32(j), nth)
				v, at := &e.views[position], from*width+int(position)
				for i, value := range values {
					k := v.key(value)
					if k == unknownKey {
						gaps = append(gaps, gap{uint32(from + i), position})
					}
					keys[at+i*width] = k
				}
			}
		}
	}
	return gaps
}

// chooseStandIns takes each view's stand-ins from a sample of the training keys.
func (e *encoder) chooseStandIns(keys []key, rng *rand.Rand) {
	const perQuantile = 8
	var rows [standIns * perQuantile]int
	for i := range rows {
		rows[i] = rng.IntN(len(keys) / e.width())
	}
	for position := 1; position < e.width(); position++ {
		var drawn [len(rows)]key
		for i, row := range rows {
			drawn[i] = keys[row*e.width()+position]
		}
		slices.Sort(drawn[:])
		for i := range standIns {
			// Striding by 7 spreads even a few trees over the whole range.
			e.views[position].standIns[i] = drawn[(7*i+8)%standIns*perQuantile+perQuantile/2]
		}
	}
}
