//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

const performanceModel = "apiVersion: joulemap.dev/v1alpha1\nkind: VMPerformanceModel\nmetadata: {name: %s}\nspec: {%s}\n"

func TestABenchmarkGridTrainsAModelOnAVolume(t *testing.T) {
	t.Parallel()
	dir := cluster.Claim(t, "performance", cpuNode)
	m := harness.Add[*v1alpha1.VMPerformanceModel](t, cluster, fmt.Sprintf(performanceModel, "grid", `
  data: {benchmark: {cpus: [0.2, 1], memory: [256Mi], neighbours: [1], suite: [cpu, memory, disk], duration: 300ms, repeats: 1}},
  target: cpu_mops_s, storage: {pvc: {claimName: performance}}, better: Higher, publish: {}`))
	cluster.AwaitReady(t, m)
	if report := m.Status.Benchmark; report.Nodes < 2 || report.Failed > 0 || m.Status.Model.Rows != int64(report.Jobs) {
		t.Fatalf("%d rows from %+v", m.Status.Model.Rows, report)
	}
	if files, _ := filepath.Glob(filepath.Join(dir, "*", "*", "grid", "*")); len(files) != 1 || !strings.HasPrefix(m.Status.Model.Location, "pvc://performance/") {
		t.Errorf("the model is at %s, and the volume holds %q", m.Status.Model.Location, files)
	}
	cluster.AwaitNode(t, edgeNode, func(node *corev1.Node) bool {
		return strings.Contains(node.Annotations[v1alpha1.PerformanceAnnotation], `"target":"cpu_mops_s"`)
	})

	fitted := m.Status.Model.Run
	cluster.Edit(t, m, "spec: {predict: [{name: fifth, like: {cpus: 0.2}}, {name: whole, like: {cpus: 1}}]}")
	cluster.AwaitReady(t, m)
	// Four noisy rows can give an interval so wide that it is cut off at 0.
	if p := m.Status.Predictions; len(p) != 2 || p[0].Value <= 0 || p[0].Low < 0 || p[0].Low > p[0].Value || p[0].Value > p[0].High || m.Status.Model.Run != fitted {
		t.Errorf("predictions %+v from run %s, after %s", p, m.Status.Model.Run, fitted)
	}
}

func TestAUsersImageRunsUnderTheGridsLimits(t *testing.T) {
	t.Parallel()
	// The command reports the memory limit that the kernel holds it to, under either version of cgroups.
	const script = "cd /sys/fs/cgroup; cat memory.max memory/memory.limit_in_bytes >/tmp/limit; echo measuring; cat /tmp/limit"
	m := harness.Add[*v1alpha1.VMPerformanceModel](t, cluster, fmt.Sprintf(performanceModel, "own-image", fmt.Sprintf(`
  data: {benchmark: {selector: {matchLabels: {kubernetes.io/hostname: %s}}, cpus: [1], memory: [256Mi, 512Mi], neighbours: [0],
  repeats: 8, image: "local/busybox:1", command: [sh, -c, %q]}},
  features: [memory_mib], predict: [{name: half, features: {memory_mib: 512}}]`, edgeNode, script)))
	cluster.AwaitReady(t, m)
	if value := m.Status.Predictions[0].Value; m.Status.Benchmark.Failed > 0 || math.Abs(value/(512<<20)-1) > 0.01 {
		t.Errorf("predicted %v bytes for 512Mi, after %+v", value, m.Status.Benchmark)
	}
}
