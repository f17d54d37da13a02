package integration

import (
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

func TestReportShowsWhatOnlyTheStatusHolds(t *testing.T) {
	t.Parallel()
	_, err := cluster.Sandbox.AddNode(t.Context(), "pictured", map[string]string{"board": "pictured", v1alpha1.TDPLabel: "5"})
	harness.Must(t, err)
	job := addEdgeJob(t, "name: pictured", pumpsData+"perNode: true, training: {selector: {matchLabels: {board: pictured}}}")
	trace := harness.Add[*v1alpha1.WorkloadTrace](t, cluster, `{apiVersion: joulemap.dev/v1alpha1, kind: WorkloadTrace, metadata: {name: pictured},
  spec: {data: {configMap: {name: joulemap-samples, key: workload.csv}}, queue: {utilizations: [0.25]}}}`)

	cluster.AwaitReady(t, job)
	page, err := cluster.Joulemap(t, "report", "edgeclusterjob/pictured", "-n", job.Namespace)
	harness.Must(t, err)
	mention(t, page, "<span>pictured</span>", " J (TDP)", job.Status.Model.Digest)

	cluster.AwaitReady(t, trace)
	page, err = cluster.Joulemap(t, "report", "workloadtrace/pictured", "-n", trace.Namespace)
	harness.Must(t, err)
	mention(t, page, `<th scope="row">25.0%</th>`)
}
