package training

import (
	"context"
	"errors"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/nodes"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

// Indexes of the cache.
const (
	// referenceIndex finds resources by their UID and by the ConfigMap that they read.
	referenceIndex = "references"
	ownerIndex     = "owner"
	// stepIndex finds the unfinished pods of per-node work by their node.
	stepIndex = "step"
)

// Prepare lets the reconcilers of all kinds find a resource's children and the gate
// see Jobs end, and exports the conditions. Call it once.
func Prepare(ctx context.Context, manager ctrl.Manager, gate *Gate) error {
	for _, child := range []client.Object{&batchv1.Job{}, &corev1.Pod{}, configMapMetadata()} {
		if err := manager.GetFieldIndexer().IndexField(ctx, child, ownerIndex, func(child client.Object) []string {
			if owner, ok := child.GetLabels()[v1alpha1.OwnerLabel]; ok {
				return []string{owner}
			}
			return nil
		}); err != nil {
			return err
		}
	}
	err := manager.GetFieldIndexer().IndexField(ctx, &corev1.Pod{}, stepIndex, func(object client.Object) []string {
		pod := object.(*corev1.Pod)
		if phase := pod.Status.Phase; pod.Labels[v1alpha1.StageLabel] != string(run.Collect) || phase == corev1.PodSucceeded || phase == corev1.PodFailed {
			return nil
		}
		return []string{pod.Spec.NodeName}
	})
	return errors.Join(err, gate.watch(ctx, manager), metrics.Registry.Register(conditions(manager.GetClient())))
}

func configMapMetadata() *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"}}
}

// children lists the cached objects that belong to the resource.
func (p *pass) children(ctx context.Context, list client.ObjectList) error {
	return p.cached.List(ctx, list, client.InNamespace(p.object.GetNamespace()), client.MatchingFields{ownerIndex: string(p.object.GetUID())})
}

// SetupWithManager registers the reconciler and its watches.
func (r *Reconciler) SetupWithManager(ctx context.Context, manager ctrl.Manager) error {
	r.cached, r.live, r.events = manager.GetClient(), manager.GetAPIReader(), manager.GetEventRecorder("joulemap")
	empty := r.Kind.New()
	if err := manager.GetFieldIndexer().IndexField(ctx, empty.Object(), referenceIndex, func(object client.Object) []string {
		references := []string{string(object.GetUID())}
		if data := object.(v1alpha1.Object).Source().ConfigMap; data != nil {
			references = append(references, "configmap/"+string(data.Name))
		}
		return references
	}); err != nil {
		return err
	}
	toOwner := func(ctx context.Context, child client.Object) []ctrl.Request {
		return r.requests(ctx, client.InNamespace(child.GetNamespace()), client.MatchingFields{referenceIndex: child.GetLabels()[v1alpha1.OwnerLabel]})
	}
	toOwnerOrReaders := func(ctx context.Context, configMap client.Object) []ctrl.Request {
		readers := r.requests(ctx, client.InNamespace(configMap.GetNamespace()), client.MatchingFields{referenceIndex: "configmap/" + configMap.GetName()})
		return slices.Concat(readers, toOwner(ctx, configMap))
	}
	watches := ctrl.NewControllerManagedBy(manager).
		Named(strings.ToLower(r.Kind.Name)).
		WithOptions(controller.Options{MaxConcurrentReconciles: 4}).
		For(empty.Object(), builder.WithPredicates(predicate.Or[client.Object](predicate.GenerationChangedPredicate{}, predicate.AnnotationChangedPredicate{}))).
		Watches(&batchv1.Job{}, handler.EnqueueRequestsFromMapFunc(toOwner)).
		Watches(&corev1.Pod{}, handler.EnqueueRequestsFromMapFunc(toOwner)).
		WatchesMetadata(configMapMetadata(), handler.EnqueueRequestsFromMapFunc(toOwnerOrReaders)).
		WatchesRawSource(source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
			r.queue = queue
			r.Reports.Notify(r.Kind.Name, queue)
			return nil
		}))
	_, publishes := empty.(kinds.Publisher)
	if _, answers := empty.(kinds.Answerer); answers && publishes {
		// A node that joins may be a new question.
		watches.Watches(&corev1.Node{}, handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []ctrl.Request {
			return r.requests(ctx)
		}), builder.WithPredicates(nodes.Changed))
	}
	return watches.Complete(r)
}

// requests names the cached resources that match.
func (r *Reconciler) requests(ctx context.Context, options ...client.ListOption) []ctrl.Request {
	objects, err := nodes.List(ctx, r.cached, r.Kind, options...)
	if err != nil {
		ctrl.LoggerFrom(ctx).Error(err, "Cannot list resources")
	}
	requests := make([]ctrl.Request, len(objects))
	for i, object := range objects {
		requests[i].NamespacedName = client.ObjectKeyFromObject(object)
	}
	return requests
}
