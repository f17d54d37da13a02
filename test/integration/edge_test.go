package integration

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/store"
	"github.com/joulemap/joulemap/test/harness"
)

const pumpsData = "data: {configMap: {name: joulemap-samples, key: pumps.csv}}, "

func addEdgeJob(t *testing.T, metadata, spec string) *v1alpha1.EdgeClusterJob {
	t.Helper()
	return harness.Add[*v1alpha1.EdgeClusterJob](t, cluster,
		fmt.Sprintf("apiVersion: joulemap.dev/v1alpha1\nkind: EdgeClusterJob\nmetadata: {%s}\nspec: {%s}\n", metadata, spec))
}

func TestEdgeSampleRunsOnABareJetson(t *testing.T) {
	t.Parallel()
	job := harness.Add[*v1alpha1.EdgeClusterJob](t, cluster, harness.Sample(t, "edgeclusterjob.yaml"))
	cluster.AwaitReady(t, job)
	harness.Must(t, errors.Join(equal("clusters", job.Status.Clusters, 4), equal("accelerator", job.Status.Accelerator, "CPU")))
	local, err := cluster.Joulemap(t, "train", "-f", filepath.Join(harness.Root, "config/samples/edgeclusterjob.yaml"), "--data", filepath.Join(harness.Root, "config/samples/data/pumps.csv"))
	harness.Must(t, err)
	mention(t, local, job.Status.Model.Digest)
	mention(t, cluster.Kubectl(t, "get", "edgeclusterjob", "sample"), "CLUSTERS", "JOULES")
}

func TestEdgeJobAsksForAGPUThatIsOffered(t *testing.T) {
	t.Parallel()
	_, err := cluster.Sandbox.AddNode(t.Context(), "nano", map[string]string{"board": "nano", v1alpha1.NodeClassLabel: "jetson", v1alpha1.TDPLabel: "5"})
	harness.Must(t, err)
	cluster.Kubectl(t, "patch", "node", "nano", "--subresource=status", "-p", `{"status":{"capacity":{"nvidia.com/gpu":"1"},"allocatable":{"nvidia.com/gpu":"1"}}}`)
	models := cluster.Claim(t, "nano-models", "nano")
	// The sandbox has one image, which here stands for the CUDA build.
	image := cluster.Kubectl(t, "-n", harness.System, "get", "deployment", "joulemap-manager", "-o", "jsonpath={.spec.template.spec.containers[0].image}")
	job := addEdgeJob(t, "name: nano", pumpsData+fmt.Sprintf(
		"image: %q, training: {nodeClass: jetson, selector: {matchLabels: {board: nano}}}, storage: {pvc: {claimName: nano-models}}", image))
	mention(t, cluster.AwaitCondition(t, job, v1alpha1.ConditionReady, v1alpha1.ReasonPodRefused), `RuntimeClass "nvidia" not found`)

	cluster.Edit(t, job, `spec: {gpu: {runtimeClassName: ""}}`)
	cluster.AwaitReady(t, job)
	for _, ran := range cluster.Jobs(t, job) {
		harness.Must(t, equal("GPUs", ran.Spec.Template.Spec.Containers[0].Resources.Limits.Name("nvidia.com/gpu", "").Value(), 1))
	}
	mention(t, job.Status.EnergyReason, "at a TDP of 5 W")
	assignments, err := os.ReadFile(filepath.Join(models, store.Path(job, job.Status.Model.Digest, ".assignments.csv")))
	harness.Must(t, errors.Join(err, equal("lines of assignments", strings.Count(string(assignments), "\n"), 801)))
}

func TestEdgeFleetGoesOnWithoutItsBadNodes(t *testing.T) {
	t.Parallel()
	header, rows, _ := strings.Cut(harness.Sample(t, "data/pumps.csv"), "\n")
	for node, content := range map[string]string{"board-5": header + "\n" + rows, "board-10": header + "\n" + rows + rows, "board-7": ""} {
		_, err := cluster.Sandbox.AddNode(t.Context(), node, map[string]string{"fleet": "pumps", v1alpha1.TDPLabel: strings.TrimPrefix(node, "board-")})
		harness.Must(t, err)
		harness.Must(t, os.WriteFile(filepath.Join(cluster.Claim(t, "readings-"+node, node), "today.csv"), []byte(content), 0o600))
	}
	offline := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "board-offline", Labels: map[string]string{"fleet": "pumps"}}}
	harness.Must(t, cluster.Create(t.Context(), offline))
	t.Cleanup(func() { _ = cluster.Delete(context.Background(), offline) })

	const spec = `perNode: true, ignore: [timestamp], data: {pvc: {claimName: "readings-$(NODE)", path: "*.csv"}}, training: {selector: {matchLabels: {fleet: pumps}}}`
	job := addEdgeJob(t, "name: fleet", spec)
	cluster.AwaitReady(t, job)
	harness.Must(t, errors.Join(equal("clusters", job.Status.Clusters, 4), equal("rows", job.Status.Model.Rows, 2400),
		equal("energy source", job.Status.EnergySource, v1alpha1.EnergyTDP), equal("nodes", len(job.Status.Nodes), 4)))
	mention(t, fmt.Sprintf("%+v", job.Status.Nodes), "board-7 Failure:today.csv: the file is empty", "board-offline Failure:the node is not ready",
		"board-5 Failure: Rows:800", "board-10 Failure: Rows:1600", "at a TDP of 5 W", "at a TDP of 10 W", "EnergyRatio:1 ")

	own := filepath.Join(t.TempDir(), "board-10.joulemap")
	joulemap(t, "pull", "edgeclusterjob/fleet", "--node", "board-10", "--to", own)
	mention(t, joulemap(t, "inspect", own), "rows: 1600", "clusters: 4")
	_, err := cluster.Joulemap(t, "pull", "edgeclusterjob/fleet", "-n", harness.Trusted, "--node", "board-7", "--to", own)
	mention(t, fmt.Sprint(err), "board-7 gave no model: today.csv: the file is empty")

	cluster.AwaitCondition(t, addEdgeJob(t, "name: fleet, namespace: "+harness.Tenant, spec), v1alpha1.ConditionStalled, v1alpha1.ReasonUntrustedNamespace)
}
