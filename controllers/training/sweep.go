package training

import (
	"context"
	"errors"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/store"
)

// retained returns the digests of the newest keep models, and of the served and the pinned one.
func (p *pass) retained(keep int) []string {
	digests := make([]string, len(p.state.History))
	for i, stored := range p.state.History {
		digests[i] = stored.Digest
	}
	if p.spec.Pin != "" && p.stored(p.spec.Pin) == nil {
		digests = append(digests, p.spec.Pin) // it may be on the volume all the same
	}
	protected := []string{p.spec.Pin}
	for _, stored := range []*v1alpha1.StoredModel{p.state.Model, p.promoted()} {
		if stored != nil {
			protected = append(protected, stored.Digest)
		}
	}
	return store.Retain(digests, keep, protected...)
}

// retain takes models out of the history. Their ConfigMaps go once that is stored.
func (p *pass) retain() {
	retained := p.retained(int(p.spec.Storage.Keep))
	p.state.History = slices.DeleteFunc(p.state.History, func(stored v1alpha1.StoredModel) bool {
		return !slices.Contains(retained, stored.Digest)
	})
}

func (p *pass) configMapsMetadata(ctx context.Context) ([]metav1.PartialObjectMetadata, error) {
	list := metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMapList"}}
	err := p.children(ctx, &list)
	return slices.DeleteFunc(list.Items, func(configMap metav1.PartialObjectMetadata) bool { return !metav1.IsControlledBy(&configMap, p.object) }), err
}

// ownConfigMaps returns the run label of each of the resource's ConfigMaps, by name.
func (p *pass) ownConfigMaps(ctx context.Context) (map[string]string, error) {
	own, err := p.configMapsMetadata(ctx)
	runs := map[string]string{}
	for _, configMap := range own {
		runs[configMap.Name] = configMap.Labels[v1alpha1.RunLabel]
	}
	return runs, err
}

// sweep deletes the children that the stored status has no use for.
func (p *pass) sweep(ctx context.Context) error {
	var open []string // runs that have no result yet
	busy := false
	for _, current := range []*v1alpha1.Run{p.state.Run, p.state.Query} {
		if current != nil {
			open = append(open, current.ID)
			busy = busy || current.Failure == nil
		}
	}
	if err := p.sweepJobs(ctx, open); err != nil || busy {
		return err // a worker may be writing chunks that no status names yet
	}
	wanted := map[string]bool{}
	for _, task := range p.results {
		wanted[store.ResultName(p.object, task)] = true
	}
	for _, stored := range p.state.History {
		wanted[store.ResultName(p.object, stored.Run)] = true
		for _, name := range store.ChunkNames(p.object, &stored) {
			wanted[name] = true
		}
	}
	if served, plan := p.state.Model, p.plan(); served != nil && served.Run != "" && plan != nil && plan.Steps == 1 {
		open = append(open, served.Run) // joulemap pull --node reads its parts
	}
	own, err := p.ownConfigMaps(ctx)
	for name, runID := range own {
		if err == nil && !wanted[name] && (!slices.Contains(open, runID) || store.IsProgress(name)) {
			err = p.configMaps.Delete(ctx, name)
		}
	}
	return err
}

// sweepJobs leaves the Jobs that are at work and, for their logs, the newest
// model's and that of a failure which still stands.
func (p *pass) sweepJobs(ctx context.Context, open []string) error {
	var jobs batchv1.JobList
	var pods corev1.PodList
	if err := errors.Join(p.children(ctx, &jobs), p.children(ctx, &pods)); err != nil {
		return err
	}
	for i := range jobs.Items {
		job := &jobs.Items[i]
		runID, pod := job.Labels[v1alpha1.RunLabel], podOf(job, pods.Items)
		var keep bool
		switch newest := p.newest(); {
		case !metav1.IsControlledBy(job, p.object) || job.DeletionTimestamp != nil:
			keep = true
		case outlivesWorker(pod):
		case newest != nil && runID == newest.Run:
			// A worker writes its result before it exits, and perhaps before its pod is seen to run.
			keep = ending(job) != nil || pod != nil && pod.Spec.NodeName == newest.Node
		case slices.Contains(open, runID):
			// A pass that stopped short of the run has no say on its Jobs.
			keep = len(p.jobs) == 0 || slices.Contains(p.jobs, job.Name)
		}
		if !keep {
			if err := p.discard(ctx, job); err != nil {
				return err
			}
		}
	}
	return nil
}

// outlivesWorker reports whether a sidecar would keep a pod running for ever.
func outlivesWorker(pod *corev1.Pod) bool {
	return worker(pod).Terminated != nil && slices.ContainsFunc(pod.Status.ContainerStatuses, func(status corev1.ContainerStatus) bool {
		return status.State.Running != nil
	})
}
