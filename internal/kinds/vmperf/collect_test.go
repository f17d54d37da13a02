package vmperf_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/vmperf"
	"github.com/joulemap/joulemap/internal/run"
)

func collect(t *testing.T, resource kinds.Resource, n *corev1.Node, step int) ([]byte, error) {
	return resource.(kinds.Collector).Collect(t.Context(), kinds.Env{Scratch: t.TempDir(), Progress: quiet}, run.Step{Index: step, Node: run.NodeOf(n)})
}

// firstRow returns the cells below a CSV header, by name.
func firstRow(t *testing.T, data []byte) map[string]string {
	t.Helper()
	records, err := csv.NewReader(bytes.NewReader(data)).ReadAll()
	must(t, err)
	row := map[string]string{}
	for i, name := range records[0] {
		row[name] = records[1][i]
	}
	return row
}

func TestTheSuiteRecordsEachFeatureGroupAndAScore(t *testing.T) {
	resource := resourceOf(t, "data: {benchmark: {cpus: [0.5], memory: [1.5Gi], neighbours: [0], suite: [disk, cpu], duration: 10ms, repeats: 2}}")
	data, err := collect(t, resource, node("a", 4, "amd64", map[string]string{corev1.LabelInstanceTypeStable: "=c5"}), 0)
	must(t, err)
	row := firstRow(t, data)
	for column, want := range map[string]string{
		"instance_type": "'=c5", "node_cpus": "4", "node_memory_mib": "16384", "kernel": "6.8.0-1", "cpus": "0.5", "memory_mib": "1536", "neighbours": "0", "memory_mb_s": "",
	} {
		if row[column] != want {
			t.Errorf("%s is %q, want %q", column, row[column], want)
		}
	}
	number := func(column string) float64 {
		value, err := strconv.ParseFloat(row[column], 64)
		must(t, err)
		return value
	}
	near(t, "the score", number("score"), math.Sqrt(number("cpu_mops_s")*number("disk_mb_s")), 1e-4)
	if lines := bytes.Count(data, []byte("\n")); lines != 3 {
		t.Errorf("%d lines, want a header and two repeats", lines)
	}
}

func commandSpec(grid, script string) string {
	return fmt.Sprintf("data: {benchmark: {%s neighbours: [0], image: own, command: [sh, -c, %q]}}, ", grid, script)
}

func TestACommandMustEndWithANumber(t *testing.T) {
	for script, want := range map[string]string{
		"echo 12 ops":                 `its last line must be one number, but is "12 ops"`,
		"echo NaN":                    `but is "NaN"`,
		"true":                        `but is ""`,
		"echo 1; echo no >&2; exit 3": `exit status 3: "no"`,
	} {
		_, err := collect(t, resourceOf(t, commandSpec("", script)), node("a", 1, "amd64", nil), 0)
		wantError(t, err, want)
	}
}

func TestACollectedTableTrainsPublishesAndCanBePulled(t *testing.T) {
	spec := commandSpec("cpus: [1, 2], memory: [256Mi],", "seq 5000; echo $((JOULEMAP_THREADS * SPEED))") + "ignore: [host_cpu_percent], better: Higher, publish: {}"
	resource := resourceOf(t, spec)
	nodes := []*corev1.Node{node("slow", 8, "arm64", nil), node("fast", 8, "amd64", nil)}
	parts := []run.Part{{Node: "broken", Step: 1, Failure: "the node is gone"}}
	for i, n := range nodes {
		t.Setenv("SPEED", strconv.Itoa(100*(1+i)))
		for step := range resource.(kinds.Collector).Plan().Steps {
			data, err := collect(t, resource, n, step)
			must(t, err)
			parts = append(parts, run.Part{Node: n.Name, Step: step, Data: data})
		}
	}
	m, err := fit(t, resource, kinds.Env{Parts: parts})
	must(t, err)
	if b := m.Benchmark; b.Nodes != 2 || b.Jobs != 5 || b.Failed != 1 || !slices.Equal(b.Failures, []string{"broken, cpus 2, memory 256Mi, neighbours 0: the node is gone"}) {
		t.Errorf("report %+v", b)
	}
	if m.file.Rows != 12 || slices.ContainsFunc(m.Features, func(name string) bool { return slices.Contains([]string{"node", "repeat", "host_cpu_percent"}, name) }) {
		t.Errorf("%d rows of %q", m.file.Rows, m.Features)
	}

	answered, err := m.ask(t, spec, nodes...)
	must(t, err)
	for i, n := range nodes {
		performance, err := answered.mark(t, n)
		must(t, err)
		near(t, "all eight CPUs of "+n.Name, performance.Value, float64(800*(1+i)), 0.01)
	}

	pulled, err := vmperf.Kind.Collected(m.file)
	must(t, err)
	if again := train(t, spec, string(pulled)); !bytes.Equal(again.file.Findings, m.file.Findings) {
		t.Errorf("the pulled table gives %s, and the collected one %s", again.file.Findings, m.file.Findings)
	}
	_, err = vmperf.Kind.Collected(fleetModel(t).file)
	wantError(t, err, "trained on files")
}

func TestResultsAreNeverFeatures(t *testing.T) {
	m := train(t, "data: {benchmark: {}}, target: cpu_mops_s", "cpus,cpu_mops_s,disk_mb_s,score\n1,10,40,20\n2,20,80,40\n")
	if !slices.Equal(m.Features, []string{"cpus"}) {
		t.Errorf("features %q", m.Features)
	}
}

func TestEachStepGetsItsOwnPointOfTheGrid(t *testing.T) {
	resource := resourceOf(t, "data: {benchmark: {cpus: [0.1, 2], memory: [256Mi, 1Gi], neighbours: [0, 3], image: own, command: [run]}}")
	if resource.(kinds.Privileged).Privilege() == "" {
		t.Error("an image needs no privilege")
	}
	var points []string
	for step := range resource.(kinds.Collector).Plan().Steps {
		pod := corev1.PodSpec{Affinity: &corev1.Affinity{}, Containers: []corev1.Container{{
			Image: "joulemap", VolumeMounts: []corev1.VolumeMount{{Name: "scratch", MountPath: "/scratch"}},
			Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{}, Requests: corev1.ResourceList{}},
		}}}
		resource.(kinds.PodShaper).ShapePod(&pod, &run.Request{Step: &run.Step{Index: step}}, kinds.Images{})
		worker := pod.Containers[0]
		point := fmt.Sprint(worker.Resources.Limits.Cpu(), " ", worker.Resources.Limits.Memory())
		for _, beside := range pod.Containers[1:] {
			point += fmt.Sprint(" ", beside.Image, " ", beside.Args[2])
		}
		points = append(points, point)
		if copier := pod.InitContainers[0]; worker.Image != "own" || copier.Image != "joulemap" || worker.Command[0] != copier.Args[2] {
			t.Errorf("worker %+v after %+v", worker, copier)
		}
	}
	if want := []string{
		"100m 256Mi", "100m 256Mi joulemap --count=3", "100m 1Gi", "100m 1Gi joulemap --count=3",
		"2 256Mi", "2 256Mi joulemap --count=3", "2 1Gi", "2 1Gi joulemap --count=3",
	}; !slices.Equal(points, want) {
		t.Errorf("points %q", points)
	}
}
