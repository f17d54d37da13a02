package table

import "github.com/joulemap/joulemap/api/v1alpha1"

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

func (t *Tally) entry(reason string, where func() string) *v1alpha1.DroppedRows {
	for i := range *t {
		if (*t)[i].Reason == reason {
			return &(*t)[i]
		}
	}
	*t = append(*t, v1alpha1.DroppedRows{Reason: reason, First: where()})
	return &(*t)[len(*t)-1]
}
