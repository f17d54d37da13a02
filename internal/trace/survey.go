package trace

import (
	"context"
	"maps"
	"slices"

	"github.com/joulemap/joulemap/internal/table"
)

// Disks returns the values that spec.disk can have for a file, as far as it can be read.
func Disks(ctx context.Context, input table.Input, mark table.DecimalMark) []string {
	b := newBuilder(&Set{}, Options{DecimalMark: mark})
	_ = b.readFile(ctx, input) // Read reports the faults
	if b.disks.chosen == "" {
		return nil
	}
	return append([]string{b.disks.chosen}, slices.Sorted(maps.Keys(b.disks.others))...)
}
