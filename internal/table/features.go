package table

import (
	"fmt"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// MaxListed bounds the lists of columns and dropped rows in a status.
const MaxListed = 100

// Needs describes what a kind of model can learn from.
type Needs struct {
	// Roles are the columns that have another job, such as the target, by that job's name.
	Roles map[*Column]string
	// Categories admits columns of text.
	Categories bool
	// Gaps admits columns with many gaps. Otherwise one that would cost more
	// than a fifth of the rows is left out instead.
	Gaps bool
	// Constants admits columns with a single value.
	Constants bool
}

// Selection is the outcome of choosing features.
type Selection struct {
	Features []*Column
	unused   []v1alpha1.UnusedColumn
}

// Select chooses the features, and records why each other column is not one.
// They are ordered by name, so that a file's column order does not shape a model.
func (t *Table) Select(spec v1alpha1.ColumnSelection, needs Needs) (Selection, error) {
	listed, err := t.resolve("spec.features", spec.Features)
	if err != nil {
		return Selection{}, err
	}
	var selection Selection
	ignored := t.resolveIgnored(spec.Ignore)
	for _, column := range t.Columns {
		reason := column.unusable(needs)
		switch {
		case listed[column] && reason != "":
			return Selection{}, fmt.Errorf("spec.features: column %q of %s cannot be a feature: %s", column.Name, t.Name, reason)
		case listed[column], needs.Roles[column] != "":
		case len(listed) > 0:
			reason = "not in spec.features"
		case ignored[column]:
			reason = "in spec.ignore"
		default:
			if unfit := column.unfit(needs); unfit != "" {
				reason = unfit
			}
		}
		if column.warning != "" && !ignored[column] && (len(listed) == 0 || listed[column] || needs.Roles[column] != "") {
			t.Warn("%s", column.warning)
		}
		if reason != "" {
			selection.unused = append(selection.unused, v1alpha1.UnusedColumn{Name: Shorten(column.Name), Reason: reason})
			continue
		}
		if !listed[column] && slices.Contains(labelNames, Key(column.Name)) {
			t.Warn("%q is used as a feature; if it holds known answers, list it in spec.ignore", column.Name)
		}
		selection.Features = append(selection.Features, column)
	}
	if len(selection.Features) == 0 {
		return Selection{}, fmt.Errorf("%s: no column can be a feature: %s", t.Name, selection.excuses())
	}
	slices.SortStableFunc(selection.Features, func(a, b *Column) int {
		return slices.Compare([]byte(Key(a.Name)), []byte(Key(b.Name)))
	})
	return selection, nil
}

func (s Selection) excuses() string {
	excuses := make([]string, len(s.unused))
	for i, unused := range s.unused {
		excuses[i] = fmt.Sprintf("%s (%s)", unused.Name, unused.Reason)
	}
	return List(excuses)
}

func (t *Table) resolve(field string, names []v1alpha1.ColumnName) (map[*Column]bool, error) {
	columns := map[*Column]bool{}
	for _, name := range names {
		column, err := t.Column(field, string(name))
		if err != nil {
			return nil, err
		}
		columns[column] = true
	}
	return columns, nil
}

// resolveIgnored only warns of an absent column, so that one manifest serves
// files with and without it.
func (t *Table) resolveIgnored(names []v1alpha1.ColumnName) map[*Column]bool {
	columns := map[*Column]bool{}
	for _, name := range names {
		if column, err := t.Column("spec.ignore", string(name)); err == nil {
			columns[column] = true
		} else {
			t.Warn("spec.ignore: there is no column %q", name)
		}
	}
	return columns
}

// Report says for a status what became of the table's rows and columns.
func (t *Table) Report(selection Selection) v1alpha1.TableReport {
	features := Names(selection.Features[:min(len(selection.Features), MaxListed)])
	for i, name := range features {
		features[i] = Shorten(name)
	}
	return v1alpha1.TableReport{
		Features:      features,
		UnusedColumns: selection.unused[:min(len(selection.unused), MaxListed)],
		DroppedRows:   t.Dropped[:min(len(t.Dropped), MaxListed)],
		Warnings:      t.Warnings,
	}
}

// unusable says why a column cannot be a feature even on request.
func (c *Column) unusable(needs Needs) string {
	switch {
	case needs.Roles[c] != "":
		return needs.Roles[c]
	case c.Type == FreeText:
		return fmt.Sprintf("more than %d distinct texts", maxCategories)
	case c.Gaps() == c.packed.rows+len(c.Values):
		return "empty"
	case c.Type == Categorical && !needs.Categories:
		return "text: " + c.firstText
	}
	return ""
}

var (
	timeNames = []string{"time", "timestamp", "ts", "date", "datetime", "epoch", "unixtime", "second"}
	rowNames  = []string{"id", "index", "idx", "row", "rowid", "rownumber", "unnamed0", "unnamed1"}
	nodeNames = []string{"node", "nodename", "nodeid", "host", "hostname", "hostid", "machine", "machineid", "instance", "server", "serverid"}
	// labelNames suggest known answers, which would leak into a model.
	labelNames = []string{"label", "class", "target", "cluster"}
)

// unfit says why a column is not a feature unless it is asked for.
func (c *Column) unfit(needs Needs) string {
	key, p := Key(c.Name), c.profile()
	switch {
	case c.isClock() || slices.Contains(timeNames, key):
		return "time stamp"
	case slices.Contains(rowNames, key) || c.Type == Numeric && p.isCounter():
		return "row counter"
	case slices.Contains(nodeNames, key):
		return "node name"
	case p.gaps == p.rows:
		return ""
	case p.low == p.high && !needs.Constants && (p.gaps == 0 || !needs.Gaps):
		return "constant"
	case !needs.Gaps && 5*p.gaps > p.rows:
		return fmt.Sprintf("no value in %d of %d rows", p.gaps, p.rows)
	}
	return ""
}

// isClock reports whether the column holds dates, or numbers that are named
// like a time or keep rising, and lie in this century as Unix time in
// seconds, milliseconds, microseconds or nanoseconds.
func (c *Column) isClock() bool {
	if c.Type != Numeric {
		return c.Type == Temporal
	}
	p := c.profile()
	return p.isEpoch() && (p.isSteady() || slices.Contains(timeNames, Key(c.Name)))
}
