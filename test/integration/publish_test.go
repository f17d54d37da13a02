package integration

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/hack/sandbox"
	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/test/harness"
)

// The sample's server draws about 105 W and 285 W under these: levels 1 and 5.
var lightLoad, heavyLoad = simhost.Load{CPU: 0.04}, simhost.Load{CPU: 0.95, Disk: 0.2, Network: 0.1}

// addPoolNode adds a node that only publishTo(pool) selects.
func addPoolNode(t *testing.T, name, pool string, load simhost.Load) *sandbox.Node {
	t.Helper()
	node, err := cluster.Sandbox.AddNode(t.Context(), name, map[string]string{"pool": pool})
	harness.Must(t, err)
	node.SetLoad(load)
	return node
}

func publishTo(pool string) string {
	return fmt.Sprintf("publish: {selector: {matchLabels: {pool: %s}}, interval: 1s}", pool)
}

func anyNode(*corev1.Node) bool { return true }

func atLevel(level string) func(*corev1.Node) bool {
	return func(node *corev1.Node) bool {
		return node.Labels[v1alpha1.EnergyLevelKey] == level && node.Annotations[v1alpha1.EnergyLevelKey] == level
	}
}

func unmarked(node *corev1.Node) bool {
	return !strings.Contains(fmt.Sprint(node.Labels, node.Annotations), "joulemap.dev/")
}

func TestLevelsFollowTheLoad(t *testing.T) {
	t.Parallel()
	node := addPoolNode(t, "follows-1", "follows", lightLoad)
	m := addEnergyModel(t, "follows", sampleData, publishTo("follows"))
	marked := cluster.AwaitNode(t, "follows-1", atLevel("1"))
	cluster.AwaitCondition(t, m, v1alpha1.ConditionPublished, v1alpha1.ReasonPublished)
	harness.Must(t, errors.Join(
		equal("the model annotation", marked.Annotations[v1alpha1.ModelAnnotation], harness.Trusted+"/follows@"+m.Status.Model.Digest),
		equal("the source", marked.Annotations[v1alpha1.SourceAnnotation], "predicted"),
		equal("the counts", *m.Status.Nodes, v1alpha1.NodeCounts{Selected: 1, Published: 1})))

	node.SetLoad(heavyLoad)
	marked = cluster.AwaitNode(t, "follows-1", atLevel("5"))
	version := m.ResourceVersion
	time.Sleep(4 * time.Second)
	cluster.AwaitReady(t, m)
	harness.Must(t, errors.Join(
		equal("the time of the last write, under a steady load,",
			cluster.AwaitNode(t, "follows-1", anyNode).Annotations[v1alpha1.UpdatedAnnotation], marked.Annotations[v1alpha1.UpdatedAnnotation]),
		equal("the resource's version", m.ResourceVersion, version)))

	cluster.Kubectl(t, "label", "--overwrite", "node", "follows-1", v1alpha1.EnergyLevelKey+"=2")
	cluster.AwaitNode(t, "follows-1", atLevel("5"))

	addPoolNode(t, "follows-2", "follows", lightLoad)
	cluster.AwaitNode(t, "follows-2", atLevel("1"))
	cluster.Kubectl(t, "label", "node", "follows-2", "pool-")
	cluster.AwaitNode(t, "follows-2", unmarked)

	harness.Must(t, cluster.Delete(t.Context(), m))
	cluster.AwaitNode(t, "follows-1", unmarked)
}

func TestStaleInputsRemoveTheLevel(t *testing.T) {
	t.Parallel()
	addPoolNode(t, "stale-1", "stale", lightLoad)
	m := addEnergyModel(t, "stale", sampleData, publishTo("stale"))
	cluster.AwaitNode(t, "stale-1", atLevel("1"))

	// The agents run on Linux nodes only.
	cluster.Kubectl(t, "label", "--overwrite", "node", "stale-1", corev1.LabelOSStable+"=none")
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionPublished, v1alpha1.ReasonStaleInputs), "stale-1", "no agent")
	cluster.AwaitNode(t, "stale-1", atLevel(""))

	cluster.Kubectl(t, "label", "--overwrite", "node", "stale-1", corev1.LabelOSStable+"=linux")
	cluster.AwaitNode(t, "stale-1", atLevel("1"))
}

func TestMissingFeatureIsNamedUntilItIsMapped(t *testing.T) {
	t.Parallel()
	addPoolNode(t, "mapped-1", "mapped", heavyLoad)
	cluster.PutFiles(t, "mapped", map[string]string{"a.csv": strings.Replace(energyCSV(t), "context_switches_per_second", "cswch", 1)})
	m := addEnergyModel(t, "mapped", "configMap: {name: mapped}", publishTo("mapped"))
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionPublished, v1alpha1.ReasonMissingFeatures), "cswch", "spec.columns")
	if node := cluster.AwaitNode(t, "mapped-1", anyNode); !unmarked(node) {
		t.Errorf("the node is marked: %v", node.Annotations)
	}
	run := m.Status.Model.Run
	cluster.Edit(t, m, "spec: {columns: [{name: cswch, as: context_switches_per_second}]}")
	cluster.AwaitNode(t, "mapped-1", atLevel("5"))
	cluster.AwaitReady(t, m)
	harness.Must(t, equal("the run", m.Status.Model.Run, run))
}

func TestOlderModelWinsAndTenantsCannotPublish(t *testing.T) {
	t.Parallel()
	addPoolNode(t, "rivals-1", "rivals", heavyLoad)
	tenants := harness.Add[*v1alpha1.EnergyModel](t, cluster, inNamespace(harness.Tenant, energyModel("rival-0", serveEnergyCSV(t).data("/"), publishTo("rivals"))))
	older := addEnergyModel(t, "rival-1", sampleData, publishTo("rivals"))
	younger := addEnergyModel(t, "rival-2", sampleData, "levels: {count: 2}, "+publishTo("rivals"))
	cluster.AwaitReady(t, tenants)
	mention(t, cluster.AwaitCondition(t, tenants, v1alpha1.ConditionPublished, v1alpha1.ReasonUntrustedNamespace), "--trusted-namespaces")
	mention(t, cluster.AwaitCondition(t, younger, v1alpha1.ConditionPublished, v1alpha1.ReasonNodeClaimed), "rival-1")
	cluster.AwaitNode(t, "rivals-1", atLevel("5"))

	harness.Must(t, cluster.Delete(t.Context(), older))
	cluster.AwaitNode(t, "rivals-1", atLevel("2"))
}
