package integration

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

func TestOnlyChangedInputsRetrain(t *testing.T) {
	t.Parallel()
	content := energyCSV(t)
	cluster.PutFiles(t, "inputs", map[string]string{"a.csv": content})
	manifest := energyModel("inputs", "configMap: {name: inputs}", "training: {nodeClass: jetson}")
	m := harness.Add[*v1alpha1.EnergyModel](t, cluster, manifest)
	cluster.AwaitReady(t, m)
	first := *m.Status.Model
	harness.Must(t, errors.Join(equal("the node", first.Node, "edge-1"), equal("rows", first.Rows, 600), equal("levels", len(m.Status.Confusion), 5)))

	cluster.Apply(t, manifest)
	cluster.AwaitReady(t, m)
	harness.Must(t, equal("the generation after a second apply", m.Generation, 1))
	cluster.Kubectl(t, "delete", "jobs", "-l", v1alpha1.OwnerLabel+"="+string(m.UID))
	cluster.PutFiles(t, "inputs-renamed", map[string]string{"b.csv": content})
	cluster.Edit(t, m, "spec: {data: {configMap: {name: inputs-renamed}}, training: {timeout: 7d, nodeClass: cpu}, storage: {keep: 5}}")
	cluster.AwaitReady(t, m)
	harness.Must(t, errors.Join(equal("the run", m.Status.Model.Run, first.Run), equal("Jobs", len(cluster.Jobs(t, m)), 0)))

	lastRow := strings.LastIndex(strings.TrimSpace(content), "\n")
	cluster.PutFiles(t, "inputs-renamed", map[string]string{"b.csv": content[:lastRow]})
	cluster.Await(t, m, func() error { return equal("rows", m.Status.Model.Rows, 599) })
	harness.Must(t, equal("the node", m.Status.Model.Node, "cpu-1"))

	cluster.Retrain(t, m, "once")
	harness.Must(t, equal("models, as the same data gives the same one,", len(m.Status.History), 2))
	harness.Eventually(t, func() error {
		events := cluster.Kubectl(t, "get", "events", "--field-selector", "involvedObject.uid="+string(m.UID), "-o", "jsonpath={.items[*].reason}")
		for _, reason := range []string{v1alpha1.ReasonNoModel, v1alpha1.ReasonInputsChanged, v1alpha1.ReasonRetrainRequested, v1alpha1.ReasonTrained} {
			if !strings.Contains(events, reason) {
				return fmt.Errorf("no %s among the events %s", reason, events)
			}
		}
		return nil
	})
}

func TestBadInputLeavesTheLastModelServing(t *testing.T) {
	t.Parallel()
	content := energyCSV(t)
	cluster.PutFiles(t, "spoilt", map[string]string{"rack.csv": content})
	m := addEnergyModel(t, "spoilt", "configMap: {name: spoilt}", "")
	cluster.AwaitReady(t, m)
	good := *m.Status.Model

	cluster.PutFiles(t, "spoilt", map[string]string{"rack.csv": strings.Replace(content, "\n", "\n1,2,3,4,5,6,7,8\n", 1)})
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidInput), "rack.csv line 2", "8 cells")
	harness.Must(t, equal("the served model", m.Status.Model.Digest, good.Digest))
	described, err := cluster.Joulemap(t, "inspect", "-n", harness.Trusted, "energymodel/spoilt")
	harness.Must(t, err)
	mention(t, described, good.Digest)

	cluster.PutFiles(t, "spoilt", map[string]string{"rack.csv": content})
	cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, v1alpha1.ReasonTrained)
	harness.Must(t, equal("the run", m.Status.Model.Run, good.Run))
}

func TestKeepAndPin(t *testing.T) {
	t.Parallel()
	for store, pvc := range map[string]string{"configmaps": "", "volume": ", pvc: {claimName: kept}"} {
		t.Run(store, func(t *testing.T) {
			t.Parallel()
			var volume string
			if pvc != "" {
				volume = cluster.Claim(t, "kept", "")
			}
			m := addEnergyModel(t, "kept-"+store, sampleData, "storage: {keep: 2"+pvc+"}")
			cluster.AwaitReady(t, m)
			pinned, accuracy := m.Status.Model.Digest, *m.Status.Accuracy
			awaitStored := func(count int) {
				t.Helper()
				cluster.Await(t, m, func() error {
					return errors.Join(equal("history", len(m.Status.History), count), equal("chunks", len(configMaps(t, m, "-model-")), count))
				})
			}
			for seed := 2; seed <= 4; seed++ {
				cluster.Edit(t, m, fmt.Sprintf("spec: {pin: %q, training: {seed: %d}}", pinned, seed))
				cluster.AwaitReady(t, m)
			}
			awaitStored(3)
			harness.Must(t, errors.Join(equal("the served model", m.Status.Model.Digest, pinned), equal("its accuracy", *m.Status.Accuracy, accuracy)))
			if volume != "" {
				files, _ := filepath.Glob(filepath.Join(volume, harness.Trusted, "energymodel", m.Name, "*"))
				harness.Must(t, equal("files", len(files), 3))
			}

			cluster.Edit(t, m, "spec: {pin: null}")
			awaitStored(2)
			harness.Must(t, equal("the served model", m.Status.Model.Digest, m.Status.History[0].Digest))

			cluster.Edit(t, m, fmt.Sprintf("spec: {pin: 'sha256:%064d'}", 0))
			cluster.AwaitCondition(t, m, v1alpha1.ConditionStalled, v1alpha1.ReasonPinNotFound)
			harness.Must(t, equal("the served model", m.Status.Model.Digest, m.Status.History[0].Digest))
		})
	}
}

func TestModelOnAVolumeOutlivesItsResource(t *testing.T) {
	t.Parallel()
	volume := cluster.Claim(t, "outlives", "")
	header, rows, _ := strings.Cut(energyCSV(t), "\n")
	half := strings.Index(rows[len(rows)/2:], "\n") + len(rows)/2 + 1
	harness.Must(t, errors.Join(
		os.WriteFile(filepath.Join(volume, "a.csv"), []byte(header+"\n"+rows[:half]), 0o644),
		os.WriteFile(filepath.Join(volume, "b.csv"), []byte(header+"\n"+rows[half:]), 0o644)))
	const data, storage = "pvc: {claimName: outlives, path: '*.csv'}", "storage: {pvc: {claimName: outlives}}"
	m := addEnergyModel(t, "outlives", data, storage)
	cluster.AwaitReady(t, m)
	harness.Must(t, errors.Join(equal("rows", m.Status.Model.Rows, 600), cluster.Delete(t.Context(), m)))

	again := addEnergyModel(t, "outlives", data, fmt.Sprintf("%s, pin: %q, training: {seed: 2}", storage, m.Status.Model.Digest))
	cluster.AwaitCondition(t, again, v1alpha1.ConditionReady, v1alpha1.ReasonPinned)
	harness.Must(t, errors.Join(equal("the model", again.Status.Model.Digest, m.Status.Model.Digest), equal("accuracy", *again.Status.Accuracy, *m.Status.Accuracy)))
}

func TestScheduleAndSuspend(t *testing.T) {
	t.Parallel()
	server := serveEnergyCSV(t)
	m := addEnergyModel(t, "scheduled", server.data("/"), "suspend: true, training: {schedule: '@every 2s'}")
	cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, v1alpha1.ReasonSuspended)
	harness.Must(t, equal("downloads while suspended", server.downloads.Load(), 0))

	cluster.Edit(t, m, "spec: {suspend: false}")
	cluster.Await(t, m, func() error {
		if run := m.Status.Run; run == nil || run.Reason != v1alpha1.ReasonScheduled {
			return errors.New("no scheduled run yet")
		}
		return nil
	})
	if !meta.IsStatusConditionTrue(m.Status.Conditions, v1alpha1.ConditionReady) {
		t.Errorf("not Ready during a scheduled run: %+v", m.Status.Conditions)
	}
	cluster.Edit(t, m, "spec: {training: {schedule: '61 * * * *'}}")
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidSpec), "spec.training.schedule")
}

func TestEditDuringTrainingEndsTheRun(t *testing.T) {
	t.Parallel()
	server := serveEnergyCSV(t)
	m := addEnergyModel(t, "edited", server.data("/held"), "")
	server.awaitDownloads(t, 1)
	cluster.Edit(t, m, "spec: {levels: {count: 3}}")
	server.awaitDownloads(t, 2)
	server.release()
	cluster.AwaitReady(t, m)
	harness.Must(t, errors.Join(equal("levels", len(m.Status.Confusion), 3), equal("models", len(m.Status.History), 1)))
	harness.Eventually(t, func() error {
		return errors.Join(equal("Jobs", len(cluster.Jobs(t, m)), 1), equal("ConfigMaps", len(configMaps(t, m, "")), 2))
	})
}

func TestTimeout(t *testing.T) {
	t.Parallel()
	server := serveEnergyCSV(t)
	m := addEnergyModel(t, "slow", server.data("/held"), "training: {timeout: 2s}")
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionStalled, v1alpha1.ReasonTimedOut), "spec.training.timeout")
	server.release()
	cluster.Edit(t, m, "spec: {training: {timeout: 1h}}")
	cluster.AwaitReady(t, m)
}

func TestDamagedModelIsRebuilt(t *testing.T) {
	t.Parallel()
	m := addEnergyModel(t, "damaged", sampleData, "")
	cluster.AwaitReady(t, m)
	for _, alter := range []bool{false, true} {
		before := *m.Status.Model
		chunk := configMaps(t, m, "-model-")[0]
		harness.Must(t, cluster.Delete(t.Context(), &chunk))
		if alter {
			chunk.ResourceVersion = ""
			chunk.BinaryData["data"][100]++
			_ = cluster.Create(t.Context(), &chunk) // the rebuild may have been quicker
		}
		cluster.Await(t, m, func() error {
			if m.Status.Model == nil || m.Status.Model.Run == before.Run {
				return errors.New("not rebuilt yet")
			}
			return nil
		})
		harness.Must(t, equal("the rebuilt model", m.Status.Model.Digest, before.Digest))
		_, err := cluster.Joulemap(t, "inspect", "-n", harness.Trusted, "energymodel/damaged")
		harness.Must(t, err)
	}
}
