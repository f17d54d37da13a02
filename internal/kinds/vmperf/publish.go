package vmperf

import (
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
)

// maxShapes keeps the request to a worker, and the status, small.
const maxShapes = 250

func (r resource) Publish() *v1alpha1.Publish {
	if r.Spec.Publish == nil {
		return nil
	}
	return &r.Spec.Publish.Publish
}

func (r resource) SetNodeCounts(counts *v1alpha1.NodeCounts) { r.Status.Nodes = counts }

func (r resource) shape(node *corev1.Node) shape {
	s := shapeOf(run.NodeOf(node))
	if benchmark := r.Spec.Data.Benchmark; benchmark != nil && s.InstanceType == "" {
		// A selector that cannot be read is reported by the run.
		if selector, err := metav1.LabelSelectorAsSelector(benchmark.Selector); benchmark.Selector == nil || err == nil && selector.Matches(labels.Set(node.Labels)) {
			s.Node = node.Name
		}
	}
	s.Labels = map[string]string{}
	for feature, label := range r.Spec.Publish.Labels {
		s.Labels[feature] = node.Labels[label]
	}
	return s
}

// shapes returns the nodes' distinct shapes in a fixed order, so that a node
// like one that is there already asks nothing new.
func (r resource) shapes(nodes []*corev1.Node) []shape {
	byID := map[string]shape{}
	for _, node := range nodes {
		if s := r.shape(node); len(byID) < maxShapes {
			byID[run.Hash(s)] = s
		}
	}
	var shapes []shape
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		shapes = append(shapes, byID[id])
	}
	return shapes
}

// marker looks nodes up in the status, where a worker has left a prediction for each shape.
type marker struct {
	resource
	values map[string]float64
}

func (r resource) Marker(*model.File) (kinds.Marker, error) {
	m := marker{r, map[string]float64{}}
	for _, s := range r.Status.NodeShapes {
		m.values[s.ID] = s.Value
	}
	return m, nil
}

func (marker) Interval() time.Duration { return 0 }

func (m marker) Mark(subject kinds.Subject) (kinds.Marks, error) {
	id := run.Hash(m.shape(subject.Node))
	value, found := m.values[id]
	switch {
	case found:
		performance := v1alpha1.Performance{Value: value, Target: m.Status.Target, Better: string(m.Spec.Better)}
		return kinds.Marks{Annotations: map[string]string{v1alpha1.PerformanceAnnotation: string(run.JSON(performance))}}, nil
	case slices.Contains(m.Status.BlankShapes, id):
		return kinds.Marks{}, kinds.Refuse(v1alpha1.ReasonMissingFeatures, "it gives none of the model's features: name its labels in spec.publish.labels")
	case len(m.values)+len(m.Status.BlankShapes) == maxShapes:
		return kinds.Marks{}, kinds.Refuse(v1alpha1.ReasonInvalidSpec,
			"the selected nodes are of more than %d shapes: narrow spec.publish.selector, or label like nodes with %s", maxShapes, corev1.LabelInstanceTypeStable)
	}
	return kinds.Marks{}, kinds.Refuse(v1alpha1.ReasonNoModel, "there is no prediction for a node of its shape yet")
}
