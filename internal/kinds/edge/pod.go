package edge

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apiresource "k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

const (
	jetsonRuntimeClass = "nvidia"
	// videoGroup owns a Jetson's GPU devices.
	videoGroup = 44
)

func (r resource) Privilege() string {
	switch {
	case r.Spec.Image != "":
		return "run its own image"
	case r.gpuResource() == "":
		return "use a GPU without asking for it as a resource"
	}
	return ""
}

func (r resource) gpuAccess() v1alpha1.GPUAccess { return ptr.Deref(r.Spec.GPU, v1alpha1.GPUAccess{}) }

func (r resource) gpuResource() corev1.ResourceName {
	return corev1.ResourceName(ptr.Deref(r.gpuAccess().ResourceName, string(run.GPUResource)))
}

// ShapePod gives a pod that may use a GPU the image, runtime class and resource for one.
func (r resource) ShapePod(pod *corev1.PodSpec, request *run.Request, images kinds.Images) {
	worker := &pod.Containers[0]
	worker.Image = cmp.Or(r.Spec.Image, worker.Image)
	// Without an image that has CUDA, holding a GPU would only delay the worker's word on that.
	image := cmp.Or(r.Spec.Image, images.CUDA)
	if image == "" || !r.wantsGPU(request) {
		return
	}
	worker.Image = image
	class := ""
	if r.onJetson(request) {
		class = jetsonRuntimeClass
		pod.SecurityContext.SupplementalGroups = append(pod.SecurityContext.SupplementalGroups, videoGroup)
	}
	if class = ptr.Deref(r.gpuAccess().RuntimeClassName, class); class != "" && pod.RuntimeClassName == nil {
		pod.RuntimeClassName = &class
	}
	name := r.gpuResource()
	if name == "" {
		// A device plugin would have set this.
		worker.Env = append(worker.Env, corev1.EnvVar{Name: "NVIDIA_VISIBLE_DEVICES", Value: "all"})
	} else if _, set := worker.Resources.Limits[name]; !set {
		worker.Resources.Limits[name] = apiresource.MustParse("1")
	}
}

func (r resource) onJetson(request *run.Request) bool {
	if step := request.Step; step != nil {
		return v1alpha1.NodeClass(step.Node.Labels[v1alpha1.NodeClassLabel]) == v1alpha1.NodeClassJetson
	}
	return r.Spec.Training.NodeClass == v1alpha1.NodeClassJetson
}

// wantsGPU holds under Auto only where a GPU is on offer, so that a board without one still runs the pod.
func (r resource) wantsGPU(request *run.Request) bool {
	clusters := request.Stage == run.Collect || request.Stage == run.Fit && !r.Spec.PerNode
	if !clusters || r.Spec.Accelerator != v1alpha1.AcceleratorAuto {
		return clusters && r.Spec.Accelerator == v1alpha1.AcceleratorCUDA
	}
	name := r.gpuResource()
	if limit, set := r.Spec.Training.Resources.Limits[name]; set {
		return !limit.IsZero()
	}
	switch jetson := r.onJetson(request); {
	case r.Spec.GPU == nil && !jetson:
		return false
	case name == "":
		return jetson || request.Step == nil
	case request.Step != nil:
		return !request.Step.Node.Capacity.Name(name, "").IsZero()
	}
	return name != run.GPUResource || slices.ContainsFunc(slices.Collect(maps.Values(request.Hosts)), func(host run.Host) bool { return host.GPU })
}
