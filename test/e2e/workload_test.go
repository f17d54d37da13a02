//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

func TestWorkloadContinuesOverAppendedData(t *testing.T) {
	t.Parallel()
	trace, grow := cluster.GrowingTrace(t, "growing-trace", cpuNode)
	grow()
	cluster.Retrain(t, trace, "appended")
	cluster.AwaitReady(t, trace)
	if status := trace.Status; status.Update == nil || *status.Update != (v1alpha1.WorkloadUpdate{NewBins: 600}) || status.TotalBins != 3600 || len(status.History) != 2 {
		t.Fatalf("status %+v with the update %+v, want the first model slid over 600 bins", status, status.Update)
	}
	load, err := cluster.Joulemap(t, "generate", "workloadtrace/"+trace.Name, "-n", trace.Namespace, "--bins", "100")
	harness.Must(t, err)
	if !strings.HasPrefix(load, "second,reads,writes\n0,") || !strings.Contains(load, "\n99,") {
		t.Errorf("generated %q, want 100 bins", load)
	}
}
