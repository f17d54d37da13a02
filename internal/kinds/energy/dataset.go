package energy

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/table"
)

const (
	defaultTarget = "power_w"
	maxClasses    = 64
	maxGroups     = 64
	maxFeatures   = 512
	// minRows is the fewest that leave something to learn from and to hold out.
	minRows = 8
)

// dataset is a table with its columns in their roles, and its unusable rows gone.
type dataset struct {
	*table.Table
	table.Selection
	// Exactly one of watts and class is set. The others may be nil.
	watts, class, group, holdOut *table.Column
}

func (r resource) read(ctx context.Context, spec *v1alpha1.EnergyFit, env kinds.Env) (*dataset, error) {
	t, err := table.Read(ctx, env.Inputs, table.Options{
		DecimalMark: table.DecimalMark(r.Spec.Data.DecimalMark),
		Labels:      []string{string(spec.ClassColumn), r.groupColumn()},
	})
	if err != nil {
		return nil, err
	}
	groupBy := spec.GroupBy
	if slices.Contains(t.Names(), r.groupColumn()) {
		groupBy = v1alpha1.ColumnName(r.groupColumn())
	}
	d, roles := &dataset{Table: t}, map[*table.Column]string{}
	if spec.ClassColumn == "" {
		if d.watts, err = t.Numbers("spec.target", string(cmp.Or(spec.Target, defaultTarget))); err != nil {
			return nil, err
		}
		roles[d.watts] = "the target"
	}
	for _, role := range []struct {
		field  string
		name   v1alpha1.ColumnName
		column **table.Column
	}{
		{"spec.validation.groupBy", spec.Validation.GroupBy, &d.holdOut},
		{"spec.groupBy", groupBy, &d.group},
		{"spec.classColumn", spec.ClassColumn, &d.class},
	} {
		if role.name != "" {
			if *role.column, err = t.Column(role.field, string(role.name)); err != nil {
				return nil, err
			}
			roles[*role.column] = role.field
		}
	}
	if err := cmp.Or(limit("spec.classColumn", d.class, maxClasses), limit("spec.groupBy", d.group, maxGroups)); err != nil {
		return nil, err
	}
	if err := t.DropGaps(d.watts, d.class, d.group); err != nil {
		return nil, err
	}
	if err := d.dropImpossibleWatts(); err != nil {
		return nil, err
	}
	if d.Selection, err = t.Select(spec.ColumnSelection, table.Needs{Roles: roles}); err != nil {
		return nil, err
	}
	if len(d.Features) > maxFeatures {
		return nil, fmt.Errorf("%s has %d features and the limit is %d: choose some with spec.features", t.Name, len(d.Features), maxFeatures)
	}
	return d, t.DropGaps(d.Features...)
}

func limit(field string, column *table.Column, most int) error {
	if column != nil && (len(column.Categories) > most || column.Type == table.FreeText) {
		return fmt.Errorf("%s: column %q has more than %d different values", field, column.Name, most)
	}
	return nil
}

// dropImpossibleWatts removes what only a faulty meter reports: nothing, or a
// hundred times more than the upper quartile of its group.
func (d *dataset) dropImpossibleWatts() error {
	if d.watts == nil {
		return nil
	}
	if err := d.Drop(func(row int) string {
		if d.watts.Values[row] <= 0 {
			return "watts are zero or less"
		}
		return ""
	}); err != nil {
		return err
	}
	ceilings := make([]float64, d.Rows())
	for _, group := range d.groups() {
		ceiling := 100 * percentile(d.sortedWatts(group.rows), 75)
		for _, row := range group.rows {
			ceilings[row] = ceiling
		}
	}
	return d.Drop(func(row int) string {
		if d.watts.Values[row] > ceilings[row] {
			return "watts are over 100 times the usual"
		}
		return ""
	})
}

// rowGroup is the rows of one model.
type rowGroup struct {
	name string
	rows []int
}

// groups returns the groups that have rows, by name.
func (d *dataset) groups() []rowGroup {
	groups := []rowGroup{{}}
	if d.group != nil {
		groups = make([]rowGroup, len(d.group.Categories))
		for i, name := range d.group.Categories {
			groups[i].name = name
		}
	}
	for row := range d.Rows() {
		i := 0
		if d.group != nil {
			i = int(d.group.Values[row])
		}
		groups[i].rows = append(groups[i].rows, row)
	}
	return slices.DeleteFunc(groups, func(group rowGroup) bool { return len(group.rows) == 0 })
}

// learnable returns the groups with enough rows for a model, and counts the other rows as dropped.
func (d *dataset) learnable() ([]rowGroup, error) {
	if d.class != nil && len(d.class.Categories) < 2 {
		return nil, fmt.Errorf("%s: spec.classColumn: column %q has only one value", d.Name, d.class.Name)
	}
	var groups []rowGroup
	for _, group := range d.groups() {
		if len(group.rows) >= minRows {
			groups = append(groups, group)
			continue
		}
		for _, row := range group.rows {
			d.Dropped.Add(fmt.Sprintf("in a group of fewer than %d rows", minRows), func() string { return d.Position(row) })
		}
	}
	switch {
	case len(groups) > 0:
		return groups, nil
	case d.group == nil:
		return nil, fmt.Errorf("%s: %d usable rows; a model needs %d", d.Name, d.Rows(), minRows)
	}
	return nil, fmt.Errorf("spec.groupBy: no group in %s has the %d rows that a model needs", d.Name, minRows)
}

// describe names a group's rows in a message.
func (d *dataset) describe(group rowGroup) string {
	if d.group == nil {
		return d.Name
	}
	return fmt.Sprintf("%s, group %q", d.Name, table.Shorten(group.name))
}

// features returns the feature values of some rows, a slice for each feature.
func (d *dataset) features(rows []int) table.Batch {
	batch := make(table.Batch, len(d.Features))
	for i, column := range d.Features {
		batch[i] = table.Gather(column.Values, rows)
	}
	return batch
}

// ranges returns the least and greatest value of each feature in some rows.
func (d *dataset) ranges(rows []int) [][2]float64 {
	ranges := make([][2]float64, len(d.Features))
	for i, column := range d.Features {
		ranges[i] = table.Range(table.Gather(column.Values, rows))
	}
	return ranges
}

// sample draws at most so many rows, and keeps their order. Taking every nth
// instead would miss whole nodes in a file that lists them in turn.
func sample(rows []int, most int, rng *rand.Rand) []int {
	if len(rows) <= most {
		return rows
	}
	drawn := make([]int, 0, most)
	for i, row := range rows {
		if rng.IntN(len(rows)-i) < most-len(drawn) {
			drawn = append(drawn, row)
		}
	}
	return drawn
}

// sortedWatts returns the watts of some rows in rising order.
func (d *dataset) sortedWatts(rows []int) []float64 {
	watts := table.Gather(d.watts.Values, rows)
	slices.Sort(watts)
	return watts
}

// percentile interpolates linearly between sorted values.
func percentile(sorted []float64, percent float64) float64 {
	index, fraction := math.Modf(percent / 100 * float64(len(sorted)-1))
	low := sorted[int(index)]
	return low + fraction*(sorted[min(int(index)+1, len(sorted)-1)]-low)
}
