// Package energy is the EnergyModel kind: a node's watts and energy level from its load.
package energy

import (
	"encoding/json"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
)

const kindName = "EnergyModel"

// Kind is the EnergyModel kind.
var Kind = kinds.Kind{
	Name:    kindName,
	New:     func() kinds.Resource { return resource{&v1alpha1.EnergyModel{}} },
	Wrap:    func(object v1alpha1.Object) kinds.Resource { return resource{object.(*v1alpha1.EnergyModel)} },
	Predict: predict,
	Report:  draw,
	Served:  true,
	NodeKeys: []string{v1alpha1.EnergyLevelKey, v1alpha1.WattsAnnotation, v1alpha1.ConfidenceAnnotation,
		v1alpha1.UpdatedAnnotation, v1alpha1.SourceAnnotation, v1alpha1.ModelAnnotation, v1alpha1.PowerCurveAnnotation,
		v1alpha1.PowerScopeAnnotation},
}

type resource struct{ *v1alpha1.EnergyModel }

var _ interface {
	kinds.Collector
	kinds.Continuer
	kinds.Historian
	kinds.Publisher
	kinds.SelfMending
} = resource{}

func (r resource) Object() v1alpha1.Object { return r.EnergyModel }

func (r resource) FitInputs() string {
	return run.Hash(struct {
		*v1alpha1.EnergyFit
		Load        []loadMeasure           `json:"load,omitempty"`
		Calibration *v1alpha1.Calibration   `json:"calibration,omitempty"`
		Curve       *v1alpha1.DeclaredCurve `json:"curve,omitempty"`
	}{r.fitSpec(), r.loadMeasures(), r.Spec.Data.Calibration, r.Spec.Data.Curve})
}

func (r resource) SetFindings(documents ...json.RawMessage) error {
	return kinds.Overlay(&r.Status.EnergyFindings, documents)
}

// fitSpec returns the fields that shape the model. A model knows its features
// by the file's names, so those given by their live names are translated.
func (r resource) fitSpec() *v1alpha1.EnergyFit {
	spec := r.Spec.EnergyFit.DeepCopy()
	for _, names := range [][]v1alpha1.ColumnName{spec.Features, spec.Ignore} {
		for i, name := range names {
			if mapping := r.mappedTo(string(name)); mapping != nil {
				names[i] = mapping.Name
			}
		}
	}
	return spec
}

// mappedTo returns the entry of spec.columns for a live feature, or nil.
func (r resource) mappedTo(live string) *v1alpha1.ColumnMapping {
	return r.mapping(func(m v1alpha1.ColumnMapping) bool { return table.Key(string(m.As)) == table.Key(live) })
}

// mappedFrom returns the entry of spec.columns for a column of the file, or nil.
func (r resource) mappedFrom(column string) *v1alpha1.ColumnMapping {
	return r.mapping(func(m v1alpha1.ColumnMapping) bool { return table.Key(string(m.Name)) == table.Key(column) })
}

func (r resource) mapping(matches func(v1alpha1.ColumnMapping) bool) *v1alpha1.ColumnMapping {
	if i := slices.IndexFunc(r.Spec.Columns, matches); i >= 0 {
		return &r.Spec.Columns[i]
	}
	return nil
}
