package starter

import (
	"fmt"
	"math"
	"regexp"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

// minGroups are the fewest groups that are worth holding some out of.
const minGroups = 4

var (
	// A result's name says which way it improves. Rates come first, as ops_s ends like a time.
	higherName = regexp.MustCompile(`(?i)score|throughput|iops|flops|(^|[^a-z])(ops|[qrt]ps|(req|requests|[kmg]i?b(it)?)[^a-z]s(ec)?)($|[^a-z])|per[^a-z]?sec`)
	lowerName  = regexp.MustCompile(`(?i)latency|duration|elapsed|time($|[^a-z])|seconds|[^a-z](s|sec|ms|us|ns)\)?$`)
	// repeatName matches the [table.Key] of a column that numbers the runs on one machine.
	repeatName = regexp.MustCompile(`^(repeat|repetition|iteration|run|trial)(id|no|number)?$`)
	// groupNames are the keys of columns that name related machines, the widest kinship first.
	groupNames = []string{"family", "instancefamily", "machinefamily", "series", "instancetype", "machinetype", "vmtype", "flavor",
		"machine", "machineid", "vm", "vmid", "instance", "instanceid", "node", "nodename", "host", "hostname", "server"}
)

// performance guesses what to predict, and which rows to hold out together.
func performance(d *draft, t *table.Table) error {
	var selection v1alpha1.ColumnSelection
	for _, column := range t.Columns {
		if repeatName.MatchString(table.Key(column.Name)) {
			selection.Ignore = append(selection.Ignore, v1alpha1.ColumnName(column.Name))
		}
	}
	needs := table.Needs{Categories: true, Gaps: true}
	usable, err := t.Select(selection, needs)
	if err != nil {
		return err
	}
	target := resultColumn(t, usable.Features)
	// A result with units in its cells must not lose its place to a column of hardware.
	if last := t.Columns[len(t.Columns)-1]; isResult(last.Name) && (target == nil || !isResult(target.Name)) {
		if _, err := t.Numbers("spec.target", last.Name); err != nil {
			return err
		}
	}
	if target == nil {
		return fmt.Errorf("%s: no column of varying numbers could be the target: %s", t.Name, table.List(t.Names()))
	}
	if err := t.DropGaps(target); err != nil {
		return err
	}
	needs.Roles = map[*table.Column]string{target: "the target"}
	if usable, err = t.Select(selection, needs); err != nil {
		return err
	}
	d.line("  # Guessed: the column to predict. List in ignore any other result that a new machine would lack.\n  target: %s", target.Name)
	if higherName.MatchString(target.Name) {
		d.line("  better: Higher # guessed from its name")
	} else if lowerName.MatchString(target.Name) {
		d.line("  better: Lower # guessed from its name")
	}
	d.ignore("these only number the runs", selection.Ignore)
	// The column that groups is no feature, so another must be left.
	if group := groupColumn(t); group != nil && group != target && !slices.Equal(usable.Features, []*table.Column{group}) {
		d.line("  # Guessed: rows that agree in this column are related, so they are held out together.\n  validation:\n    groupBy: %s", group.Name)
	} else {
		d.line("  # If a column tells related machines, name it in validation.groupBy to have them held out together.")
	}
	return nil
}

func isResult(name string) bool { return higherName.MatchString(name) || lowerName.MatchString(name) }

// resultColumn returns the column called score or target, or else the last that is named like a result, or else the last of numbers.
func resultColumn(t *table.Table, usable []*table.Column) *table.Column {
	for _, fits := range []func(name string) bool{
		func(name string) bool { return table.Key(name) == "score" || table.Key(name) == "target" },
		isResult,
		func(string) bool { return true },
	} {
		for _, column := range slices.Backward(t.Columns) {
			if column.Type == table.Numeric && slices.Contains(usable, column) && fits(column.Name) {
				return column
			}
		}
	}
	return nil
}

// groupColumn returns a column that is named like a group of machines and has enough values, each in several rows, or nil.
func groupColumn(t *table.Table) *table.Column {
	for _, name := range groupNames {
		i, err := table.Find(t.Names(), name)
		if err != nil || 5*t.Columns[i].Gaps() > t.Rows() {
			continue
		}
		values := slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(slices.Clone(t.Columns[i].Values), math.IsNaN))))
		if len(values) >= minGroups && 2*len(values) <= t.Rows() {
			return t.Columns[i]
		}
	}
	return nil
}
