package trace

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/joulemap/joulemap/internal/table"
)

// maxDisks bounds the names that are kept for a message.
const maxDisks = 1000

// disks picks one disk's records from a file that may hold several.
type disks struct {
	// wanted is spec.disk. Without it the first disk is read, and any other is an error at the end.
	wanted string
	chosen string
	others map[string]bool
	// passed counts the records of other disks.
	passed int64
}

// picks reports whether the records of a disk are to be counted.
func picks[T text](d *disks, name T) bool {
	if d.chosen != "" && string(name) == d.chosen {
		return true
	}
	if d.chosen == "" && (d.wanted == "" || plainDisk(string(name)) == plainDisk(d.wanted)) {
		d.chosen = strings.Clone(string(name))
		return true
	}
	if d.others == nil {
		d.others = map[string]bool{}
	}
	if d.passed++; len(d.others) < maxDisks && !d.others[string(name)] {
		d.others[strings.Clone(string(name))] = true
	}
	return false
}

// plainDisk makes /dev/sda and sda one name, and 8:0 and 8,0 another.
func plainDisk(name string) string {
	return strings.ReplaceAll(strings.TrimPrefix(name, "/dev/"), ":", ",")
}

func (d *disks) check() error {
	names := slices.Sorted(maps.Keys(d.others))
	switch {
	case len(names) == 0:
		return nil
	case d.wanted == "":
		names = append(names, d.chosen)
		slices.Sort(names)
		return fmt.Errorf("it holds several disks: set spec.disk to one of %s", quoted(names))
	case d.chosen == "":
		return fmt.Errorf("spec.disk: there is no %q among %s", d.wanted, quoted(names))
	}
	return nil
}

// quoted lists names that may hold commas.
func quoted(names []string) string {
	for i, name := range names {
		names[i] = `"` + name + `"`
	}
	return table.List(names)
}
