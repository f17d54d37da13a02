package integration

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

func addPerformanceModel(t *testing.T, name, spec string) *v1alpha1.VMPerformanceModel {
	t.Helper()
	return harness.Add[*v1alpha1.VMPerformanceModel](t, cluster,
		fmt.Sprintf("apiVersion: joulemap.dev/v1alpha1\nkind: VMPerformanceModel\nmetadata: {name: %s}\nspec: {%s}\n", name, spec))
}

func addMachine(t *testing.T, name, pool, instanceType string) {
	t.Helper()
	_, err := cluster.Sandbox.AddNode(t.Context(), name, map[string]string{"pool": pool, corev1.LabelInstanceTypeStable: instanceType})
	harness.Must(t, err)
}

func awaitPerformance(t *testing.T, name string) (performance v1alpha1.Performance) {
	t.Helper()
	cluster.AwaitNode(t, name, func(node *corev1.Node) bool {
		return json.Unmarshal([]byte(node.Annotations[v1alpha1.PerformanceAnnotation]), &performance) == nil
	})
	return performance
}

func TestPerformanceIsAnsweredAndPublishedWithoutRefitting(t *testing.T) {
	t.Parallel()
	addMachine(t, "typed-small", "typed", "c1.2")
	m := addPerformanceModel(t, "typed", `data: {configMap: {name: joulemap-samples, key: machines.csv}}, target: ops_s, better: Higher,
  publish: {selector: {matchLabels: {pool: typed}}}, predict: [{name: small, like: {instance_type: c1.2}}]`)
	cluster.AwaitReady(t, m)
	fitted, small := m.Status.Model.Run, awaitPerformance(t, "typed-small")
	harness.Must(t, equal("the annotation", small, v1alpha1.Performance{Value: m.Status.Predictions[0].Value, Target: "ops_s", Better: "Higher"}))

	addMachine(t, "typed-large", "typed", "c1.32")
	if large := awaitPerformance(t, "typed-large"); large.Value < 10*small.Value {
		t.Errorf("a node that joined with 16 times the vCPUs has %v, against %v", large.Value, small.Value)
	}

	cluster.Edit(t, m, "spec: {predict: [{name: slip, features: {vcpu: 2.5}}]}")
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidInput), `"vcpu" is not a feature`)
	harness.Must(t, equal("the shapes beside a bad question", len(m.Status.NodeShapes), 2))

	cluster.Edit(t, m, "spec: {predict: [{name: new, features: {vcpus: 2.5, cpu_model: Elm}}]}")
	cluster.AwaitReady(t, m)
	harness.Must(t, errors.Join(
		equal("the unknown values", fmt.Sprint(m.Status.Predictions[0].UnknownValues), "[cpu_model=Elm]"),
		equal("the model's run", m.Status.Model.Run, fitted)))

	cluster.Edit(t, m, "spec: {publish: null}")
	cluster.AwaitNode(t, "typed-small", unmarked)
}

func TestABenchmarkGridRunsOnEachSelectedNode(t *testing.T) {
	t.Parallel()
	addMachine(t, "grid-1", "grid", "one")
	addMachine(t, "grid-2", "grid", "two")
	m := addPerformanceModel(t, "grid", `better: Higher, publish: {selector: {matchLabels: {pool: grid}}},
  data: {benchmark: {selector: {matchLabels: {pool: grid}}, cpus: [1], memory: [256Mi], duration: 20ms, repeats: 2}}`)
	cluster.AwaitReady(t, m)
	harness.Must(t, errors.Join(
		equal("the report", fmt.Sprint(*m.Status.Benchmark), fmt.Sprint(v1alpha1.BenchmarkReport{Nodes: 2, Jobs: 4})),
		equal("the rows", m.Status.Model.Rows, 8),
		equal("the target", awaitPerformance(t, "grid-2").Target, "score")))

	pulled, err := cluster.Joulemap(t, "pull", "vmperformancemodel/grid", "-n", harness.Trusted, "--table", "--to", "-")
	harness.Must(t, err)
	mention(t, pulled, "node,repeat,instance_type,", ",cpu_mops_s,memory_mb_s,disk_mb_s,score\n", "\ngrid-2,2,two,")

	// The neighbours end with their benchmark.
	harness.Eventually(t, func() error {
		return equal("unfinished Jobs", slices.ContainsFunc(cluster.Jobs(t, m), func(job batchv1.Job) bool { return job.Status.Succeeded == 0 }), false)
	})
}
