package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/test/harness"
)

func joulemap(t *testing.T, args ...string) string {
	t.Helper()
	printed, err := cluster.Joulemap(t, append(args, "-n", harness.Trusted)...)
	harness.Must(t, err)
	return printed
}

func TestPluginWorksOnAModelInTheCluster(t *testing.T) {
	t.Parallel()
	volume := cluster.Claim(t, "plugin", "")
	data := filepath.Join(volume, "rack.csv")
	harness.Must(t, os.WriteFile(data, []byte(energyCSV(t)), 0o644))
	m := addEnergyModel(t, "plugin", "pvc: {claimName: plugin, path: rack.csv}", "")
	cluster.AwaitReady(t, m)

	pulled := joulemap(t, "pull", "energymodel/plugin", "--to", "-")
	harness.Must(t, equal("the pulled model", model.Digest([]byte(pulled)), m.Status.Model.Digest))
	harness.Must(t, equal("predicted lines", strings.Count(joulemap(t, "predict", "energymodels.joulemap.dev/plugin", "--data", data), "\n"), 601))
	completions, err := cluster.Joulemap(t, "__complete", "inspect", "-n", harness.Trusted, "energymodel/")
	harness.Must(t, err)
	mention(t, completions, "energymodel/plugin\n")

	mention(t, joulemap(t, "retrain", "energymodel/plugin", "--wait"), "from 600 rows")
	harness.Must(t, os.WriteFile(data, nil, 0o644))
	_, err = cluster.Joulemap(t, "retrain", "-n", harness.Trusted, "energymodel/plugin", "--wait")
	mention(t, fmt.Sprint(err), "rack.csv: the file is empty")
}

func TestStatusShowsAJobsProgress(t *testing.T) {
	t.Parallel()
	manifest := strings.Replace(energyModel("progress", sampleData, ""), "burnIn: 20,", "burnIn: 100000, maxClusters: 64,", 1)
	m := harness.Add[*v1alpha1.EnergyModel](t, cluster, manifest)
	harness.Eventually(t, func() error {
		if message := cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, v1alpha1.ReasonRunning); !strings.HasSuffix(message, "%") {
			return fmt.Errorf("no progress in %q", message)
		}
		return nil
	})
	cluster.Edit(t, m, "spec: {dpmmspfa: {burnIn: 1}}")
	cluster.AwaitReady(t, m)
	harness.Eventually(t, func() error { return equal("progress reports", len(configMaps(t, m, "-progress-progress-")), 0) })
}

func TestJobsOfOneNamespaceAreCapped(t *testing.T) {
	t.Parallel()
	const limit, resources = 10, 13
	cluster.Kubectl(t, "create", "namespace", "crowd")
	server := serveEnergyCSV(t)
	var manifests []string
	for i := range resources {
		manifests = append(manifests, inNamespace("crowd", energyModel(fmt.Sprint("m", i), server.data("/held"), "training: {resources: {requests: {cpu: 1m}}}")))
	}
	cluster.Apply(t, strings.Join(manifests, "---\n"))
	server.awaitDownloads(t, limit)
	harness.Eventually(t, func() error {
		reasons := cluster.Kubectl(t, "-n", "crowd", "get", "energymodels", "-o", "jsonpath={..reason}")
		return equal("conditions that say Queued", strings.Count(reasons, v1alpha1.ReasonQueued), 2*(resources-limit))
	})
	server.release()
	cluster.Kubectl(t, "-n", "crowd", "wait", "--for=condition=Ready", "--timeout=2m", "energymodels", "--all")
	harness.Must(t, equal("downloads", server.downloads.Load(), resources))
}
