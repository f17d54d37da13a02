package harness

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// GrowingTrace trains a WorkloadTrace on the sample's first 3,000 bins on a claim
// of this node. The function that it returns appends the other 600.
func (c *Cluster) GrowingTrace(t testing.TB, name, node string) (*v1alpha1.WorkloadTrace, func()) {
	t.Helper()
	whole, file := Sample(t, "data/workload.csv"), filepath.Join(c.Claim(t, name, node), "sda.csv")
	cut := strings.Index(whole, "\n3000,") + 1
	Must(t, os.WriteFile(file, []byte(whole[:cut]), 0o644))
	trace := Add[*v1alpha1.WorkloadTrace](t, c, fmt.Sprintf(`apiVersion: joulemap.dev/v1alpha1
kind: WorkloadTrace
metadata: {name: %s}
spec:
  data: {pvc: {claimName: %[1]s, path: sda.csv}}
  queue: {targetWait: 10ms}
`, name))
	c.AwaitReady(t, trace)
	if status := trace.Status; status.TotalBins != 3000 || status.Update != nil || status.RequiredServiceRate == nil {
		t.Fatalf("status %+v, want a first fit of 3000 bins", status)
	}
	return trace, func() {
		log, err := os.OpenFile(file, os.O_WRONLY|os.O_APPEND, 0)
		Must(t, err)
		_, err = log.WriteString(whole[cut:])
		Must(t, err)
		Must(t, log.Close())
	}
}
