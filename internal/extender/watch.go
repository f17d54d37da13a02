package extender

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/joulemap/joulemap/internal/placement"
)

// identity is all that an informer needs of an object's metadata.
type identity struct{ namespace, name, version string }

func identify(meta *metav1.ObjectMeta) identity {
	return identity{meta.Namespace, meta.Name, meta.ResourceVersion}
}

// GetObjectMeta implements [metav1.ObjectMetaAccessor].
func (i *identity) GetObjectMeta() metav1.Object {
	return &metav1.ObjectMeta{Namespace: i.namespace, Name: i.name, ResourceVersion: i.version}
}

// leanNode and leanPod are cached in place of Nodes and Pods, which take kilobytes each.
type (
	leanNode struct {
		identity
		host
	}
	leanPod struct {
		identity
		uid  types.UID
		node string
		cpu  int64
	}
)

// shrink is the informers' transform. It may be given its own result again.
func shrink(object any) (any, error) {
	switch object := object.(type) {
	case *corev1.Pod:
		return &leanPod{identify(&object.ObjectMeta), object.UID, object.Spec.NodeName, placement.CPURequest(object)}, nil
	case *corev1.Node:
		soft := slices.DeleteFunc(object.Spec.Taints, func(taint corev1.Taint) bool { return taint.Effect != corev1.TaintEffectPreferNoSchedule })
		return &leanNode{identify(&object.ObjectMeta), host{Node: *placement.NewNode(object, object.Annotations), exists: true, reluctance: soft}}, nil
	}
	return object, nil
}

// informers returns the two informers that keep the fleet up to date.
func (f *fleet) informers(config *rest.Config) (both [2]cache.Controller, err error) {
	config = rest.CopyConfig(config)
	config.ContentType = runtime.ContentTypeProtobuf
	core, err := corev1client.NewForConfig(config)
	if err != nil {
		return both, err
	}
	return [2]cache.Controller{
		informer(cache.NewListWatchFromClient(core.RESTClient(), "nodes", "", fields.Everything()), &corev1.Node{}, f.nodeChanged),
		informer(cache.NewListWatchFromClient(core.RESTClient(), "pods", "", placement.BoundPods), &corev1.Pod{}, f.podChanged),
	}, nil
}

func informer[Lean any](source cache.ListerWatcher, kind runtime.Object, changed func(before, after *Lean)) cache.Controller {
	_, controller := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: source,
		ObjectType:    kind,
		Transform:     shrink,
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(after any) { changed(nil, after.(*Lean)) },
			UpdateFunc: func(before, after any) { changed(before.(*Lean), after.(*Lean)) },
			DeleteFunc: func(before any) {
				if missed, ok := before.(cache.DeletedFinalStateUnknown); ok {
					before = missed.Obj
				}
				changed(before.(*Lean), nil)
			},
		},
	})
	return controller
}
