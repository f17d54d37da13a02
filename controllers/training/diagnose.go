package training

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/jobs"
	"github.com/joulemap/joulemap/internal/run"
)

// worker returns the state of the worker's own container. A sidecar that was
// injected may keep the pod and the Job going long after it.
func worker(pod *corev1.Pod) corev1.ContainerState {
	if pod != nil {
		for _, status := range pod.Status.ContainerStatuses {
			if status.Name == jobs.WorkerContainer {
				return status.State
			}
		}
	}
	return corev1.ContainerState{}
}

// ending returns the condition that a Job ended with, or nil.
func ending(job *batchv1.Job) *batchv1.JobCondition {
	i := slices.IndexFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return (c.Type == batchv1.JobComplete || c.Type == batchv1.JobFailed) && c.Status == corev1.ConditionTrue
	})
	if i < 0 {
		return nil
	}
	return &job.Status.Conditions[i]
}

// failureOf explains a Job that has left no result, or returns nil if it still may.
func failureOf(job *batchv1.Job, pod *corev1.Pod, training v1alpha1.Training) *failed {
	ended := worker(pod).Terminated
	switch {
	case ptr.Deref(job.Spec.Suspend, false): // a queue has taken its pod back, and will give it another
		return nil
	case pod != nil && pod.Status.Reason == "DeadlineExceeded", ended != nil && overdue(pod, ended):
		return &failed{v1alpha1.ReasonTimedOut, fmt.Sprintf("the worker ran for longer than %s: raise spec.training.timeout", training.Timeout)}
	case pod != nil && pod.Status.Phase == corev1.PodFailed && pod.Status.Reason != "":
		return &failed{v1alpha1.ReasonRunFailed, fmt.Sprintf("the pod of Job %s was stopped (%s): %s", job.Name, pod.Status.Reason, pod.Status.Message)}
	case ended != nil && ended.Reason == "OOMKilled":
		limit := job.Spec.Template.Spec.Containers[0].Resources.Limits.Memory()
		return &failed{v1alpha1.ReasonOutOfMemory, fmt.Sprintf("the worker ran out of memory at a limit of %s: raise spec.training.resources.limits.memory", limit)}
	case pod != nil && pod.DeletionTimestamp != nil:
		// If its node is dead, neither the pod nor the Job will ever be seen to end.
		return &failed{v1alpha1.ReasonRunFailed, fmt.Sprintf("the pod of Job %s was %s", job.Name, removal(pod))}
	case ended != nil:
		return failureOfWorker(job, ended)
	case pod == nil && ending(job) != nil:
		return &failed{v1alpha1.ReasonRunFailed, fmt.Sprintf("Job %s ended without a result, and its pod is gone", job.Name)}
	case pod != nil && pod.Status.Phase == corev1.PodFailed:
		return &failed{v1alpha1.ReasonRunFailed, fmt.Sprintf("the pod of Job %s failed before its worker started", job.Name)}
	}
	return nil
}

// overdue reports whether a worker ended after its deadline. The kubelet may
// report that end before it gives the pod's reason.
func overdue(pod *corev1.Pod, ended *corev1.ContainerStateTerminated) bool {
	deadline := pod.Spec.ActiveDeadlineSeconds
	return deadline != nil && pod.Status.StartTime != nil && ended.FinishedAt.Unix()-pod.Status.StartTime.Unix() >= *deadline
}

// removal says why a pod is being deleted.
func removal(pod *corev1.Pod) string {
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.DisruptionTarget && c.Status == corev1.ConditionTrue {
			return fmt.Sprintf("evicted (%s): %s", c.Reason, c.Message)
		}
	}
	return "deleted"
}

// exitKilled is the exit code of a container after SIGKILL.
const exitKilled = 128 + 9

func failureOfWorker(job *batchv1.Job, ended *corev1.ContainerStateTerminated) *failed {
	message := strings.TrimSpace(ended.Message)
	switch ended.ExitCode {
	case exitKilled: // the message is only the end of its log
		return &failed{v1alpha1.ReasonRunFailed, fmt.Sprintf("the worker of Job %s was killed", job.Name)}
	case run.ExitInvalid:
		return &failed{v1alpha1.ReasonInvalidInput, message}
	case run.ExitDamaged:
		return &failed{v1alpha1.ReasonModelDamaged, message}
	}
	return &failed{v1alpha1.ReasonRunFailed, cmp.Or(message, fmt.Sprintf("the worker of Job %s exited with code %d and left no result", job.Name, ended.ExitCode))}
}

// obstacle returns what a pending pod's own status says is in its way, or nil.
func obstacle(pod *corev1.Pod, training v1alpha1.Training) *outcome {
	if pod == nil {
		return nil
	}
	for _, c := range pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Reason == corev1.PodReasonUnschedulable {
			wanted := "no node can run the Job"
			if training.NodeClass != "" {
				wanted = fmt.Sprintf("no node labelled %s=%s can run the Job", v1alpha1.NodeClassLabel, training.NodeClass)
			}
			cause, _, _ := strings.Cut(c.Message, " preemption:")
			return waiting.because(v1alpha1.ReasonUnschedulable, "%s: %s", wanted, cause)
		}
	}
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		if held := status.State.Waiting; held != nil && held.Reason != "ContainerCreating" && held.Reason != "PodInitializing" {
			return waiting.because(v1alpha1.ReasonPodNotStarting, "image %s: %s: %s", status.Image, held.Reason, held.Message)
		}
	}
	return nil
}
