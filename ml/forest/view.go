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
	leads    bool // whether this is its feature's first view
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

// A span is the positions of one feature's views in a row of keys.
type span struct{ first, count uint32 }

// An encoder turns rows into keys. Position 0 of every row holds missingKey,
// for leaves to compare with; views[0] only keeps its place.
type encoder struct {
	features []span
	views    []view
}

func (e *encoder) add(views []view) {
	if e.views == nil {
		e.views = make([]view, 1)
	}
	views[0].leads = true
	e.features = append(e.features, span{uint32(len(e.views)), uint32(len(views))})
	e.views = append(e.views, views...)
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
		for j, feature := range e.features {
			values := x[j].Values[first+from : first+min(from+encodeRows, rows)]
			for position := feature.first; position < feature.first+feature.count; position++ {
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
