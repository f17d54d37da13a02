package energy

import (
	"fmt"
	"math"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/powercurve"
)

// highLoad is the CPU load, in percent, that data must reach for its curve to need no warning.
const highLoad = 80

// loadMeasure is a way to compute the CPU load, in percent: Offset plus the sum of Terms.
type loadMeasure struct {
	Offset float64    `json:"offset"`
	Terms  []loadTerm `json:"terms"`
}

// loadTerm is a column, by its [table.Key], times a factor.
type loadTerm struct {
	Column string  `json:"column"`
	Factor float64 `json:"factor"`
}

// liveMeasures returns the measures by live names, best first. Idle time comes
// last, as its complement counts waiting for I/O as load.
func liveMeasures() []loadMeasure {
	return []loadMeasure{
		{0, []loadTerm{{table.Key("cpu_busy_percent"), 1}}},
		{0, []loadTerm{{table.Key("cpu_user_percent"), 1}, {table.Key("cpu_system_percent"), 1}}},
		{100, []loadTerm{{table.Key("cpu_idle_percent"), -1}}},
	}
}

// loadMeasures returns the measures by the file's names. The list ends with the
// first that spec.columns maps in full, so that mapping a lesser one changes nothing.
func (r resource) loadMeasures() []loadMeasure {
	if r.Spec.ClassColumn != "" {
		return nil
	}
	var measures []loadMeasure
	for _, measure := range liveMeasures() {
		mapped, usable := 0, true
		for i, term := range measure.Terms {
			if m := r.mappedTo(term.Column); m != nil {
				if measure.Terms[i] = (loadTerm{table.Key(string(m.Name)), term.Factor * m.Scale}); measure.Terms[i] != term {
					mapped++
				}
			} else if r.mappedFrom(term.Column) != nil {
				usable = false // the file's column of this name is some other feature
			}
		}
		if usable {
			measures = append(measures, measure)
		}
		if mapped == len(measure.Terms) {
			break
		}
	}
	return measures
}

// cpuLoad is a measure with its columns. The zero value has none.
type cpuLoad struct {
	loadMeasure
	columns []*table.Column
}

// findLoad returns the first measure whose columns the table has.
func (d *dataset) findLoad(measures []loadMeasure) cpuLoad {
	for _, measure := range measures {
		load := cpuLoad{loadMeasure: measure}
		for _, term := range measure.Terms {
			if i := slices.IndexFunc(d.Columns, func(c *table.Column) bool {
				return table.Key(c.Name) == term.Column && c.Type == table.Numeric && c.Gaps() < d.Rows()
			}); i >= 0 {
				load.columns = append(load.columns, d.Columns[i])
			}
		}
		if len(load.columns) == len(measure.Terms) {
			return load
		}
	}
	return cpuLoad{}
}

// curve returns a group's power curve, or nil, and warns of what the data leaves open.
func (f *fitter) curve(members rowGroup) *v1alpha1.PowerCurve {
	if f.load.columns == nil {
		return nil
	}
	load := slices.Repeat([]float64{f.load.Offset}, len(members.rows))
	for j, column := range f.load.columns {
		for i, row := range members.rows {
			load[i] += f.load.Terms[j].Factor * column.Values[row]
		}
	}
	subject := ""
	if f.group != nil {
		subject = fmt.Sprintf("group %q: ", table.Shorten(members.name))
	}
	fitted, err := powercurve.Fit(load, table.Gather(f.watts.Values, members.rows))
	if err != nil {
		f.Warn("%sno power curve from %s: %v; if the unit is not percent, set its scale in spec.columns", subject, table.List(table.Names(f.load.columns)), err)
		return nil
	}
	curve := &v1alpha1.PowerCurve{ObservedFromPercent: int32(math.Round(fitted.From)), ObservedToPercent: int32(math.Round(fitted.To))}
	for _, watts := range fitted.Watts {
		curve.Watts = append(curve.Watts, round(watts))
	}
	if curve.ObservedToPercent < highLoad {
		f.Warn("%sthe CPU load never stayed above %d%%, so the power curve is extrapolated from there", subject, curve.ObservedToPercent)
	}
	return curve
}
