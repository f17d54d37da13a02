package nodes

import (
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
)

// Report is how one resource's publishing goes.
type Report struct {
	Nodes v1alpha1.NodeCounts
	// Status, Reason and Message make up the Published condition.
	Status          metav1.ConditionStatus
	Reason, Message string
	Drift           kinds.Drift

	generation int64
	digest     string
}

// Reports carries them to the training controllers, which write the status. The zero value is ready for use.
type Reports struct {
	mutex   sync.Mutex
	reports map[types.UID]Report
	queues  map[string]workqueue.TypedInterface[ctrl.Request]
}

// For returns the report on an object's present generation, if there is one.
func (r *Reports) For(object v1alpha1.Object) (Report, bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	report, found := r.reports[object.GetUID()]
	if served := object.State().Model; served == nil || served.Digest != report.digest {
		report.Drift = kinds.Drift{} // it is another model's
	}
	return report, found && report.generation == object.GetGeneration()
}

// Notify has the resources of a kind put in a queue when their report changes.
func (r *Reports) Notify(kind string, queue workqueue.TypedInterface[ctrl.Request]) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.queues == nil {
		r.queues = map[string]workqueue.TypedInterface[ctrl.Request]{}
	}
	r.queues[kind] = queue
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
