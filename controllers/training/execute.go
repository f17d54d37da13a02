package training

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/jobs"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/store"
)

// execute returns a task's verified result. Until there is one, it sees to it
// that the Job exists, and its error says how that is doing.
func (p *pass) execute(ctx context.Context, task jobs.Task) (*run.Result, error) {
	// The Job is looked at first: a result that is missing after its end will never come.
	name := p.Jobs.Name(task)
	job, pod, err := p.observe(ctx, name)
	if err != nil {
		return nil, err
	}
	p.jobs = append(p.jobs, name)
	if result, err := p.result(ctx, task.Request); result != nil || err != nil {
		return result, err
	}
	if job == nil {
		return nil, p.launch(ctx, task)
	}
	if f := failureOf(job, pod, p.spec.Training); f != nil {
		if f.reason == v1alpha1.ReasonModelDamaged && task.Request.Model != nil {
			if err := p.drop(ctx, *task.Request.Model, f); err != nil {
				return nil, err
			}
		}
		return nil, f
	}
	return nil, p.progress(ctx, task, job, pod)
}

// observe returns a Job and its newest pod, or nil for either.
func (p *pass) observe(ctx context.Context, name string) (*batchv1.Job, *corev1.Pod, error) {
	var job batchv1.Job
	if err := p.cached.Get(ctx, client.ObjectKey{Namespace: p.object.GetNamespace(), Name: name}, &job); err != nil {
		return nil, nil, client.IgnoreNotFound(err)
	}
	var pods corev1.PodList
	err := p.children(ctx, &pods)
	return &job, podOf(&job, pods.Items), err
}

func podOf(job *batchv1.Job, pods []corev1.Pod) *corev1.Pod {
	var newest *corev1.Pod
	for i := range pods {
		if pod := &pods[i]; metav1.IsControlledBy(pod, job) && (newest == nil || newest.CreationTimestamp.Before(&pod.CreationTimestamp)) {
			newest = pod
		}
	}
	return newest
}

// result returns nil if there is none yet. One that does not verify is removed.
func (p *pass) result(ctx context.Context, request run.Request) (*run.Result, error) {
	result, err := p.configMaps.Result(ctx, request.Task)
	if result == nil || request.Stage == run.Collect {
		return result, err
	}
	spoilt := []string{store.ResultName(p.object, request.Task)}
	if result.Model == nil {
		err = fmt.Errorf("%w: the result names none", model.ErrDamaged)
	} else {
		err = p.verify(ctx, result.Model)
		spoilt = append(spoilt, store.ChunkNames(p.object, result.Model)...)
	}
	if !errors.Is(err, model.ErrDamaged) {
		return result, err
	}
	if err := p.configMaps.Delete(ctx, spoilt...); err != nil {
		return nil, err
	}
	return nil, &failed{v1alpha1.ReasonRunFailed, err.Error()}
}

func (p *pass) launch(ctx context.Context, task jobs.Task) error {
	if task.Request.Stage != run.Answer {
		if err := p.checkCredential(ctx); err != nil {
			return err
		}
	}
	var err error
	if task.Request.Hosts, err = p.hosts(ctx, task.Request); err != nil {
		return err
	}
	job := p.Jobs.Job(task)
	if err := p.awaitTurn(ctx, job); err != nil {
		return err
	}
	if err := p.saveFleet(ctx, task); err != nil {
		return err
	}
	for _, child := range []client.Object{jobs.ServiceAccount(p.object), p.Jobs.RoleBinding(p.object), job} {
		switch err := client.IgnoreAlreadyExists(p.cached.Create(ctx, child)); {
		case apierrors.IsInvalid(err):
			return &failed{v1alpha1.ReasonInvalidSpec, "spec.training: " + err.Error()}
		case apierrors.IsForbidden(err):
			return p.poll(v1alpha1.ReasonPodRefused, "%v", err)
		case err != nil:
			return err
		}
	}
	p.wakeAt(p.now.Add(settleTime))
	return starting(job)
}

// discard deletes a Job with its pods.
func (p *pass) discard(ctx context.Context, job *batchv1.Job) error {
	return client.IgnoreNotFound(p.cached.Delete(ctx, job, client.PropagationPolicy(metav1.DeletePropagationBackground)))
}

func starting(job *batchv1.Job) error {
	return running.because(v1alpha1.ReasonRunning, "Job %s is starting", job.Name)
}

// settleTime is how long a Job may take to get going before its events are asked why.
const settleTime = 3 * time.Second

// progress describes a Job that has not ended.
func (p *pass) progress(ctx context.Context, task jobs.Task, job *batchv1.Job, pod *corev1.Pod) error {
	if ptr.Deref(job.Spec.Suspend, false) {
		return running.because(v1alpha1.ReasonRunning, "Job %s is queued", job.Name)
	}
	if pod != nil && pod.Status.Phase != corev1.PodPending {
		progress, err := p.latestProgress(ctx, task.Request.Task, job)
		return cmp.Or(err, error(running.because(v1alpha1.ReasonRunning, "%s",
			strings.TrimSuffix(fmt.Sprintf("Job %s is running on %s: %.100s", job.Name, pod.Spec.NodeName, progress), ": "))))
	}
	if settled := job.CreationTimestamp.Add(settleTime); p.now.Before(settled) {
		p.wakeAt(settled)
		return starting(job)
	}
	if o := obstacle(pod, p.spec.Training); o != nil {
		return o
	}
	// Quota, Pod Security, a missing class and a volume that cannot be mounted show only in events.
	subject, reason := job.UID, v1alpha1.ReasonPodRefused
	if pod != nil {
		subject, reason = pod.UID, v1alpha1.ReasonPodNotStarting
	}
	var events corev1.EventList
	if err := p.live.List(ctx, &events, client.InNamespace(job.Namespace),
		client.MatchingFields{"involvedObject.uid": string(subject), "type": corev1.EventTypeWarning}); err != nil {
		return err
	}
	warnings := slices.DeleteFunc(events.Items, func(event corev1.Event) bool { return event.Reason == "FailedScheduling" })
	if len(warnings) == 0 {
		p.wakeAt(p.now.Add(pollInterval))
		return starting(job)
	}
	latest := slices.MaxFunc(warnings, func(a, b corev1.Event) int { return a.LastTimestamp.Compare(b.LastTimestamp.Time) })
	return p.poll(reason, "Job %s: %s", job.Name, latest.Message)
}
