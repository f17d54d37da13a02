package jobs

import (
	"fmt"
	"path"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/store"
)

const mountRoot = "/var/joulemap"

// mountAll gives the worker its inputs and its place to write.
func mountAll(pod *corev1.PodSpec, task Task) {
	object, request := task.Resource.Object(), task.Request
	mount(pod, "request", "request.json", corev1.VolumeSource{DownwardAPI: &corev1.DownwardAPIVolumeSource{
		Items: []corev1.DownwardAPIVolumeFile{{
			Path: "request.json", FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.annotations['" + requestAnnotation + "']"},
		}},
	}})
	if stored := request.Model; stored != nil {
		if stored.Bytes > 0 && task.Kind.InConfigMaps(stored) {
			mount(pod, "model", "item-*", projected(store.ChunkNames(object, stored)))
		} else {
			mount(pod, "model", store.Path(object, stored.Digest, store.ModelSuffix), claim(store.Claim(stored)))
		}
	}
	switch {
	case request.Stage == run.Answer:
	case len(task.Parts) > 0:
		names := make([]string, len(task.Parts))
		for i, part := range task.Parts {
			names[i] = store.ResultName(object, part)
		}
		mount(pod, "parts", "item-*", projected(names))
	default:
		mountData(pod, task)
	}
	if task.Fleet != "" {
		mount(pod, "fleet", "item-00000", projected([]string{store.ResultName(object, task.Fleet)}))
	}
	if request.Stage == run.Collect {
		mount(pod, "scratch", "", corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}})
	}
	if name := object.Lifecycle().Storage.Claim(); name != "" && request.Stage == run.Fit {
		mount(pod, "storage", "", claim(name))
		// This changes the group of the volume's files, so it is only done where the pod must write.
		pod.SecurityContext.FSGroup = pod.SecurityContext.RunAsGroup
		pod.SecurityContext.FSGroupChangePolicy = new(corev1.FSGroupChangeOnRootMismatch)
		for _, volume := range pod.Volumes {
			if source := volume.PersistentVolumeClaim; source != nil && source.ClaimName == name {
				source.ReadOnly = false
			}
		}
	}
}

func mountData(pod *corev1.PodSpec, task Task) {
	switch data := task.Resource.Object().Source(); {
	case data.ConfigMap != nil:
		mount(pod, "data", "", corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{
			LocalObjectReference: corev1.LocalObjectReference{Name: string(data.ConfigMap.Name)},
		}})
	case data.PVC != nil:
		name := data.PVC.ClaimName
		if step := task.Request.Step; step != nil {
			name = strings.ReplaceAll(name, "$(NODE)", step.Node.Name)
		}
		mount(pod, "data", "", claim(name))
	case data.SecretName() != "":
		mount(pod, "credentials", "", corev1.VolumeSource{Secret: &corev1.SecretVolumeSource{SecretName: string(data.SecretName())}})
	}
}

// mount adds a volume, and the worker's flag of the same name that points to a path within it.
func mount(pod *corev1.PodSpec, name, within string, source corev1.VolumeSource) {
	// A pod that has one claim in two volumes never starts.
	i := slices.IndexFunc(pod.Volumes, func(volume corev1.Volume) bool {
		return volume.PersistentVolumeClaim != nil && source.PersistentVolumeClaim != nil &&
			volume.PersistentVolumeClaim.ClaimName == source.PersistentVolumeClaim.ClaimName
	})
	if i < 0 {
		i, pod.Volumes = len(pod.Volumes), append(pod.Volumes, corev1.Volume{Name: name, VolumeSource: source})
	}
	worker, at := &pod.Containers[0], path.Join(mountRoot, name)
	worker.VolumeMounts = append(worker.VolumeMounts, corev1.VolumeMount{
		Name: pod.Volumes[i].Name, MountPath: at, ReadOnly: name != "storage" && name != "scratch",
	})
	worker.Args = append(worker.Args, "--"+name+"="+path.Join(at, within))
}

func claim(name string) corev1.VolumeSource {
	return corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: name, ReadOnly: true}}
}

// projected lays out ConfigMaps that share their one key as files in name order.
func projected(names []string) corev1.VolumeSource {
	sources := make([]corev1.VolumeProjection, len(names))
	for i, name := range names {
		sources[i].ConfigMap = &corev1.ConfigMapProjection{
			LocalObjectReference: corev1.LocalObjectReference{Name: name},
			Items:                []corev1.KeyToPath{{Key: store.Key, Path: fmt.Sprintf("item-%05d", i)}},
		}
	}
	return corev1.VolumeSource{Projected: &corev1.ProjectedVolumeSource{Sources: sources}}
}
