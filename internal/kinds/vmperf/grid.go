package vmperf

import (
	"fmt"
	"math"
	"path"
	"slices"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

const (
	// Each busy thread requests this much, so that all weigh the same with the
	// kernel's scheduler and the pod still fits on a node that is in use.
	milliCPUsPerThread = 100
	// neighbourMemory holds the neighbours' buffer and the program.
	neighbourMemory = "256Mi"
	scratchVolume   = "scratch"
)

// A point is one configuration of the grid.
type point struct {
	cpus       float64
	memory     quantity.Quantity
	neighbours int
}

func pointAt(b *v1alpha1.Benchmark, step int) point {
	neighbours, memory, cpus := step%len(b.Neighbours), step/len(b.Neighbours)%len(b.Memory), step/len(b.Neighbours)/len(b.Memory)
	size, _ := quantity.ParseQuantity(string(b.Memory[memory])) // the schema admits only quantities
	return point{b.CPUs[cpus], size, int(b.Neighbours[neighbours])}
}

func (p point) threads() int { return int(math.Ceil(p.cpus)) }

func (p point) String() string {
	return fmt.Sprintf("cpus %v, memory %s, neighbours %d", p.cpus, &p.memory, p.neighbours)
}

func (r resource) Plan() *kinds.Plan {
	b := r.Spec.Data.Benchmark
	if b == nil {
		return nil
	}
	return &kinds.Plan{Selector: b.Selector, Steps: len(b.CPUs) * len(b.Memory) * len(b.Neighbours)}
}

func (r resource) Privilege() string {
	if b := r.Spec.Data.Benchmark; b != nil && b.Image != "" {
		return "run their own image"
	}
	return ""
}

// ShapePod gives a benchmark its limits, its neighbours and its image.
func (r resource) ShapePod(pod *corev1.PodSpec, request *run.Request, _ kinds.Images) {
	if request.Step == nil {
		return
	}
	b, worker := r.Spec.Data.Benchmark, &pod.Containers[0]
	p := pointAt(b, request.Step.Index)
	scratch := worker.VolumeMounts[slices.IndexFunc(worker.VolumeMounts, func(m corev1.VolumeMount) bool { return m.Name == scratchVolume })]
	helper := func(name string, threads int, args ...string) corev1.Container {
		memory := quantity.MustParse(neighbourMemory)
		return corev1.Container{
			Name: name, Image: worker.Image, ImagePullPolicy: worker.ImagePullPolicy, Args: append([]string{"load", name}, args...),
			SecurityContext: worker.SecurityContext, TerminationMessagePolicy: worker.TerminationMessagePolicy,
			VolumeMounts: []corev1.VolumeMount{scratch},
			Resources: corev1.ResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceCPU: milliCPUs(milliCPUsPerThread * float64(threads)), corev1.ResourceMemory: memory},
				Limits:   corev1.ResourceList{corev1.ResourceCPU: milliCPUs(1000 * float64(threads)), corev1.ResourceMemory: memory},
			},
		}
	}
	worker.Resources.Limits[corev1.ResourceCPU] = milliCPUs(1000 * p.cpus)
	worker.Resources.Requests[corev1.ResourceCPU] = milliCPUs(milliCPUsPerThread * float64(p.threads()))
	worker.Resources.Limits[corev1.ResourceMemory], worker.Resources.Requests[corev1.ResourceMemory] = p.memory, p.memory
	var beside []corev1.Container
	if p.neighbours > 0 {
		beside = append(beside, helper("neighbours", p.neighbours, fmt.Sprint("--count=", p.neighbours), "--dir="+scratch.MountPath))
	}
	if b.Image != "" {
		// The worker cannot read another container's output, so it moves into the image and starts the command itself.
		program := path.Join(scratch.MountPath, "joulemap")
		pod.InitContainers = append(pod.InitContainers, helper("copy", 1, program))
		worker.Image, worker.ImagePullPolicy, worker.Command = b.Image, "", []string{program}
		worker.VolumeMounts = append(worker.VolumeMounts, corev1.VolumeMount{Name: scratchVolume, MountPath: "/tmp", SubPath: "tmp"})
	}
	pod.Containers = append(pod.Containers, beside...)
}

func milliCPUs(amount float64) quantity.Quantity {
	return *quantity.NewMilliQuantity(int64(math.Round(amount)), quantity.DecimalSI)
}
