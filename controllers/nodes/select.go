package nodes

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/registry"
)

// Trust lists the namespaces whose resources may reach beyond their own.
type Trust []string

// Covers reports whether an object is in a trusted namespace.
func (t Trust) Covers(object metav1.Object) bool { return slices.Contains(t, object.GetNamespace()) }

// Check returns nil if an object may do what the action describes.
func (t Trust) Check(object metav1.Object, action string) *kinds.Refusal {
	if t.Covers(object) {
		return nil
	}
	return &kinds.Refusal{
		Reason:  v1alpha1.ReasonUntrustedNamespace,
		Message: fmt.Sprintf("resources in namespace %s may not %s: add it to the manager's --trusted-namespaces", object.GetNamespace(), action),
	}
}

// List returns the resources of a kind.
func List(ctx context.Context, cache client.Client, kind kinds.Kind, options ...client.ListOption) ([]v1alpha1.Object, error) {
	list, err := cache.Scheme().New(v1alpha1.GroupVersion.WithKind(kind.Name + "List"))
	if err != nil {
		return nil, err
	}
	if err := cache.List(ctx, list.(client.ObjectList), options...); err != nil {
		return nil, err
	}
	var objects []v1alpha1.Object
	err = meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(v1alpha1.Object))
		return nil
	})
	return objects, err
}

// All returns the cached Nodes by name. They must not be changed.
func All(ctx context.Context, cache client.Reader) ([]*corev1.Node, error) {
	var list corev1.NodeList
	err := cache.List(ctx, &list, client.UnsafeDisableDeepCopy)
	nodes := make([]*corev1.Node, len(list.Items))
	for i := range nodes {
		nodes[i] = &list.Items[i]
	}
	slices.SortFunc(nodes, func(a, b *corev1.Node) int { return strings.Compare(a.Name, b.Name) })
	return nodes, err
}

// Select returns the nodes that match every selector. A nil one matches all.
func Select(nodes []*corev1.Node, selectors ...*metav1.LabelSelector) ([]*corev1.Node, error) {
	nodes = slices.Clone(nodes)
	for _, spec := range selectors {
		if spec == nil {
			continue
		}
		selector, err := metav1.LabelSelectorAsSelector(spec)
		if err != nil {
			return nil, fmt.Errorf("selector: %w", err)
		}
		nodes = slices.DeleteFunc(nodes, func(node *corev1.Node) bool { return !selector.Matches(labels.Set(node.Labels)) })
	}
	return nodes, nil
}

// Ready reports whether a node's kubelet is healthy.
func Ready(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

// Changed passes nodes that come, go or are relabelled by someone else.
var Changed = predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool {
	return relabelled(e.ObjectOld, e.ObjectNew) || e.ObjectOld.GetUID() != e.ObjectNew.GetUID()
}}

// relabelled reports whether two versions of a node differ in a label that is not Joulemap's.
func relabelled(before, after metav1.Object) bool {
	covers := func(a, b map[string]string) bool {
		for key, value := range b {
			if other, found := a[key]; (!found || other != value) && !slices.Contains(ownKeys, key) {
				return false
			}
		}
		return true
	}
	return !covers(before.GetLabels(), after.GetLabels()) || !covers(after.GetLabels(), before.GetLabels())
}

// ownKeys are all labels and annotations that Joulemap may put on a Node.
var ownKeys = func() []string {
	keys := []string{v1alpha1.EnergyCostLabel}
	for _, kind := range registry.All {
		keys = append(keys, kind.NodeKeys...)
	}
	return keys
}()
