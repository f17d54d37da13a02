//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

// square returns 100 rows about each x, in a grid whose mean is (x, x).
func square(xs ...int) string {
	var rows strings.Builder
	rows.WriteString("x,y\n")
	for _, x := range xs {
		for i := range 100 {
			fmt.Fprintf(&rows, "%v,%v\n", float64(x+i%10)-4.5, float64(x+i/10)-4.5)
		}
	}
	return rows.String()
}

func TestEdgeFleetMergesLocalVolumes(t *testing.T) {
	t.Parallel()
	// Neither node sees all three clusters, and each sees one side of the middle one.
	for node, content := range map[string]string{cpuNode: square(0, 499), edgeNode: square(501, 1000)} {
		harness.Must(t, os.WriteFile(filepath.Join(cluster.Claim(t, "readings-"+node, node), "today.csv"), []byte(content), 0o644))
		cluster.Kubectl(t, "label", "--overwrite", "node", node, v1alpha1.TDPLabel+"=5")
	}
	job := harness.Add[*v1alpha1.EdgeClusterJob](t, cluster, fmt.Sprintf(`apiVersion: joulemap.dev/v1alpha1
kind: EdgeClusterJob
metadata: {name: fleet}
spec:
  perNode: true
  data: {pvc: {claimName: "readings-$(NODE)", path: "*.csv"}}
  training: {selector: {matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%s, %s]}]}}
`, cpuNode, edgeNode))
	cluster.AwaitReady(t, job)

	status := job.Status
	if len(status.Nodes) != 2 || status.Model.Rows != 400 || status.Clusters != 3 {
		t.Fatalf("status %+v, want 3 clusters of 400 rows from 2 nodes", status)
	}
	for _, node := range status.Nodes {
		if node.Rows != 200 || node.Clusters != 2 || node.Seconds <= 0 || node.EnergyJoules <= 0 || node.EnergyRatio < 1 {
			t.Errorf("node %+v, want 2 clusters of 200 rows, with their cost", node)
		}
	}
	sizes, rows, want := map[float64]int64{0: 100, 500: 200, 1000: 100}, "x,y\n", "cluster,distance\n"
	for _, centroid := range status.Centroids {
		x := math.Round(centroid.Values[0])
		if centroid.Size != sizes[x] || math.Abs(centroid.Values[1]-x) > 1e-3 {
			t.Errorf("centroid %+v is none of %v", centroid, sizes)
		}
		rows, want = rows+fmt.Sprintf("%v,%[1]v\n", x+100), want+fmt.Sprintf("%d,0.399986\n", centroid.Cluster)
	}
	data := filepath.Join(t.TempDir(), "rows.csv")
	harness.Must(t, os.WriteFile(data, []byte(rows), 0o600))
	// Each row is 100·√2 from its centroid, and the fleet's deviation is √(125000.5 + 8.25).
	if got, err := cluster.Joulemap(t, "predict", "edgeclusterjob/fleet", "-n", harness.Trusted, "--data", data); err != nil || got != want {
		t.Errorf("predicted %q and %v, want %q", got, err, want)
	}
}
