// Package nodes is the only writer of Nodes. It gives each node the marks that
// publishing resources call for, and removes all others of Joulemap's.
package nodes

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/predicate"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/registry"
)

const (
	// sweepInterval is the longest time between passes. They undo edits to Joulemap's keys.
	sweepInterval = time.Minute
	// parallelism bounds the nodes that are read or written at once.
	parallelism = 32
)

// Writer reconciles the whole fleet in one pass, since resources compete for nodes.
type Writer struct {
	// Namespace is where the agents run. Pods elsewhere are never believed.
	Namespace string
	Trusted   Trust
	Reports   *Reports

	cached client.Client
	live   client.Reader
	gauges gauges
	// outdated are the versions of Nodes that a patch has replaced. Until the cache
	// moves on from one, the patch is not sent again.
	outdated map[types.UID]string
	// publications persist from pass to pass, by their resource's UID.
	publications map[types.UID]*publication
}

// SetupWithManager registers the writer, its watches and its metrics.
func (w *Writer) SetupWithManager(manager ctrl.Manager) error {
	w.cached, w.live = manager.GetClient(), manager.GetAPIReader()
	if err := metrics.Registry.Register(&w.gauges); err != nil {
		return err
	}
	fleet := handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []ctrl.Request {
		return []ctrl.Request{{NamespacedName: types.NamespacedName{Name: "fleet"}}}
	})
	watches := ctrl.NewControllerManagedBy(manager).Named("nodes").
		WithOptions(controller.Options{RateLimiter: workqueue.NewTypedItemExponentialFailureRateLimiter[ctrl.Request](time.Second, 15*time.Second)}).
		Watches(&corev1.Node{}, fleet, builder.WithPredicates(Changed)).
		Watches(&corev1.Pod{}, fleet, builder.WithPredicates(predicate.NewPredicateFuncs(w.isAgent)))
	for _, kind := range registry.All {
		if len(kind.NodeKeys) > 0 {
			watches.Watches(kind.New().Object(), fleet)
		}
	}
	return watches.Complete(w)
}

// Reconcile makes one pass over the fleet.
func (w *Writer) Reconcile(ctx context.Context, _ ctrl.Request) (ctrl.Result, error) {
	now := time.Now()
	nodes, err := All(ctx, w.cached)
	if err != nil {
		return ctrl.Result{}, err
	}
	publications, err := w.refresh(ctx)
	if err != nil {
		return ctrl.Result{}, err // without every model, a missing mark would mean nothing
	}
	agents, err := Agents(ctx, w.cached, w.Namespace)
	if err != nil {
		return ctrl.Result{}, err
	}
	targets := assign(publications, nodes, now)

	w.evaluate(ctx, publications, nodes, agents, now)
	err = w.write(ctx, nodes, targets)

	w.gauges.set(targets)
	w.Reports.replace(publications)
	if err != nil {
		return ctrl.Result{}, err
	}
	next := now.Add(sweepInterval)
	if len(w.outdated) > 0 {
		next = time.Now().Add(time.Second) // what was passed over may need another write
	}
	for _, p := range publications {
		if !p.due.IsZero() && p.due.Before(next) {
			next = p.due
		}
	}
	return ctrl.Result{RequeueAfter: max(time.Until(next), time.Millisecond)}, nil
}

// refresh returns the resources that publish, oldest first, with their models loaded.
func (w *Writer) refresh(ctx context.Context) ([]*publication, error) {
	var ordered []*publication
	current := map[types.UID]*publication{}
	for _, kind := range registry.All {
		if len(kind.NodeKeys) == 0 {
			continue
		}
		objects, err := List(ctx, w.cached, kind)
		if err != nil {
			return nil, err
		}
		for _, object := range objects {
			publisher := kind.Wrap(object).(kinds.Publisher)
			if publisher.Publish() == nil || object.GetDeletionTimestamp() != nil {
				continue
			}
			p := cmp.Or(w.publications[object.GetUID()], &publication{kind: kind})
			if err := w.load(ctx, p, object, publisher); err != nil {
				return nil, err
			}
			current[object.GetUID()], ordered = p, append(ordered, p)
		}
	}
	w.publications = current
	slices.SortFunc(ordered, func(a, b *publication) int {
		return cmp.Or(a.object.GetCreationTimestamp().Compare(b.object.GetCreationTimestamp().Time), strings.Compare(a.name(), b.name()))
	})
	return ordered, nil
}

func (w *Writer) isAgent(pod client.Object) bool {
	return pod.GetNamespace() == w.Namespace && pod.GetLabels()[v1alpha1.ComponentLabel] == v1alpha1.ComponentAgent
}
