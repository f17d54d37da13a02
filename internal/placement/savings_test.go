package placement

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// object returns a node of ten CPUs and 10 GiB with this curve.
func object(name string, curve *Curve) corev1.Node {
	size := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10"), corev1.ResourceMemory: resource.MustParse("10Gi"), corev1.ResourcePods: resource.MustParse("110")}
	return corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"name": name}, Annotations: map[string]string{
			v1alpha1.PowerCurveAnnotation: strings.ReplaceAll(strings.Trim(fmt.Sprint(*curve), "[]"), " ", ","),
		}},
		Status: corev1.NodeStatus{Capacity: size, Allocatable: size.DeepCopy()},
	}
}

func boundPod(node, cpu string) *corev1.Pod {
	return &corev1.Pod{Spec: corev1.PodSpec{NodeName: node, Containers: []corev1.Container{{
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu)}},
	}}}}
}

// Five pods of two CPUs run where a CPU adds 3 W. Four fit where it adds 1 W.
func TestSavings(t *testing.T) {
	const performance = `metadata: {annotations: {joulemap.dev/performance: '{"value": %d}'}}`
	for name, test := range map[string]struct {
		cheap, dear, pod string
		moved, pinned    int
		saved            float64
	}{
		"to the ceiling":    {moved: 4, saved: 16},
		"memory":            {pod: "spec: {containers: [{resources: {requests: {cpu: 2, memory: 4Gi}}}]}", moved: 2, saved: 8},
		"pod slots":         {cheap: "status: {allocatable: {pods: 1}}", moved: 1, saved: 4},
		"a selector":        {pod: "spec: {nodeSelector: {name: dear}}"},
		"a taint":           {cheap: "spec: {taints: [{key: a, effect: NoSchedule}]}"},
		"a tolerated taint": {cheap: "spec: {taints: [{key: a, effect: NoSchedule}]}", pod: "spec: {tolerations: [{operator: Exists}]}", moved: 4, saved: 16},
		"cordoned":          {cheap: "spec: {unschedulable: true}"},
		"another scope":     {cheap: "metadata: {annotations: {joulemap.dev/power-scope: GPU}}"},
		"a DaemonSet":       {pod: "metadata: {ownerReferences: [{kind: DaemonSet, controller: true}]}", pinned: 5},
		"a claim":           {pod: "spec: {volumes: [{persistentVolumeClaim: {}}]}", pinned: 5},
		"a device":          {pod: "spec: {containers: [{resources: {requests: {example.org/gpu: 1}}}]}", pinned: 5},
		"anti-affinity":     {pod: "spec: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{}]}}}", pinned: 5},
		"faster CPUs":       {cheap: fmt.Sprintf(performance, 2), dear: fmt.Sprintf(performance, 1), moved: 4, saved: 20},
	} {
		nodes, pod := []corev1.Node{object("cheap", straight("", 1).Curve), object("dear", straight("", 3).Curve)}, boundPod("dear", "2")
		for _, err := range []error{yaml.Unmarshal([]byte(test.cheap), &nodes[0]), yaml.Unmarshal([]byte(test.dear), &nodes[1]), yaml.Unmarshal([]byte(test.pod), pod)} {
			if err != nil {
				t.Fatal(err)
			}
		}
		survey := NewSurvey(nodes)
		for range 5 {
			survey.Add(pod)
		}
		survey.Add(boundPod("unmodelled", "1"))
		if got := survey.Estimate(DefaultCeiling)[0]; got.Pods != 5 || got.MovedPods != test.moved || got.PinnedPods != test.pinned || got.SavedWatts != test.saved {
			t.Errorf("%s: %+v", name, got)
		}
	}
}

// The estimate is what the extender's rule comes to when it places the same pods.
func TestSavingsAgreeWithTheExtender(t *testing.T) {
	for seed := range uint64(20) {
		rng := rand.New(rand.NewPCG(seed, 0))
		var objects []corev1.Node
		var nodes []*Node
		for i := range 12 {
			curve := &Curve{50}
			for step := range len(curve) - 1 {
				curve[step+1] = curve[step] + 1 + 20*rng.Float64()
			}
			objects = append(objects, object(fmt.Sprint(i), curve))
			nodes = append(nodes, NewNode(&objects[i], objects[i].Annotations))
		}
		survey := NewSurvey(objects)
		for i := range 20 + rng.IntN(140) {
			survey.Add(boundPod(fmt.Sprint(i%len(nodes)), "500m"))
			slices.MaxFunc(Efficient(nodes, 500, DefaultCeiling), func(a, b Score) int { return int(a.Points - b.Points) }).Node.Requested += 500
		}
		placed := 0.0
		for _, node := range nodes {
			placed += node.Watts(node.Requested)
		}
		if got := survey.Estimate(DefaultCeiling)[0]; got.Placed.Watts < 0.99*placed || got.Placed.Watts > 1.01*placed || got.Placed.FullestPercent > 80 {
			t.Errorf("seed %d: the extender comes to %.1f W, the estimate to %+v", seed, placed, got)
		}
	}
}
