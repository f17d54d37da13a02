package table

import "math"

// profile is what the choice of features needs to know of a column's values.
// It is gathered a run of rows at a time, so that they need not be kept.
type profile struct {
	rows, gaps int
	// start and last are the values of the first and the latest row.
	start, last float64
	// low and high bound the values that are not gaps.
	low, high float64
	// Of the steps from one row to the next, breaks are those that are not +1.
	breaks, rises, falls int
}

func (p *profile) observe(values []float64) {
	for _, value := range values {
		if p.rows == 0 {
			p.start, p.last, p.low, p.high = value, value, math.Inf(1), math.Inf(-1)
		} else if value != p.last+1 {
			p.breaks++
		}
		if value > p.last {
			p.rises++
		} else if value < p.last {
			p.falls++
		}
		if math.IsNaN(value) {
			p.gaps++
		} else {
			p.low, p.high = min(p.low, value), max(p.high, value)
		}
		p.rows, p.last = p.rows+1, value
	}
}

// profile covers the packed rows and those in Values.
func (c *Column) profile() profile {
	p := c.packed.profile
	p.observe(c.Values)
	return p
}

// Range returns the least and greatest of the values that are not gaps.
func Range(values []float64) [2]float64 {
	var p profile
	p.observe(values)
	return [2]float64{p.low, p.high}
}

// minSeries is the length below which a steady rise may be chance.
const minSeries = 20

// isCounter reports whether the values count the rows from 0 or 1, perhaps
// starting over now and then, as in files put end to end.
func (p profile) isCounter() bool {
	if p.rows < minSeries || p.start != 0 && p.start != 1 {
		return false
	}
	// A load swept from 0 to 100 percent counts up too, but does so in short runs.
	return p.breaks == 0 && p.rows > 101 || 200*(p.breaks+1) < p.rows
}

// isEpoch reports whether the values lie in this century as Unix time in
// seconds, milliseconds, microseconds or nanoseconds.
func (p profile) isEpoch() bool {
	unit := math.Pow(1000, math.Floor(math.Log10(p.low)/3)-3)
	return unit >= 1 && p.low/unit >= 1e9 && p.high/unit < 4e9
}

// isSteady reports whether the values keep rising, or keep falling.
func (p profile) isSteady() bool {
	most := max(p.rises, p.falls)
	return most >= minSeries && 100*min(p.rises, p.falls) <= most && 2*(p.rises+p.falls) > p.rows
}
