//go:build e2e

package e2e

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

func TestPluginReadsAModelOnAVolume(t *testing.T) {
	t.Parallel()
	cluster.Claim(t, "plugin", edgeNode)
	job := harness.Add[*v1alpha1.EdgeClusterJob](t, cluster,
		strings.Replace(harness.Sample(t, "edgeclusterjob.yaml"), "name: sample", "name: plugin", 1)+"  storage: {pvc: {claimName: plugin}}\n")
	cluster.AwaitReady(t, job)
	data := filepath.Join(harness.Root, "config", "samples", "data", "pumps.csv")
	for want, args := range map[string][]string{
		job.Status.Model.Digest: {"inspect"},
		"<svg":                  {"report", "--data", data},
		"cluster\n":             {"pull", "--assignments", "--to", "-"},
	} {
		printed, err := cluster.Joulemap(t, append(args, "edgeclusterjob/plugin", "-n", harness.Trusted)...)
		if err != nil || !strings.Contains(printed, want) {
			t.Errorf("%s gave %v and %.200q, without %q", args[0], err, printed, want)
		}
	}
}
