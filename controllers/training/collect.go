package training

import (
	"cmp"
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/nodes"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/store"
)

const (
	// maxSteps bounds a run's per-node Jobs: the fit mounts the result of each.
	maxSteps = 2000
	// stuckFor is how long a step may wait for its node before the run goes on without it.
	stuckFor = 2 * time.Minute
)

func (p *pass) plan() *kinds.Plan {
	if collector, ok := p.resource.(kinds.Collector); ok {
		return collector.Plan()
	}
	return nil
}

// chooseNodes returns the nodes of a new run's per-node work, if it has any.
func (p *pass) chooseNodes(ctx context.Context) ([]string, error) {
	plan := p.plan()
	if plan == nil {
		return nil, nil
	}
	selected, err := p.workerNodes(ctx, plan.Selector)
	switch {
	case err != nil:
		return nil, err
	case len(selected) == 0:
		return nil, p.poll(v1alpha1.ReasonNoNodes, "no node matches the selectors and spec.training.nodeClass")
	case plan.MeteredBy != "":
		if selected, err = p.firstMetered(ctx, selected, plan.MeteredBy); err != nil {
			return nil, err
		}
	}
	if len(selected)*plan.Steps > maxSteps {
		return nil, stalled.because(v1alpha1.ReasonInvalidSpec, "%d nodes with %d Jobs each are more than the limit of %d Jobs a run", len(selected), plan.Steps, maxSteps)
	}
	names := make([]string, len(selected))
	for i, node := range selected {
		names[i] = node.Name
	}
	return names, nil
}

// workerNodes returns the nodes that spec.training allows and that match selector.
func (p *pass) workerNodes(ctx context.Context, selector *metav1.LabelSelector) ([]*corev1.Node, error) {
	class := &metav1.LabelSelector{}
	if name := p.spec.Training.NodeClass; name != "" {
		class.MatchLabels = map[string]string{v1alpha1.NodeClassLabel: string(name)}
	}
	return p.selectNodes(ctx, selector, p.spec.Training.Selector, class)
}

func (p *pass) selectNodes(ctx context.Context, selectors ...*metav1.LabelSelector) ([]*corev1.Node, error) {
	all, err := nodes.All(ctx, p.cached)
	if err != nil {
		return nil, err
	}
	selected, err := nodes.Select(all, selectors...)
	if err != nil {
		return nil, stalled.because(v1alpha1.ReasonInvalidSpec, "%v", err)
	}
	return selected, nil
}

// steps returns the IDs of a run's collect tasks, node by node.
func (p *pass) steps(current *v1alpha1.Run) (ids []string, perNode int) {
	if plan := p.plan(); plan != nil {
		perNode = plan.Steps
	}
	for _, node := range current.Nodes {
		for index := range perNode {
			ids = append(ids, run.StepID(current.ID, node, index))
		}
	}
	return ids, perNode
}

// collect advances each node's next step. Once every step has a result, even
// if that is a failure, it returns their IDs.
func (p *pass) collect(ctx context.Context, data resolvedData) ([]string, error) {
	current := p.state.Run
	ids, perNode := p.steps(current)
	if len(ids) == 0 {
		return nil, nil
	}
	stored, err := p.ownConfigMaps(ctx)
	if err != nil {
		return nil, err
	}
	done, worst := 0, running.because(v1alpha1.ReasonRunning, "")
	for _, node := range current.Nodes {
		for index := range perNode {
			if _, found := stored[store.ResultName(p.object, run.StepID(current.ID, node, index))]; !found {
				err := p.step(ctx, data, node, index)
				if o, unfinished := errors.AsType[*outcome](err); unfinished {
					if o.severity > worst.severity || len(ids) == 1 || o.reason == v1alpha1.ReasonQueued && worst.message == "" {
						worst = o.severity.because(o.reason, "; %s: %s", node, o.message)
					}
					break
				} else if err != nil {
					return nil, err
				}
			}
			done++
		}
	}
	if done < len(ids) {
		return nil, worst.severity.because(worst.reason, "%d of %d Jobs on %d nodes are done%s", done, len(ids), len(current.Nodes), worst.message)
	}
	return ids, nil
}

// step advances one collect task. A failure becomes its result, so that one bad node does not block the rest.
func (p *pass) step(ctx context.Context, data resolvedData, name string, index int) error {
	task := p.task(run.Collect, p.state.Run, data)
	task.Request.Task = run.StepID(p.state.Run.ID, name, index)
	giveUp := func(cause string) error {
		return p.configMaps.SaveResult(ctx, task.Request.Run, task.Request.Task, &run.Result{Part: &run.Part{Node: name, Step: index, Failure: cause}})
	}
	var node corev1.Node
	if err := p.cached.Get(ctx, client.ObjectKey{Name: name}, &node); apierrors.IsNotFound(err) {
		return giveUp("the node is gone")
	} else if err != nil {
		return err
	}
	if !nodes.Ready(&node) {
		return giveUp("the node is not ready")
	}
	task.Request.Step = &run.Step{Index: index, Node: run.NodeOf(&node)}
	_, err := p.execute(ctx, task)
	job, pod, unseen := p.observe(ctx, p.Jobs.Name(task))
	if unseen != nil {
		return unseen
	}
	if f, ended := errors.AsType[*failed](err); ended {
		if job != nil && displaced(pod) {
			return cmp.Or(p.discard(ctx, job), starting(job))
		}
		return giveUp(f.message)
	}
	o, unfinished := errors.AsType[*outcome](err)
	if !unfinished {
		return err
	}
	p.wakeAt(p.now.Add(pollInterval)) // the node may go offline
	// A refusal by quota is not the node's doing, and is waited out.
	if pod == nil || o.reason != v1alpha1.ReasonUnschedulable && o.reason != v1alpha1.ReasonPodNotStarting {
		return o
	}
	waited := p.now.Sub(pod.CreationTimestamp.Time)
	switch rival, err := p.rival(ctx, name); {
	case err != nil:
		return err
	case rival != nil && o.reason == v1alpha1.ReasonUnschedulable:
		if waited > stuckFor/2 { // time spent in line must not count, so a new pod takes over
			err = p.discard(ctx, job)
		}
		return cmp.Or(err, error(running.because(v1alpha1.ReasonQueued, "waiting for pod %s/%s to end", rival.Namespace, rival.Name)))
	case waited > stuckFor:
		return giveUp(o.message)
	}
	return o
}

// displaced reports whether a step's pod was taken away, as by a drain or a
// preemption. That is no fault of its node, so the step is run again.
func displaced(pod *corev1.Pod) bool { return pod == nil || pod.DeletionTimestamp != nil }

// rival returns a pod of another resource's per-node work that holds a node, or nil.
func (p *pass) rival(ctx context.Context, node string) (*corev1.Pod, error) {
	var pods corev1.PodList
	if err := p.cached.List(ctx, &pods, client.MatchingFields{stepIndex: node}); err != nil {
		return nil, err
	}
	for i := range pods.Items {
		pod := &pods.Items[i]
		if pod.Labels[v1alpha1.OwnerLabel] != string(p.object.GetUID()) && p.Trusted.Covers(pod) {
			return pod, nil
		}
	}
	return nil, nil
}

// forgetFailedSteps lets a retry run them again. Steps that gave data are not repeated.
func (p *pass) forgetFailedSteps(ctx context.Context, current *v1alpha1.Run) error {
	ids, _ := p.steps(current)
	for _, id := range ids {
		result, err := p.configMaps.Result(ctx, id)
		if result != nil && (result.Part == nil || result.Part.Failure != "") {
			err = p.configMaps.Delete(ctx, store.ResultName(p.object, id))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
