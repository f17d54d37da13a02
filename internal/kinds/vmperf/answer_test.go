package vmperf_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
)

// ask puts another spec's questions to a model, as an answer task does.
func (m *trained) ask(t *testing.T, spec string, nodes ...*corev1.Node) (*trained, error) {
	t.Helper()
	asker := resourceOf(t, spec)
	answerer := asker.(kinds.Answerer)
	answers, err := answerer.Answer(t.Context(), m.file, answerer.Questions(nodes))
	must(t, asker.SetFindings(m.file.Findings, answers))
	return &trained{Resource: asker, VMPerformanceModelStatus: &asker.Object().(*v1alpha1.VMPerformanceModel).Status}, err
}

func (m *trained) mark(t *testing.T, node *corev1.Node) (performance v1alpha1.Performance, err error) {
	t.Helper()
	marker, err := m.Resource.(kinds.Publisher).Marker(nil)
	must(t, err)
	marks, err := marker.Mark(kinds.Subject{Node: node})
	if err == nil {
		must(t, json.Unmarshal([]byte(marks.Annotations[v1alpha1.PerformanceAnnotation]), &performance))
	}
	return performance, err
}

func node(name string, cpus int, architecture string, labels map[string]string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}, Status: corev1.NodeStatus{
		Capacity: corev1.ResourceList{
			corev1.ResourceCPU:    resource.MustParse(fmt.Sprint(cpus)),
			corev1.ResourceMemory: resource.MustParse(fmt.Sprint(4096*cpus-len(name), "Mi")),
		},
		NodeInfo: corev1.NodeSystemInfo{Architecture: architecture, KernelVersion: "6.8.0-1", OSImage: "Linux", ContainerRuntimeVersion: "containerd://2"},
	}}
}

func TestPredictions(t *testing.T) {
	text, truth := fleet(60, 1)
	m, err := train(t, fleetSpec, text).ask(t, fleetSpec+`predict: [
		{name: row, like: {Instance Type: f1.4}},
		{name: by-two, like: {family: f1, vcpus: "4"}},
		{name: larger, like: {instance_type: f1.4}, features: {vcpus: 64, memory_gib: 256}},
		{name: unknown, like: {instance_type: f1.4}, features: {chip: new, cpu_architecture: riscv}},
		{name: memory, features: {chip: fast, cpu_architecture: X86_64, clock: 2.5, memory_gib: 16}},
		{name: sizeless, features: {chip: fast}}]`)
	must(t, err)
	row, byTwo, larger, unknown, memory, sizeless := m.Predictions[0], m.Predictions[1], m.Predictions[2], m.Predictions[3], m.Predictions[4], m.Predictions[5]
	near(t, "a training row", row.Value, truth[6], 0.03)
	near(t, "the same row by two columns", byTwo.Value, row.Value, 0)
	near(t, "sixteen times its size", larger.Value, 16*truth[6], 0.05)
	near(t, "a size guessed from memory", memory.Value, 800, 0.25)
	for _, list := range [][2][]string{
		{slices.Concat(row.OutOfRange, row.UnknownValues, row.MissingFeatures), nil},
		{larger.OutOfRange, {"memory_gib=256", "vcpus=64"}},
		{unknown.UnknownValues, {"chip=new", "cpu_architecture=riscv"}},
		{memory.MissingFeatures, {"vcpus"}},
	} {
		if !slices.Equal(list[0], list[1]) {
			t.Errorf("got %q, want %q", list[0], list[1])
		}
	}
	if unknown.Low > 400 || unknown.High < 800 || sizeless.Low > 400 || sizeless.High < 6400 {
		t.Errorf("the intervals do not span what the machines might be: %+v and %+v", unknown, sizeless)
	}
}

func TestABadQuestionIsNamedAndTheRestAreAnswered(t *testing.T) {
	trained := fleetModel(t)
	for question, want := range map[string]string{
		"features: {vcpu: 8}":       `spec.predict[0] (bad): features: "vcpu" is not a feature of the model: chip, clock,`,
		"features: {family: f1}":    `"family" is not a feature`,
		"features: {vcpus: 8Gi}":    `vcpus must be a plain number, not "8Gi"`,
		"features: {vcpus: 1e300}":  "vcpus must be a plain number",
		"features: {vcpus: [8]}":    "vcpus must be one number or text",
		"like: {instance_type: f9}": "like: no training row has instance_type=f9",
		"like: {type: f9}":          `like: no column "type"`,
		"":                          "set like, features or both",
	} {
		m, err := trained.ask(t, fleetSpec+"better: Higher, publish: {}, predict: [{name: bad, "+question+"}, {name: good, features: {vcpus: 2}}]", node("a", 2, "amd64", nil))
		wantError(t, err, want)
		if len(m.Predictions) != 1 || len(m.NodeShapes) != 1 {
			t.Errorf("%s: answers %+v", question, m.PerformanceAnswers)
		}
	}
}

func TestALargeTableKeepsARowForEachText(t *testing.T) {
	text := "kind,a,b\n" + strings.Repeat("small,1,10\nsmall,2,20\n", 90_000) + strings.Repeat("large,9,90\n", 20)
	const spec = "target: b, forest: {trees: 3, transform: None}, validation: {fraction: 0}, "
	m, err := train(t, spec, text).ask(t, spec+"predict: [{name: a, like: {kind: large}}, {name: b, like: {a: 2}}]")
	wantError(t, err, "a model of a large table keeps the first row of each text")
	near(t, "the last kind", m.Predictions[0].Value, 90, 0.001)
}

func TestNodesGetThePredictionForTheirShape(t *testing.T) {
	trained := fleetModel(t)
	typed := node("typed", 2, "amd64", map[string]string{corev1.LabelInstanceTypeStable: "f2.8"})
	slow, fast := node("slow", 4, "arm64", map[string]string{"chip": "slow"}), node("fast", 4, "amd64", map[string]string{"chip": "fast"})
	const spec = fleetSpec + "better: Higher, publish: {labels: {chip: chip}, constants: {clock: 2.5}}"
	m, err := trained.ask(t, spec, typed, slow, fast)
	must(t, err)
	twin := node("a-later-twin", 4, "amd64", fast.Labels)
	for n, want := range map[*corev1.Node]float64{typed: 800, slow: 400, fast: 800, twin: 800} {
		performance, err := m.mark(t, n)
		near(t, n.Name, performance.Value, want, 0.2)
		if err != nil || performance.Target != "ops" || performance.Better != "Higher" {
			t.Errorf("%s: %+v, %v", n.Name, performance, err)
		}
	}
	for _, shape := range m.NodeShapes {
		if remarks := slices.Concat(shape.MissingFeatures, shape.UnknownValues); len(remarks) > 0 {
			t.Errorf("%s: %q", shape.Name, remarks)
		}
	}
	questions := m.Resource.(kinds.Answerer).Questions
	if before, after := questions([]*corev1.Node{fast, slow}), questions([]*corev1.Node{slow, twin, fast}); string(before) != string(after) {
		t.Errorf("a twin changed the questions from %s to %s", before, after)
	}
	_, err = trained.ask(t, fleetSpec+"better: Higher, publish: {labels: {chop: chip}}", fast)
	wantError(t, err, `spec.publish: labels: "chop" is not a feature`)
}

func TestANodeWithoutAPredictionGetsAReason(t *testing.T) {
	const spec = "target: b, better: Lower, publish: {}"
	var many []*corev1.Node
	for cpus := range 251 {
		many = append(many, node("a", 1+cpus, "amd64", nil))
	}
	for _, c := range []struct {
		feature       string
		asked, marked int
		want          string
	}{
		{"a", 1, 0, v1alpha1.ReasonMissingFeatures},
		{"cpus", 1, 1, v1alpha1.ReasonNoModel},
		{"cpus", 251, 250, v1alpha1.ReasonInvalidSpec},
	} {
		m, err := train(t, spec, c.feature+",b\n1,2\n2,3\n3,4\n").ask(t, spec, many[:c.asked]...)
		must(t, err)
		_, err = m.mark(t, many[c.marked])
		if refusal, ok := errors.AsType[*kinds.Refusal](err); !ok || refusal.Reason != c.want {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
