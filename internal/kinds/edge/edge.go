// Package edge is the EdgeClusterJob kind: adaptive k-means on one node or on
// each of many, with the energy that it took.
package edge

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

const kindName = "EdgeClusterJob"

// Kind is the EdgeClusterJob kind.
var Kind = kinds.Kind{
	Name:    kindName,
	New:     func() kinds.Resource { return resource{&v1alpha1.EdgeClusterJob{}} },
	Wrap:    func(object v1alpha1.Object) kinds.Resource { return resource{object.(*v1alpha1.EdgeClusterJob)} },
	Predict: predict,
	Report:  draw,
}

type resource struct{ *v1alpha1.EdgeClusterJob }

var _ interface {
	kinds.Collector
	kinds.Metered
	kinds.PodShaper
	kinds.Privileged
} = resource{}

func (r resource) Object() v1alpha1.Object { return r.EdgeClusterJob }

// FitInputs covers the choice of nodes where that is the choice of data.
func (r resource) FitInputs() string {
	inputs := struct {
		v1alpha1.EdgeFit
		NodeClass v1alpha1.NodeClass    `json:"nodeClass,omitempty"`
		Selector  *metav1.LabelSelector `json:"selector,omitempty"`
	}{EdgeFit: r.Spec.EdgeFit}
	if r.Spec.PerNode {
		inputs.NodeClass, inputs.Selector = r.Spec.Training.NodeClass, r.Spec.Training.Selector
	}
	return run.Hash(inputs)
}

func (r resource) SetFindings(documents ...json.RawMessage) error {
	return kinds.Overlay(&r.Status.EdgeFindings, documents)
}

// Metered leaves out the merge of a perNode run, which takes milliseconds.
func (r resource) Metered() bool { return !r.Spec.PerNode }
