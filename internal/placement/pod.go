package placement

import (
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	resourcehelper "k8s.io/component-helpers/resource"
	schedulinghelper "k8s.io/component-helpers/scheduling/corev1"
)

// BoundPods selects the pods that take up room on a node.
var BoundPods = fields.ParseSelectorOrDie("spec.nodeName!=,status.phase!=Succeeded,status.phase!=Failed")

// As in the scheduler's own scores, a container that asks for no CPU counts as a tenth of one.
var assumedRequests = corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("100m")}

func requests(pod *corev1.Pod) corev1.ResourceList {
	return resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{NonMissingContainerRequests: assumedRequests})
}

// CPURequest returns the thousandths of a CPU that a pod is taken to use.
func CPURequest(pod *corev1.Pod) int64 {
	all := requests(pod)
	return all.Cpu().MilliValue()
}

// Tolerates reports whether each of the taints is tolerated.
func Tolerates(tolerations []corev1.Toleration, taints []corev1.Taint) bool {
	for i := range taints {
		if !schedulinghelper.TolerationsTolerateTaint(logr.Discard(), tolerations, &taints[i], true) {
			return false
		}
	}
	return true
}

// pinned reports whether a pod belongs to its node, or has needs that an estimate
// cannot check on another: volumes, devices, host ports or rules about other pods.
func pinned(pod *corev1.Pod, requested corev1.ResourceList) bool {
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil && (owner.Kind == "DaemonSet" || owner.Kind == "Node") {
		return true
	}
	for name := range requested {
		if name != corev1.ResourceCPU && name != corev1.ResourceMemory && name != corev1.ResourceEphemeralStorage {
			return true
		}
	}
	spec := &pod.Spec
	if a := spec.Affinity; a != nil && (a.PodAffinity != nil && len(a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0 ||
		a.PodAntiAffinity != nil && len(a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution) > 0) {
		return true
	}
	return len(spec.ResourceClaims) > 0 ||
		slices.ContainsFunc(spec.Volumes, func(v corev1.Volume) bool { return v.PersistentVolumeClaim != nil || v.Ephemeral != nil }) ||
		slices.ContainsFunc(spec.TopologySpreadConstraints, func(c corev1.TopologySpreadConstraint) bool { return c.WhenUnsatisfiable == corev1.DoNotSchedule }) ||
		slices.ContainsFunc(spec.Containers, func(c corev1.Container) bool {
			return slices.ContainsFunc(c.Ports, func(port corev1.ContainerPort) bool { return port.HostPort != 0 })
		})
}
