package forest

import "math"

// A category's mean contains each of its rows' own targets. Ordering by means
// that are little else would let the trees read the answer off a column of
// identifiers, and flatter the out-of-bag error.
const (
	// A category with fewer than rareRows rows takes the overall mean.
	rareRows = 3
	// A column is ordered by its means only if they vary at least minFRatio
	// times as much as chance would make them, or if chance explains under
	// maxChanceShare of the variance anyway.
	minFRatio      = 2
	maxChanceShare = 0.02
)

// categoryViews returns a column's code view, and a mean view for each signal that bears one.
func categoryViews(column Column, signals [][]float32) []view {
	c := indexCategories(column)
	views := []view{c.codeView()}
	for _, signal := range signals {
		if v, ok := c.meanView(signal); ok {
			views = append(views, v)
		}
	}
	return views
}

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

// meanView orders the categories by their mean signal, if that is trustworthy.
// Among all ways to part categories in two, the one with the least variance is
// a cut of this order (Fisher, 1958).
func (c categories) meanView(signal []float32) (v view, ok bool) {
	means := make([]float64, len(c.rows))
	rows, overall := float64(len(c.codes)), 0.0
	for i, code := range c.codes {
		means[code] += float64(signal[i])
		overall += float64(signal[i])
	}
	overall /= rows
	var groups, explained, residual float64
	for code, n := range c.rows {
		if n < rareRows {
			means[code] = overall
			continue
		}
		means[code] /= float64(n)
		groups++
		explained += float64(n) * (means[code] - overall) * (means[code] - overall)
	}
	for i, code := range c.codes {
		residual += (float64(signal[i]) - means[code]) * (float64(signal[i]) - means[code])
	}
	// Two categories have only one order, which the code view already gives.
	if groups <= 2 || groups > maxChanceShare*rows && explained/groups < minFRatio*residual/(rows-groups) {
		return view{}, false
	}
	return c.viewBy(func(code int) float32 { return float32(means[code]) }), true
}
