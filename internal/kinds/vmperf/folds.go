package vmperf

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/joulemap/joulemap/internal/table"
)

const (
	// Further folds are held out, up to maxFolds, until enoughRows have been.
	// One fold of a small table is too few groups to size an interval by.
	maxFolds   = 10
	enoughRows = 4000
	// A column groups the rows by default if it has minGroups values and two rows for each.
	minGroups = 20
)

// folds returns ways to hold out a fraction of the groups, no row twice, and says what a group is.
func (d *dataset) folds(fraction float64, rng *rand.Rand) ([]table.Split, string, error) {
	groups, count, by, err := d.groups()
	if err != nil {
		return nil, "", err
	}
	held := min(max(1, int(math.Round(fraction*float64(count)))), count-1)
	order := rng.Perm(count)
	var folds []table.Split
	for fold, rows := 0, 0; fold < min(maxFolds, (count+held/2)/held) && rows < enoughRows; fold++ {
		split := table.Split{Train: make([]int, 0, len(groups))}
		for row, group := range groups {
			if order[group]/held == fold {
				split.Test = append(split.Test, row)
			} else {
				split.Train = append(split.Train, row)
			}
		}
		folds, rows = append(folds, split), rows+len(split.Test)
	}
	return folds, by, nil
}

// groups numbers each row's group. Repeats of one machine on both sides of a
// split would flatter the scores and narrow the intervals.
func (d *dataset) groups() (groups []int, count int, by string, err error) {
	if column := d.groupBy; column != nil {
		if groups, count = number(column); column.Type == table.FreeText {
			err = fmt.Errorf("spec.validation.groupBy: column %q has too many different texts; number the groups instead", column.Name)
		} else if count < 2 {
			err = fmt.Errorf("spec.validation.groupBy: column %q has one value, so none can be held out", column.Name)
		}
		return groups, count, table.Shorten(column.Name), err
	}
	if column := d.finestText(); column != nil {
		groups, count = number(column)
		return groups, count, table.Shorten(column.Name), nil
	}
	if groups, count = number(d.Features...); count >= 2 {
		return groups, count, "rows with equal features", nil
	}
	return table.Sequence(d.Rows()), d.Rows(), "single rows", nil
}

// finestText returns the column of text that parts the rows into the most
// groups of repeats, such as a machine's or a family's name, or nil.
func (d *dataset) finestText() *table.Column {
	var finest *table.Column
	for _, column := range d.Columns {
		values := len(column.Categories)
		if values < minGroups || 2*values > d.Rows() || finest != nil && values <= len(finest.Categories) {
			continue
		}
		groups, count := number(column)
		sizes := make([]int, count)
		for _, group := range groups {
			sizes[group]++
		}
		if 4*slices.Max(sizes) <= d.Rows() {
			finest = column
		}
	}
	return finest
}

// number gives rows that agree in all the columns the same number, from 0.
func number(columns ...*table.Column) (groups []int, count int) {
	hashes := make([]uint64, len(columns[0].Values))
	for _, column := range columns {
		for row, value := range column.Values {
			mixed := (hashes[row] ^ math.Float64bits(value)) * 0x9e3779b97f4a7c15
			hashes[row] = mixed ^ mixed>>32
		}
	}
	groups, seen := make([]int, len(hashes)), map[uint64]int{}
	for row, hash := range hashes {
		group, known := seen[hash]
		if !known {
			group = len(seen)
			seen[hash] = group
		}
		groups[row] = group
	}
	return groups, len(seen)
}
