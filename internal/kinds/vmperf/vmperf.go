// Package vmperf is the VMPerformanceModel kind: a machine's performance from
// its hardware, software, configuration and load, by a random forest.
package vmperf

import (
	"encoding/json"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

const kindName = "VMPerformanceModel"

// Kind is the VMPerformanceModel kind.
var Kind = kinds.Kind{
	Name:      kindName,
	New:       func() kinds.Resource { return resource{&v1alpha1.VMPerformanceModel{}} },
	Wrap:      func(object v1alpha1.Object) kinds.Resource { return resource{object.(*v1alpha1.VMPerformanceModel)} },
	Predict:   predict,
	Report:    draw,
	Collected: collectedTable,
	NodeKeys:  []string{v1alpha1.PerformanceAnnotation},
}

type resource struct{ *v1alpha1.VMPerformanceModel }

var _ interface {
	kinds.Answerer
	kinds.Collector
	kinds.PodShaper
	kinds.Privileged
	kinds.Publisher
} = resource{}

func (r resource) Object() v1alpha1.Object { return r.VMPerformanceModel }

func (r resource) FitInputs() string {
	return run.Hash(struct {
		v1alpha1.PerformanceFit
		Benchmark *v1alpha1.Benchmark `json:"benchmark,omitempty"`
	}{r.Spec.PerformanceFit, r.Spec.Data.Benchmark})
}

func (r resource) SetFindings(documents ...json.RawMessage) error {
	return kinds.Overlay(&r.Status.PerformanceFindings, documents)
}
