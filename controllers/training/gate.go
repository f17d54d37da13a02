package training

import (
	"context"
	"slices"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/run"
)

// Gate caps the fit and answer Jobs that a namespace has at work. One namespace
// cannot hold up another, and per-node work has its own limit of one Job a node.
type Gate struct {
	Limit int

	mutex sync.Mutex
	// admitted are Jobs that the cache may not show yet.
	admitted map[client.ObjectKey]time.Time
	// waiting wakes each resource that was turned away, oldest first.
	waiting []waiter
}

type waiter struct {
	request ctrl.Request
	queue   workqueue.TypedInterface[ctrl.Request]
}

// startTime is how long a Job counts as at work before its pod runs. One that is
// stuck, or queued elsewhere, must not keep its place for ever.
const startTime = 30 * time.Second

// admit reports whether a Job may be created now. If not, the resource is woken when one ends.
func (g *Gate) admit(ctx context.Context, cache client.Reader, job client.ObjectKey, w waiter) (bool, error) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	var jobs batchv1.JobList
	if err := cache.List(ctx, &jobs, client.InNamespace(job.Namespace), client.UnsafeDisableDeepCopy); err != nil {
		return false, err
	}
	busy := 0
	for i := range jobs.Items {
		delete(g.admitted, client.ObjectKeyFromObject(&jobs.Items[i]))
		if atWork(&jobs.Items[i]) {
			busy++
		}
	}
	for key, when := range g.admitted {
		if time.Since(when) > startTime {
			delete(g.admitted, key)
		} else if key.Namespace == job.Namespace && key != job {
			busy++
		}
	}
	at := slices.Index(g.waiting, w)
	if busy >= g.Limit {
		if at < 0 {
			g.waiting = append(g.waiting, w)
		}
		return false, nil
	}
	if at >= 0 {
		g.waiting = slices.Delete(g.waiting, at, at+1)
	}
	if g.admitted == nil {
		g.admitted = map[client.ObjectKey]time.Time{}
	}
	g.admitted[job] = time.Now()
	return true, nil
}

func atWork(job *batchv1.Job) bool {
	return job.Labels[v1alpha1.StageLabel] != string(run.Collect) && ending(job) == nil && !ptr.Deref(job.Spec.Suspend, false) &&
		(ptr.Deref(job.Status.Ready, 0) > 0 || time.Since(job.CreationTimestamp.Time) < startTime)
}

// release wakes the resource that has waited longest in a namespace.
func (g *Gate) release(namespace string) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if at := slices.IndexFunc(g.waiting, func(w waiter) bool { return w.request.Namespace == namespace }); at >= 0 {
		g.waiting[at].queue.Add(g.waiting[at].request)
		g.waiting = slices.Delete(g.waiting, at, at+1)
	}
}

// watch calls release for each Job that ends, or is deleted before that.
func (g *Gate) watch(ctx context.Context, manager ctrl.Manager) error {
	informer, err := manager.GetCache().GetInformer(ctx, &batchv1.Job{})
	if err != nil {
		return err
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		UpdateFunc: func(before, after any) {
			if job := after.(*batchv1.Job); ending(before.(*batchv1.Job)) == nil && ending(job) != nil {
				g.release(job.Namespace)
			}
		},
		DeleteFunc: func(object any) {
			if job, ok := object.(*batchv1.Job); ok && ending(job) == nil {
				g.release(job.Namespace)
			}
		},
	})
	return err
}

// awaitTurn holds a Job back while its namespace has too many at work.
func (p *pass) awaitTurn(ctx context.Context, job *batchv1.Job) error {
	if job.Labels[v1alpha1.StageLabel] == string(run.Collect) {
		return nil
	}
	request := ctrl.Request{NamespacedName: client.ObjectKeyFromObject(p.object)}
	admitted, err := p.Gate.admit(ctx, p.cached, client.ObjectKeyFromObject(job), waiter{request, p.queue})
	if admitted || err != nil {
		return err
	}
	p.wakeAt(p.now.Add(startTime))
	return running.because(v1alpha1.ReasonQueued, "waiting for one of the namespace's %d Jobs to end", p.Gate.Limit)
}
