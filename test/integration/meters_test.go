package integration

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/test/harness"
)

func setMeter(t *testing.T, node string, watts float64) {
	t.Helper()
	harness.Must(t, simhost.WriteMeter(filepath.Join(cluster.Sandbox.Dir, "nodes", node, "sys"), watts))
}

func from(source string) func(*corev1.Node) bool {
	return func(node *corev1.Node) bool { return node.Annotations[v1alpha1.SourceAnnotation] == source }
}

func TestDriftIsReportedAndRetrains(t *testing.T) {
	t.Parallel()
	addPoolNode(t, "drift-1", "drift", heavyLoad)
	setMeter(t, "drift-1", simhost.Watts(heavyLoad))
	m := addEnergyModel(t, "drift", sampleData, publishTo("drift"))
	cluster.Edit(t, m, "spec: {publish: {drift: {window: 2s}}}")
	cluster.AwaitNode(t, "drift-1", from("measured"))
	cluster.AwaitCondition(t, m, v1alpha1.ConditionDrifted, v1alpha1.ReasonAccurate)

	setMeter(t, "drift-1", 110)
	cluster.AwaitNode(t, "drift-1", atLevel("1"))
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionDrifted, v1alpha1.ReasonDrifted), "W from the nodes' meters")
	first := m.Status.Model.Run
	cluster.Edit(t, m, "spec: {publish: {drift: {retrainAfter: 5s}}}")
	cluster.Await(t, m, func() error { return equal("a new run", m.Status.Model.Run != first, true) })
}

func TestWorseModelIsKeptButNotPromoted(t *testing.T) {
	t.Parallel()
	file, content := filepath.Join(cluster.Claim(t, "contest", ""), "rack.csv"), energyCSV(t)
	harness.Must(t, os.WriteFile(file, []byte(content), 0o644))
	m := addEnergyModel(t, "contest", "pvc: {claimName: contest, path: rack.csv}", "storage: {keep: 1}")
	cluster.AwaitReady(t, m)
	good := m.Status.Model.Digest

	// Earlier rows with 1,000 W too many, then the same rows again as fresh ones.
	header, rows, _ := strings.Cut(content, "\n")
	spoilt := header + "\n"
	for row := range strings.Lines(rows) {
		watts := strings.LastIndex(row, ",") + 1
		spoilt += "16" + row[2:watts] + "1" + row[watts:] + "18" + row[2:]
	}
	harness.Must(t, os.WriteFile(file, []byte(spoilt), 0o644))
	cluster.Retrain(t, m, "again")
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, v1alpha1.ReasonTrained), "kept but not promoted", "fresh rows")
	harness.Must(t, errors.Join(equal("the served model", m.Status.Model.Digest, good), equal("kept models", len(m.Status.History), 2)))

	cluster.Edit(t, m, fmt.Sprintf("spec: {pin: %q}", m.Status.History[0].Digest))
	cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, v1alpha1.ReasonPinned)
	harness.Must(t, equal("rows of the pinned model", m.Status.Model.Rows, 1200))
}

func TestCalibrationNeedsAMeterAndTrust(t *testing.T) {
	t.Parallel()
	addPoolNode(t, "unmetered-1", "unmetered", lightLoad)
	manifest := energyModel("unmetered", "calibration: {selector: {matchLabels: {pool: unmetered}}}", "")
	trusted := harness.Add[*v1alpha1.EnergyModel](t, cluster, manifest)
	mention(t, cluster.AwaitCondition(t, trusted, v1alpha1.ConditionReady, v1alpha1.ReasonNoMeter), "unmetered-1")
	tenants := harness.Add[*v1alpha1.EnergyModel](t, cluster, inNamespace(harness.Tenant, manifest))
	cluster.AwaitCondition(t, tenants, v1alpha1.ConditionStalled, v1alpha1.ReasonUntrustedNamespace)
	harness.Must(t, equal("Jobs", len(cluster.Jobs(t, trusted))+len(cluster.Jobs(t, tenants)), 0))
}

func TestDeclaredCurveLabelsNodes(t *testing.T) {
	t.Parallel()
	addPoolNode(t, "declared-1", "declared", heavyLoad)
	addEnergyModel(t, "declared", "curve: {watts: [100, 500], cpus: 16}", publishTo("declared"))
	node := cluster.AwaitNode(t, "declared-1", atLevel("5"))
	if !from("declared")(node) || !strings.HasPrefix(node.Annotations[v1alpha1.PowerCurveAnnotation], "50,70,") || node.Labels[v1alpha1.EnergyCostLabel] == "" {
		t.Errorf("the node has %v and %v", node.Labels, node.Annotations)
	}
}
