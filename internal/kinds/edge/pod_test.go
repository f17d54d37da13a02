package edge_test

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

// shape lists what a pod ends up with: its image, runtime class, limits, variables and groups.
func shape(r kinds.Resource, request run.Request, images kinds.Images) string {
	training := r.Object().Lifecycle().Training
	pod := corev1.PodSpec{SecurityContext: &corev1.PodSecurityContext{}, Containers: []corev1.Container{{Image: images.Worker, Resources: training.Resources}}}
	if pod.Containers[0].Resources.Limits == nil {
		pod.Containers[0].Resources.Limits = corev1.ResourceList{}
	}
	if training.RuntimeClassName != "" {
		pod.RuntimeClassName = new(string(training.RuntimeClassName))
	}
	r.(kinds.PodShaper).ShapePod(&pod, &request, images)
	parts := []string{pod.Containers[0].Image}
	if pod.RuntimeClassName != nil {
		parts = append(parts, "class="+*pod.RuntimeClassName)
	}
	for name, limit := range pod.Containers[0].Resources.Limits {
		parts = append(parts, fmt.Sprint(name, "=", limit.Value()))
	}
	for _, variable := range pod.Containers[0].Env {
		parts = append(parts, variable.Name+"="+variable.Value)
	}
	for _, group := range pod.SecurityContext.SupplementalGroups {
		parts = append(parts, fmt.Sprint("group=", group))
	}
	return strings.Join(parts, " ")
}

func TestPods(t *testing.T) {
	const jetson, full = "training: {nodeClass: jetson}, ", "cuda class=nvidia nvidia.com/gpu=1 group=44"
	bare := run.Request{Stage: run.Fit, Hosts: map[string]run.Host{"a": {}}}
	offered := run.Request{Stage: run.Fit, Hosts: map[string]run.Host{"a": {}, "b": {GPU: true}}}
	step := func(class, gpus string) run.Request {
		return run.Request{Stage: run.Collect, Step: &run.Step{Node: run.Node{
			Labels: map[string]string{v1alpha1.NodeClassLabel: class}, Capacity: corev1.ResourceList{run.GPUResource: resource.MustParse(gpus)},
		}}}
	}
	for name, test := range map[string]struct {
		spec    string
		request run.Request
		want    string
	}{
		"a Jetson":                    {jetson, offered, full},
		"a Jetson without a GPU":      {jetson, bare, "plain"},
		"a Jetson held to its CPU":    {jetson + "accelerator: CPU", offered, "plain"},
		"a Jetson that must use CUDA": {jetson + "accelerator: CUDA", bare, full},
		"a server":                    {"", offered, "plain"},
		"a server that may use a GPU": {"gpu: {}", offered, "cuda nvidia.com/gpu=1"},
		"a server that must":          {"accelerator: CUDA", bare, "cuda nvidia.com/gpu=1"},
		"an image of one's own":       {jetson + "image: own", offered, "own class=nvidia nvidia.com/gpu=1 group=44"},
		"the same without a GPU":      {"image: own", bare, "own"},
		"no runtime class":            {jetson + "gpu: {runtimeClassName: ''}", offered, "cuda nvidia.com/gpu=1 group=44"},
		"the pod's own runtime class": {"training: {nodeClass: jetson, runtimeClassName: l4t}", offered, "cuda class=l4t nvidia.com/gpu=1 group=44"},
		"another resource":            {jetson + "gpu: {resourceName: nvidia.com/igpu}", bare, "cuda class=nvidia nvidia.com/igpu=1 group=44"},
		"no device plugin":            {jetson + "gpu: {resourceName: ''}", bare, "cuda class=nvidia NVIDIA_VISIBLE_DEVICES=all group=44"},
		"a limit of one's own":        {"training: {resources: {limits: {nvidia.com/gpu: 2}}}", bare, "cuda nvidia.com/gpu=2"},
		"a limit of none":             {"training: {nodeClass: jetson, resources: {limits: {nvidia.com/gpu: 0}}}", offered, "plain nvidia.com/gpu=0"},
		"a fleet's Jetson":            {"perNode: true", step("jetson", "1"), full},
		"a fleet's bare Jetson":       {"perNode: true", step("jetson", "0"), "plain"},
		"a fleet's other board":       {"perNode: true, gpu: {resourceName: ''}", step("cpu", "0"), "plain"},
		"the merge":                   {jetson + "perNode: true, accelerator: CUDA", offered, "plain"},
		"reading a model":             {jetson + "accelerator: CUDA", run.Request{Stage: run.Answer}, "plain"},
	} {
		if got := shape(must(admit(t, test.spec)), test.request, kinds.Images{Worker: "plain", CUDA: "cuda"}); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
	}
	if got := shape(must(admit(t, jetson)), offered, kinds.Images{Worker: "plain"}); got != "plain" {
		t.Errorf("with no CUDA image: got %q, want the plain pod", got)
	}
}

func TestPrivileges(t *testing.T) {
	for spec, want := range map[string]bool{"accelerator: CUDA, gpu: {runtimeClassName: ''}": false, "image: own": true, "gpu: {resourceName: ''}": true} {
		if got := must(admit(t, spec)).(kinds.Privileged).Privilege(); (got != "") != want {
			t.Errorf("{%s} needs the privilege %q", spec, got)
		}
	}
}
