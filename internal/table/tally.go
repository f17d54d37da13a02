package table

import (
	"fmt"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// Tally counts rows by the reason for leaving them out.
type Tally []v1alpha1.DroppedRows

// Add counts one row. where is only called for a reason's first row.
func (t *Tally) Add(reason string, where func() string) {
	t.entry(reason, where).Rows++
}

// Merge adds all of other's counts.
func (t *Tally) Merge(other Tally) {
	for _, dropped := range other {
		t.entry(dropped.Reason, func() string { return dropped.First }).Rows += dropped.Rows
	}
}

// Tell gives warn a sentence for each reason, with a prefix in front of the reason.
func (t Tally) Tell(prefix string, warn func(string)) {
	for _, dropped := range t {
		warn(fmt.Sprintf("%s: %s%s (%d in all)", dropped.First, prefix, dropped.Reason, dropped.Rows))
	}
}

func (t *Tally) entry(reason string, where func() string) *v1alpha1.DroppedRows {
	for i := range *t {
		if (*t)[i].Reason == reason {
			return &(*t)[i]
		}
	}
	*t = append(*t, v1alpha1.DroppedRows{Reason: reason, First: where()})
	return &(*t)[len(*t)-1]
}

// maxWarnings bounds a status's list of them.
const maxWarnings = 20

// Warnings name things in the data that deserve a look.
type Warnings []string

// Warn adds a warning, unless it is there already or there are many.
func (w *Warnings) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); len(*w) < maxWarnings && !slices.Contains(*w, warning) {
		*w = append(*w, warning)
	}
}
