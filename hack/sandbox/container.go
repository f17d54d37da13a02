package sandbox

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	pauseImage = "pause"

	// Restarts back off ten times faster than a kubelet's, to keep tests short.
	firstBackOff = time.Second
	maxBackOff   = 30 * time.Second

	// The file, in a container's folder, that stands for its terminationMessagePath.
	messageFile     = "termination-log"
	maxMessageBytes = 4096
)

// container runs one of a pod's containers, in the folder dir.
type container struct {
	corev1.Container
	pod    *pod
	dir    string
	status corev1.ContainerStatus
}

func newContainer(p *pod, spec corev1.Container) *container {
	return &container{
		Container: spec, pod: p, dir: filepath.Join(p.dir, "containers", spec.Name),
		status: corev1.ContainerStatus{Name: spec.Name, Image: spec.Image, State: waiting("ContainerCreating", "")},
	}
}

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

// update changes the container's status, and publishes the pod's.
func (c *container) update(change func(*corev1.ContainerStatus)) {
	c.pod.mu.Lock()
	change(&c.status)
	c.pod.mu.Unlock()
	c.pod.publish(false)
}

// enter puts the container, not ready, in a new state.
func (c *container) enter(state corev1.ContainerState) {
	c.update(func(status *corev1.ContainerStatus) {
		if status.State.Terminated != nil {
			status.LastTerminationState = status.State
		}
		if state.Running != nil && status.LastTerminationState.Terminated != nil {
			status.RestartCount++
		}
		status.State, status.Ready, status.Started = state, false, new(state.Running != nil)
	})
}

// run returns when the container will not run again.
func (c *container) run() {
	p := c.pod
	executable, known := p.node.sandbox.images[c.Image]
	if !known && c.Image != pauseImage {
		c.enter(waiting("ErrImagePull", fmt.Sprintf("the sandbox has no image %q", c.Image)))
		<-p.wanted.Done()
		return
	}
	for backOff := firstBackOff; ; backOff = min(2*backOff, maxBackOff) {
		cmd, err := c.command(executable)
		for ; err != nil; cmd, err = c.command(executable) {
			c.enter(waiting("CreateContainerConfigError", err.Error()))
			if !sleep(p.wanted, retryInterval) {
				return
			}
		}

		end := corev1.ContainerStateTerminated{StartedAt: metav1.Now(), Reason: "Completed"}
		if known {
			c.execute(cmd, &end)
		} else {
			c.whileRunning(func() { <-p.wanted.Done() })
		}
		end.FinishedAt = metav1.Now()
		c.enter(corev1.ContainerState{Terminated: &end})

		policy := p.Spec.RestartPolicy
		if p.wanted.Err() != nil || policy == corev1.RestartPolicyNever || policy == corev1.RestartPolicyOnFailure && end.ExitCode == 0 {
			return
		}
		c.enter(waiting("CrashLoopBackOff", fmt.Sprintf("back-off %v restarting container %s", backOff, c.Name)))
		if !sleep(p.wanted, backOff) {
			return
		}
	}
}

// execute runs cmd until it exits, and says in end how it did.
func (c *container) execute(cmd *exec.Cmd, end *corev1.ContainerStateTerminated) {
	p := c.pod
	child, err := startProcess(cmd, filepath.Join(p.node.sandbox.podLogDir(p.Namespace, p.Name), c.Name+".log"))
	if err != nil {
		end.ExitCode, end.Reason, end.Message = 128, "StartError", err.Error()
		return
	}
	defer context.AfterFunc(p.wanted, func() { child.signal(syscall.SIGTERM) })()
	defer context.AfterFunc(p.allowed, child.kill)()
	c.whileRunning(func() { <-child.done })

	end.ExitCode = child.exitCode()
	end.Message = fileTail(filepath.Join(c.dir, messageFile), 0, maxMessageBytes)
	if end.ExitCode != 0 {
		end.Reason = "Error"
		if end.Message == "" && c.TerminationMessagePolicy == corev1.TerminationMessageFallbackToLogsOnError {
			end.Message = child.tail()
		}
	}
}

// whileRunning shows the container as running, and probes it, until wait returns.
func (c *container) whileRunning(wait func()) {
	c.enter(corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}})
	ctx, stop := context.WithCancel(c.pod.allowed)
	go func() {
		wait()
		stop()
	}()
	c.probe(ctx)
	wait()
}
