package training

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/jobs"
	"github.com/joulemap/joulemap/internal/run"
)

var (
	errStarting  = running.because(v1alpha1.ReasonRunning, "starting a run")
	errSuspended = waiting.because(v1alpha1.ReasonSuspended, "spec.suspend holds back a run")
)

// start returns a new run. Its first Job is left to the next pass, so that no
// Job exists that the status does not know of.
func (p *pass) start(goal, reason string) *v1alpha1.Run {
	started := &v1alpha1.Run{
		ID: run.Hash([]string{goal, p.now.Format(time.RFC3339Nano)}), Goal: goal, Reason: reason, StartedAt: metav1.NewTime(p.now),
	}
	p.notify(corev1.EventTypeNormal, reason, "Started run %s", started.ID)
	p.wakeAt(p.now)
	return started
}

// continued returns a run if it is still wanted. An edit wipes the slate of one that failed.
func (p *pass) continued(current *v1alpha1.Run, goal string) *v1alpha1.Run {
	if current == nil || current.Goal != goal || current.Failure != nil && current.Failure.Generation != p.object.GetGeneration() {
		return nil
	}
	return current
}

// failed is the error of a task whose Job has ended without a result.
type failed struct{ reason, message string }

func (f *failed) Error() string { return f.message }

// attempt advances a run. It records a failure, and holds the run back until the time for a retry.
func (p *pass) attempt(ctx context.Context, current *v1alpha1.Run, advance func() (*run.Result, error)) (*run.Result, error) {
	if failure := current.Failure; failure != nil {
		if failure.RetryAt == nil || p.now.Before(failure.RetryAt.Time) || p.spec.Suspend {
			return nil, p.standing(current)
		}
		if err := p.forgetFailedSteps(ctx, current); err != nil {
			return nil, err
		}
		current.Failure = nil
		current.Retries++
	}
	result, err := advance()
	f, ended := errors.AsType[*failed](err)
	if !ended {
		return result, err
	}
	current.Failure = &v1alpha1.Failure{Reason: f.reason, Message: f.message, Generation: p.object.GetGeneration(), RetryAt: p.retryAt(current, f)}
	return nil, p.standing(current)
}

// retryAt returns when a failure is worth another try without an edit, or nil.
func (p *pass) retryAt(current *v1alpha1.Run, f *failed) *metav1.Time {
	// Nodes, and files on a volume or a server, can be mended without the manager hearing of it.
	mendable := f.reason == v1alpha1.ReasonInvalidInput && (p.object.Source().ConfigMap == nil || current.Nodes != nil)
	at, _ := run.NextTick(p.spec.Training.Schedule, p.now)
	backOff := p.now.Add(retryDelay(current.Retries))
	if mendable {
		backOff = p.now.Add(retryDelay(current.Retries + 3))
	}
	if (mendable || passing(f.reason)) && (at.IsZero() || backOff.Before(at)) {
		at = backOff
	}
	if at.IsZero() {
		return nil
	}
	return new(metav1.NewTime(at.Truncate(time.Second)))
}

func passing(reason string) bool {
	return reason == v1alpha1.ReasonRunFailed || reason == v1alpha1.ReasonModelDamaged
}

// patience is how many passing failures in a row it takes to call for a person.
const patience = 3

// standing returns the outcome of a run that has failed.
func (p *pass) standing(current *v1alpha1.Run) error {
	failure := current.Failure
	if failure.RetryAt != nil && !p.spec.Suspend {
		p.wakeAt(failure.RetryAt.Time)
	}
	if passing(failure.Reason) && current.Retries < patience {
		return waiting.because(failure.Reason, "%s", failure.Message)
	}
	return stalled.because(failure.Reason, "%s", failure.Message)
}

// task returns a run's task of one stage, with what all stages share.
func (p *pass) task(stage run.Stage, current *v1alpha1.Run, data resolvedData) jobs.Task {
	return jobs.Task{Kind: p.Kind, Resource: p.resource, Attempt: current.Retries, Request: run.Request{
		Stage: stage, Run: current.ID, Task: current.ID, Object: run.Essence(p.object), DataKey: data.key, DataSHA256: data.checksum,
	}}
}
