// Package energy is the EnergyModel kind: a node's energy level from its load.
package energy

import (
	"encoding/json"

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
	Served:  true,
	NodeKeys: []string{v1alpha1.EnergyLevelKey, v1alpha1.WattsAnnotation, v1alpha1.ConfidenceAnnotation,
		v1alpha1.UpdatedAnnotation, v1alpha1.SourceAnnotation, v1alpha1.ModelAnnotation},
}

type resource struct{ *v1alpha1.EnergyModel }

var _ kinds.Publisher = resource{}

func (r resource) Object() v1alpha1.Object { return r.EnergyModel }

func (r resource) FitInputs() string { return run.Hash(r.fitSpec()) }

func (r resource) SetFindings(documents ...json.RawMessage) error {
	return kinds.Overlay(&r.Status.EnergyFindings, documents)
}

// fitSpec returns the fields that shape the model. A model knows its features
// by the file's names, so those given by their live names are translated.
func (r resource) fitSpec() *v1alpha1.EnergyFit {
	spec := r.Spec.EnergyFit.DeepCopy()
	for _, names := range [][]v1alpha1.ColumnName{spec.Features, spec.Ignore} {
		for i, name := range names {
			for _, column := range r.Spec.Columns {
				if table.Key(string(name)) == table.Key(string(column.As)) {
					names[i] = column.Name
					break
				}
			}
		}
	}
	return spec
}
