package sandbox

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
)

// publish writes the pod's status. It is final once no container will run again.
func (p *pod) publish(final bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	pods := p.node.sandbox.client.CoreV1().Pods(p.Namespace)
	p.report("updating", retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		latest, err := pods.Get(p.exists, p.Name, metav1.GetOptions{})
		if err != nil || latest.UID != p.UID {
			return err
		}
		p.describe(&latest.Status, final)
		_, err = pods.UpdateStatus(p.exists, latest, metav1.UpdateOptions{})
		return err
	}))
}

// describe fills in the kubelet's part of status.
func (p *pod) describe(status *corev1.PodStatus, final bool) {
	status.HostIP, status.HostIPs = p.Status.HostIP, []corev1.HostIP{{IP: p.Status.HostIP}}
	status.PodIP, status.PodIPs = p.Status.PodIP, []corev1.PodIP{{IP: p.Status.PodIP}}
	status.StartTime = p.Status.StartTime

	started, ready, succeeded := true, true, true
	status.ContainerStatuses = nil
	for _, c := range p.containers {
		status.ContainerStatuses = append(status.ContainerStatuses, c.status)
		started = started && (c.status.State.Waiting == nil || c.status.LastTerminationState.Terminated != nil)
		ready = ready && c.status.Ready
		succeeded = succeeded && c.status.State.Terminated != nil && c.status.State.Terminated.ExitCode == 0
	}
	switch {
	case final && errors.Is(context.Cause(p.wanted), errDeadline):
		status.Phase, status.Reason = corev1.PodFailed, "DeadlineExceeded"
		status.Message = "Pod was active on the node longer than the specified deadline"
	case final && succeeded:
		status.Phase = corev1.PodSucceeded
	case final:
		status.Phase = corev1.PodFailed
	case started:
		status.Phase = corev1.PodRunning
	default:
		status.Phase = corev1.PodPending
	}
	setCondition(status, corev1.PodScheduled, true)
	setCondition(status, corev1.PodInitialized, true)
	setCondition(status, corev1.ContainersReady, ready)
	setCondition(status, corev1.PodReady, ready)
}

func setCondition(status *corev1.PodStatus, kind corev1.PodConditionType, holds bool) {
	condition := corev1.PodCondition{Type: kind, Status: corev1.ConditionFalse, LastTransitionTime: metav1.Now()}
	if holds {
		condition.Status = corev1.ConditionTrue
	}
	switch i := slices.IndexFunc(status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind }); {
	case i < 0:
		status.Conditions = append(status.Conditions, condition)
	case status.Conditions[i].Status != condition.Status:
		status.Conditions[i] = condition
	}
}
