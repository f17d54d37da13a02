// Package training is the lifecycle that all kinds share, and the only writer
// of their status.
package training

import (
	"context"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/events"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/jobs"
	"github.com/joulemap/joulemap/controllers/nodes"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/store"
)

// Reconciler drives the resources of one kind.
type Reconciler struct {
	Kind kinds.Kind
	Jobs jobs.Settings
	// Namespace is where the agents run.
	Namespace string
	// Trusted are the namespaces whose resources may reach beyond their own.
	Trusted nodes.Trust
	// Reports tell how publishing goes.
	Reports *nodes.Reports
	// Gate is shared by the reconcilers of all kinds.
	Gate *Gate

	// cached reads from informers and writes to the API server; live reads from the server.
	cached client.Client
	live   client.Reader
	events events.EventRecorder
	queue  workqueue.TypedInterface[ctrl.Request]
}

// pass is one reconciliation of one resource.
type pass struct {
	*Reconciler
	resource   kinds.Resource
	object     v1alpha1.Object
	spec       *v1alpha1.LifecycleSpec
	state      *v1alpha1.LifecycleStatus
	configMaps store.ConfigMaps
	now        time.Time

	// wake is the earliest time at which something falls due.
	wake time.Time
	// jobs and results name the children that the steps found a use for.
	jobs, results []string
	// verified are the digests whose ConfigMaps were found whole.
	verified []string
	// lostNewest is set when the newest model was found damaged.
	lostNewest bool
	// notices are sent once the status that they describe has been stored.
	notices []notice
}

type notice struct{ eventType, reason, message string }

// Reconcile trains if need be, chooses the model to serve, and writes the status once.
func (r *Reconciler) Reconcile(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
	resource := r.Kind.New()
	object := resource.Object()
	// The status is the lifecycle's only memory, and a stale copy would repeat a run.
	if err := r.live.Get(ctx, request.NamespacedName, object); err != nil || object.GetDeletionTimestamp() != nil {
		return ctrl.Result{}, client.IgnoreNotFound(err)
	}
	before := object.DeepCopyObject().(v1alpha1.Object)
	p := &pass{
		Reconciler: r, resource: resource, object: object, spec: object.Lifecycle(), state: object.State(), now: time.Now(),
		configMaps: store.ConfigMaps{Reader: r.live, Writer: r.cached, Owner: object},
	}

	training := p.train(ctx)
	serving := p.serve(ctx)
	p.retain()
	p.reportPublishing()
	transient := p.conclude(training, serving)

	if !equality.Semantic.DeepEqual(before, object) {
		// The lock keeps this from reaching a new resource of the same name.
		if err := r.cached.Status().Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})); err != nil {
			return retryAfterConflict(err)
		}
	}
	for _, n := range p.notices {
		r.events.Eventf(object, nil, n.eventType, n.reason, "Train", "%.1000s", n.message)
		eventsTotal.WithLabelValues(r.Kind.Name, n.reason).Inc()
	}
	if transient != nil {
		return ctrl.Result{}, transient
	}
	if err := p.sweep(ctx); err != nil || p.wake.IsZero() {
		return ctrl.Result{}, err
	}
	return ctrl.Result{RequeueAfter: max(time.Until(p.wake), time.Millisecond)}, nil
}

func retryAfterConflict(err error) (ctrl.Result, error) {
	if apierrors.IsConflict(err) {
		return ctrl.Result{RequeueAfter: 10 * time.Millisecond}, nil
	}
	return ctrl.Result{}, client.IgnoreNotFound(err)
}

// wakeAt asks for another pass no later than moment.
func (p *pass) wakeAt(moment time.Time) {
	if p.wake.IsZero() || moment.Before(p.wake) {
		p.wake = moment
	}
}

func (p *pass) notify(eventType, reason, format string, args ...any) {
	p.notices = append(p.notices, notice{eventType, reason, fmt.Sprintf(format, args...)})
}
