package sandbox

import (
	"context"
	"errors"
	"path/filepath"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// retryInterval is how often a pod looks again for an object it is missing.
const retryInterval = 500 * time.Millisecond

var errDeadline = errors.New("pod was active on the node longer than its deadline")

// pod is the kubelet's side of a Pod, which it embeds as first seen, with its addresses set.
type pod struct {
	*corev1.Pod
	node *Node
	dir  string
	// volumes maps each volume's name to its folder.
	volumes map[string]string

	// Each context ends with the one before it, or earlier.
	exists  context.Context // until the Pod is gone from the API
	allowed context.Context // until its grace period is over, when processes get SIGKILL
	wanted  context.Context // until deletion or its deadline, when they get SIGTERM
	remove  context.CancelFunc
	kill    context.CancelFunc
	end     context.CancelCauseFunc
	deleted chan struct{}
	once    sync.Once

	// mu guards the containers' statuses, and keeps updates in order.
	mu         sync.Mutex
	containers []*container
}

func (n *Node) startPod(object *corev1.Pod) *pod {
	s := n.sandbox
	p := &pod{
		Pod: object.DeepCopy(), node: n, dir: filepath.Join(s.Dir, "pods", string(object.UID)),
		volumes: map[string]string{}, deleted: make(chan struct{}),
	}
	p.Status.HostIP, p.Status.PodIP, p.Status.StartTime = n.ip, s.addresses.next(), new(metav1.Now())
	p.exists, p.remove = context.WithCancel(s.lifetime)
	p.allowed, p.kill = context.WithCancel(p.exists)
	p.wanted, p.end = context.WithCancelCause(p.allowed)
	for _, spec := range p.Spec.Containers {
		p.containers = append(p.containers, newContainer(p, spec))
	}
	s.tasks.Go(p.run)
	return p
}

// stop asks the containers to exit, and kills them after the grace period.
func (p *pod) stop(cause error, graceSeconds int64) {
	p.end(cause)
	time.AfterFunc(time.Duration(graceSeconds)*time.Second, p.kill)
}

// delete stops the pod and then confirms its deletion.
func (p *pod) delete(graceSeconds int64) {
	p.stop(nil, graceSeconds)
	p.once.Do(func() { close(p.deleted) })
}

func (p *pod) run() {
	if seconds := p.Spec.ActiveDeadlineSeconds; seconds != nil {
		time.AfterFunc(time.Duration(*seconds)*time.Second, func() { p.stop(errDeadline, *p.Spec.TerminationGracePeriodSeconds) })
	}
	p.publish(false)
	if p.mount() {
		var running sync.WaitGroup
		for _, c := range p.containers {
			running.Go(c.run)
		}
		running.Wait()
	}
	p.publish(true)

	select {
	case <-p.exists.Done():
	case <-p.deleted:
		p.report("deleting", p.node.sandbox.client.CoreV1().Pods(p.Namespace).Delete(p.exists, p.Name, metav1.DeleteOptions{
			GracePeriodSeconds: new(int64(0)),
			Preconditions:      metav1.NewUIDPreconditions(string(p.UID)),
		}))
	}
}

// mount waits until every volume is ready, and returns false if the pod is stopped first.
func (p *pod) mount() bool {
	for _, volume := range p.Spec.Volumes {
		for reported := false; ; reported = true {
			dir, err := p.prepare(volume)
			if err == nil {
				p.volumes[volume.Name] = dir
				break
			}
			if !reported && p.wanted.Err() == nil {
				p.warn("FailedMount", `MountVolume.SetUp failed for volume "`+volume.Name+`" : `+err.Error())
			}
			if !sleep(p.wanted, retryInterval) {
				return false
			}
		}
	}
	return true
}

func (p *pod) warn(reason, message string) {
	now := metav1.Now()
	_, err := p.node.sandbox.client.CoreV1().Events(p.Namespace).Create(p.exists, &corev1.Event{
		ObjectMeta:     metav1.ObjectMeta{GenerateName: p.Name + "-"},
		InvolvedObject: corev1.ObjectReference{APIVersion: "v1", Kind: "Pod", Namespace: p.Namespace, Name: p.Name, UID: p.UID},
		Source:         corev1.EventSource{Component: "kubelet", Host: p.node.name},
		Type:           corev1.EventTypeWarning, Reason: reason, Message: message,
		Count: 1, FirstTimestamp: now, LastTimestamp: now,
	}, metav1.CreateOptions{})
	p.report("recording an event for", err)
}

// report leaves out the errors that only say that the pod is gone.
func (p *pod) report(doing string, err error) {
	if p.exists.Err() == nil && !apierrors.IsNotFound(err) {
		p.node.sandbox.report(doing+" pod "+p.Namespace+"/"+p.Name, err)
	}
}
