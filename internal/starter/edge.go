package starter

import (
	"regexp"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

// answerName matches the [table.Key] of a column that holds known answers.
var answerName = regexp.MustCompile(`^(true|known|actual)?(labels?|class|target|cluster|category|species|groundtruth)(id|label)?$`)

// edge keeps known answers out of the clustering.
func edge(d *draft, t *table.Table) error {
	var selection v1alpha1.ColumnSelection
	for _, column := range t.Columns {
		if answerName.MatchString(table.Key(column.Name)) {
			selection.Ignore = append(selection.Ignore, v1alpha1.ColumnName(column.Name))
		}
	}
	selected, err := t.Select(selection, table.Needs{})
	if err != nil {
		return err
	}
	d.line("  # Clusters by %s.", table.List(table.Names(selected.Features)))
	d.ignore("these hold known answers", selection.Ignore)
	return nil
}

// ignore adds spec.ignore, if there is anything to list.
func (d *draft) ignore(guess string, columns []v1alpha1.ColumnName) {
	if len(columns) > 0 {
		d.line("  # Guessed from the names: " + guess + ".\n  ignore:")
	}
	for _, column := range columns {
		d.line("    - %s", string(column))
	}
}
