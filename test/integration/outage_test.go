package integration

import (
	"errors"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

// Not parallel: it stops the manager.
func TestWhileTheManagerIsDown(t *testing.T) {
	addPoolNode(t, "outage-1", "outage", lightLoad)
	server := serveEnergyCSV(t)
	trained := addEnergyModel(t, "outage-trained", server.data("/"), "")
	marking := addEnergyModel(t, "outage-marking", sampleData, publishTo("outage"))
	cluster.AwaitReady(t, trained)
	cluster.AwaitNode(t, "outage-1", atLevel("1"))
	fitted := trained.Status.Model.Run

	cluster.ScaleManager(t, 0)
	cluster.Kubectl(t, "delete", "jobs", "-l", v1alpha1.OwnerLabel+"="+string(trained.UID))
	cluster.Kubectl(t, "delete", "energymodel", marking.Name, "--timeout=2m")
	_, err := cluster.Joulemap(t, "clean")
	harness.Must(t, errors.Join(err, equal("whether the node is clean", unmarked(cluster.AwaitNode(t, "outage-1", anyNode)), true)))

	early := addEnergyModel(t, "outage-early", sampleData, "")
	cluster.Edit(t, trained, "spec: {storage: {keep: 4}}")
	for _, name := range []string{early.Name, trained.Name} {
		var object unstructured.Unstructured
		harness.Must(t, object.UnmarshalJSON([]byte(cluster.Kubectl(t, "get", "energymodel", name, "-o", "json"))))
		checkHealth(t, &object, kstatus.InProgressStatus, "Progressing")
	}

	cluster.ScaleManager(t, 1)
	cluster.AwaitReady(t, early)
	cluster.AwaitReady(t, trained)
	harness.Must(t, errors.Join(equal("the run", trained.Status.Model.Run, fitted), equal("downloads", server.downloads.Load(), 1)))
}
