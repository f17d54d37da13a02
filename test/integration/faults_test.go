package integration

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/test/harness"
)

func TestALargeModelIsChunkedAndOneOverTheCapRefused(t *testing.T) {
	t.Parallel()
	var noise strings.Builder
	noise.WriteString("a,score\n")
	rng := rand.New(rand.NewPCG(1, 1))
	for range 4000 {
		fmt.Fprintln(&noise, fmt.Sprint(rng.Float32(), ",", 1+rng.Float32()))
	}
	cluster.PutFiles(t, "large", map[string]string{"noise.csv": noise.String()})
	m := addPerformanceModel(t, "large", "data: {configMap: {name: large}}, target: score, validation: {fraction: 0}, forest: {trees: 150, transform: None}")
	cluster.AwaitReady(t, m)
	served := *m.Status.Model
	if chunks := len(configMaps(t, m, "-model-")); chunks < 2 {
		t.Fatalf("%d bytes are in %d chunks", served.Bytes, chunks)
	}
	cluster.Edit(t, m, "spec: {predict: [{name: half, features: {a: 0.5}}]}") // a worker reads the chunks
	cluster.AwaitReady(t, m)
	harness.Must(t, equal("predictions", len(m.Status.Predictions), 1))

	cluster.Edit(t, m, fmt.Sprintf("spec: {forest: {trees: %d}}", 150*(17<<20)/served.Bytes))
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidInput), "at most 16 MiB", "set spec.storage.pvc")
	harness.Must(t, equal("the served model", model.Digest([]byte(joulemap(t, "pull", "vmperformancemodel/large", "--to", "-"))), served.Digest))
}

func TestAMissingImageIsNamed(t *testing.T) {
	t.Parallel()
	job := addEdgeJob(t, "name: no-image", pumpsData+"image: 'absent:1', accelerator: CPU")
	mention(t, cluster.AwaitCondition(t, job, v1alpha1.ConditionReady, v1alpha1.ReasonPodNotStarting), "absent:1", "ErrImagePull")
	cluster.Edit(t, job, "spec: {image: null}")
	cluster.AwaitReady(t, job)
}

// addHeldFleet returns per-node work on a pool, which lasts until the server is released.
func addHeldFleet(t *testing.T, pool string, server *fileServer) *v1alpha1.EdgeClusterJob {
	t.Helper()
	return addEdgeJob(t, "name: "+pool, fmt.Sprintf("perNode: true, data: {%s}, training: {selector: {matchLabels: {pool: %s}}}", server.data("/held"), pool))
}

func addBenchmark(t *testing.T, pool, cpus string) *v1alpha1.VMPerformanceModel {
	t.Helper()
	return addPerformanceModel(t, pool, fmt.Sprintf(`data: {benchmark: {selector: {matchLabels: {pool: %s}},
  cpus: %s, memory: [256Mi], neighbours: [0], suite: [cpu], duration: 5ms, repeats: 8}}`, pool, cpus))
}

func TestAnEvictedStepRunsAgainAndALostNodeIsNamed(t *testing.T) {
	t.Parallel()
	addMachine(t, "drained-1", "drained", "one")
	addMachine(t, "drained-2", "drained", "one")
	server := serveEnergyCSV(t)
	job := addHeldFleet(t, "drained", server)
	server.awaitDownloads(t, 2)
	harness.Eventually(t, func() error { return equal("workers", len(cluster.Workers(t, job)), 2) })
	defer cluster.DeleteNode(t, "drained-2")()
	for _, pod := range cluster.Workers(t, job) {
		if pod.Spec.NodeName == "drained-1" {
			cluster.Evict(t, &pod)
		}
	}
	server.awaitDownloads(t, 3)
	server.release()
	cluster.AwaitReady(t, job)
	mention(t, fmt.Sprintf("%+v", job.Status.Nodes), "drained-1 Failure: Rows:600", "drained-2 Failure:the node is gone")
}

func TestABenchmarkWaitsForItsNode(t *testing.T) {
	t.Parallel()
	addMachine(t, "shared-1", "shared", "one")
	server := serveEnergyCSV(t)
	holder := cluster.AwaitWorker(t, addHeldFleet(t, "shared", server))
	m := addBenchmark(t, "shared", "[0.5, 1]")
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, v1alpha1.ReasonQueued), holder.Name)
	server.release()
	cluster.AwaitReady(t, m)
	harness.Must(t, equal("failed Jobs", m.Status.Benchmark.Failed, 0))
}

func TestABenchmarkGoesOnWithoutAFailedStepOrAnOfflineNode(t *testing.T) {
	t.Parallel()
	addMachine(t, "patchy-1", "patchy", "one")
	offline := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "patchy-offline", Labels: map[string]string{"pool": "patchy"}}}
	harness.Must(t, cluster.Create(t.Context(), offline))
	t.Cleanup(func() { _ = cluster.Delete(context.Background(), offline) })

	// The first step is kept from starting, and then fails as one that a kubelet refuses.
	cluster.Kubectl(t, "cordon", "patchy-1")
	m := addBenchmark(t, "patchy", "[0.25, 0.5, 1]")
	cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, v1alpha1.ReasonUnschedulable)
	pod := cluster.Kubectl(t, "get", "pods", "-l", v1alpha1.OwnerLabel+"="+string(m.UID), "-o", "name")
	cluster.Kubectl(t, "patch", strings.TrimSpace(pod), "--subresource=status", "-p", `{"status": {"phase": "Failed", "reason": "OutOfcpu", "message": "no room"}}`)
	cluster.Kubectl(t, "uncordon", "patchy-1")

	cluster.AwaitReady(t, m)
	report := m.Status.Benchmark
	harness.Must(t, errors.Join(equal("Jobs", report.Jobs, 6), equal("failed Jobs", report.Failed, 4), equal("rows", m.Status.Model.Rows, 16)))
	mention(t, fmt.Sprint(report.Failures), "OutOfcpu", "the node is not ready")
}
