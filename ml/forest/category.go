package forest

import (
	"math"
	"math/rand/v2"
)

const (
	// A category with fewer than rareRows rows would show the trees each row's
	// own target through its mean. Such a row trains on the mean of the other
	// folds instead, so a column of identifiers carries no signal and the
	// out-of-bag error stays honest.
	rareRows = 32
	folds    = 4
	// priorRows is the weight, in rows, of the overall mean in a category's mean.
	priorRows = 1
)

// categories indexes a categorical column. Missing is one more category, the last.
type categories struct {
	codes []int32 // by row
	rows  []int32 // by category
}

func indexCategories(column Column) categories {
	c := categories{make([]int32, len(column.Values)), make([]int32, column.Categories+1)}
	for i, v := range column.Values {
		code := column.Categories
		if !math.IsNaN(v) {
			code = int(v)
		}
		c.codes[i] = int32(code)
		c.rows[code]++
	}
	return c
}

// viewBy returns the view that orders the categories by position.
func (c categories) viewBy(position func(code int) float32) view {
	table := make([]key, len(c.rows))
	for code, rows := range c.rows {
		table[code] = unknownKey
		if rows > 0 {
			table[code] = keyOf(position(code))
		}
	}
	last := len(table) - 1
	return view{table: table[:last], missing: table[last]}
}

// codeView keeps all categories apart, including those that matter only
// together with another feature and so have equal means.
func (c categories) codeView() view {
	return c.viewBy(func(code int) float32 { return float32(code) })
}

// A substitute is the key that a training row takes in place of its view's.
type substitute struct {
	row int
	key key
}

// meanView orders the categories by their mean signal. Among all ways to part
// categories in two, the one with the least variance is a cut of this order
// (Fisher, 1958).
func (c categories) meanView(signal []float32, rng *rand.Rand) (view, []substitute) {
	type total struct{ sum, rows float64 }
	whole := make([]total, len(c.rows))
	byFold := make([][folds]total, len(c.rows))
	foldOf := make([]uint8, len(c.codes))
	prior := 0.0
	for i, code := range c.codes {
		y := float64(signal[i])
		prior += y
		whole[code] = total{whole[code].sum + y, whole[code].rows + 1}
		if c.rows[code] < rareRows {
			foldOf[i] = uint8(rng.IntN(folds))
			part := &byFold[code][foldOf[i]]
			*part = total{part.sum + y, part.rows + 1}
		}
	}
	prior /= float64(len(c.codes))
	mean := func(all, except total) float32 {
		return float32((all.sum - except.sum + priorRows*prior) / (all.rows - except.rows + priorRows))
	}
	var substitutes []substitute
	for i, code := range c.codes {
		if c.rows[code] < rareRows {
			substitutes = append(substitutes, substitute{i, keyOf(mean(whole[code], byFold[code][foldOf[i]]))})
		}
	}
	return c.viewBy(func(code int) float32 { return mean(whole[code], total{}) }), substitutes
}
