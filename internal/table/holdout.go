package table

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
)

// blocks is the number of stretches of time that rows are cut into.
const blocks = 40

// Clock returns the first column of time stamps, or nil.
func (t *Table) Clock() *Column {
	if i := slices.IndexFunc(t.Columns, (*Column).isClock); i >= 0 {
		return t.Columns[i]
	}
	return nil
}

// Split is a division of rows into those to learn from and those to score on.
type Split struct{ Train, Test []int }

// SplitByTime cuts rows into 40 blocks by the clock, or in file order if it is
// nil, and holds out evenly spaced ones. Neighbouring rows of a time series are
// near copies, so a random split would flatter a model. It needs two rows.
func SplitByTime(rows []int, clock *Column, fraction float64) Split {
	if clock != nil {
		rows = slices.Clone(rows)
		slices.SortStableFunc(rows, func(a, b int) int { return cmp.Compare(clock.Values[a], clock.Values[b]) })
	}
	count := min(blocks, len(rows))
	held := heldOut(count, fraction)
	var split Split
	for i, row := range rows {
		// Block b is held out where b*held/count, shifted by a half, passes a whole number.
		block := i * count / len(rows)
		split.add(row, (2*(block+1)*held+count-1)/(2*count) > (2*block*held+count-1)/(2*count))
	}
	return split
}

// SplitByValue holds out the rows of a random fraction of a column's values.
// Gaps count as one value.
func SplitByValue(rows []int, column *Column, fraction float64, rng *rand.Rand) (Split, error) {
	key := func(row int) uint64 { return math.Float64bits(column.Values[row]) }
	rank := map[uint64]int{}
	for _, row := range rows {
		if _, seen := rank[key(row)]; !seen {
			rank[key(row)] = len(rank)
		}
	}
	if len(rank) < 2 {
		return Split{}, fmt.Errorf("spec.validation.groupBy: column %q has one value, so none can be held out", column.Name)
	}
	order, held := rng.Perm(len(rank)), heldOut(len(rank), fraction)
	var split Split
	for _, row := range rows {
		split.add(row, order[rank[key(row)]] < held)
	}
	return split, nil
}

func heldOut(count int, fraction float64) int {
	return min(max(1, int(math.Round(fraction*float64(count)))), count-1)
}

func (s *Split) add(row int, test bool) {
	if test {
		s.Test = append(s.Test, row)
	} else {
		s.Train = append(s.Train, row)
	}
}

// Sequence returns the rows from 0 up to count.
func Sequence(count int) []int {
	rows := make([]int, count)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// Gather returns the values of some rows.
func Gather[T float64 | int](values []T, rows []int) []T {
	gathered := make([]T, len(rows))
	for i, row := range rows {
		gathered[i] = values[row]
	}
	return gathered
}
