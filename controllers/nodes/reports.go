package nodes

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// Report is how one resource's publishing goes.
type Report struct {
	Nodes v1alpha1.NodeCounts
	// Status, Reason and Message make up the Published condition.
	Status          metav1.ConditionStatus
	Reason, Message string

	generation int64
}

// Reports carries them to the training controllers, which write the status. The zero value is ready for use.
type Reports struct {
	mutex   sync.Mutex
	reports map[types.UID]Report
	queues  map[string]workqueue.TypedInterface[ctrl.Request]
}

// For returns the report on an object's present generation, if there is one.
func (r *Reports) For(object metav1.Object) (Report, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	report, found := r.reports[object.GetUID()]
	return report, found && report.generation == object.GetGeneration()
}

// Changes enqueues the resources of a kind whose report has changed.
func (r *Reports) Changes(kind string) source.Source {
	return source.Func(func(_ context.Context, queue workqueue.TypedRateLimitingInterface[ctrl.Request]) error {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		if r.queues == nil {
			r.queues = map[string]workqueue.TypedInterface[ctrl.Request]{}
		}
		r.queues[kind] = queue
		return nil
	})
}

func (r *Reports) replace(publications []*publication) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	reports := make(map[types.UID]Report, len(publications))
	for _, p := range publications {
		uid := p.object.GetUID()
		reports[uid] = p.report()
		// A controller that has not started yet will visit every resource anyway.
		if queue := r.queues[p.kind.Name]; queue != nil && reports[uid] != r.reports[uid] {
			queue.Add(ctrl.Request{NamespacedName: client.ObjectKeyFromObject(p.object)})
		}
	}
	r.reports = reports
}
