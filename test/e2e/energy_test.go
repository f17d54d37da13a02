//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

const energyHeader = "apiVersion: joulemap.dev/v1alpha1\nkind: EnergyModel\nmetadata: {name: %s}\nspec:\n"

// awaitLevels waits until both nodes carry a level of this model, from their live agents.
func awaitLevels(t *testing.T, m *v1alpha1.EnergyModel) {
	t.Helper()
	cluster.AwaitCondition(t, m, v1alpha1.ConditionPublished, v1alpha1.ReasonPublished)
	for _, name := range []string{cpuNode, edgeNode} {
		node := cluster.AwaitNode(t, name, func(node *corev1.Node) bool {
			return strings.HasSuffix(node.Annotations[v1alpha1.ModelAnnotation], m.Status.Model.Digest)
		})
		if level, _ := strconv.Atoi(node.Labels[v1alpha1.EnergyLevelKey]); level < 1 || level > 5 {
			t.Errorf("node %s has the labels %v", name, node.Labels)
		}
	}
}

// The tests that mark nodes do not run in parallel: there are only two.
func TestEnergyModelInConfigMapsFromACPUNode(t *testing.T) {
	m := harness.Add[*v1alpha1.EnergyModel](t, cluster, harness.Sample(t, "energymodel.yaml"))
	cluster.AwaitReady(t, m)
	if stored := m.Status.Model; stored.Node != cpuNode || !strings.HasPrefix(stored.Location, "configmap://") {
		t.Errorf("the model is %+v", stored)
	}
	awaitLevels(t, m)

	harness.Must(t, cluster.Delete(t.Context(), m))
	cluster.AwaitNode(t, cpuNode, func(node *corev1.Node) bool { return node.Labels[v1alpha1.EnergyLevelKey] == "" })
	cluster.AwaitNoChildren(t, m)
}

// bscColumns are the features of the Barcelona Supercomputing Center's servers, as Ganglia names them.
const bscColumns = `
  ignore: [workload]
  columns:
  - {name: cpu_user, as: cpu_user_percent}
  - {name: cpu_system, as: cpu_system_percent}
  - {name: cpu_wio, as: cpu_iowait_percent}
  - {name: cpu_idle, as: cpu_idle_percent}
  - {name: cpu_sintr, as: cpu_softirq_percent}
  - {name: contexts, as: context_switches_per_second}
  - {name: interrupts, as: interrupts_per_second}
  - {name: mem_free, as: memory_free_bytes, scale: 1024}
  - {name: mem_cached, as: memory_cached_bytes, scale: 1024}
  - {name: mem_buffers, as: memory_buffers_bytes, scale: 1024}
  - {name: bytes_read, as: disk_read_bytes_per_second}
  - {name: bytes_written, as: disk_write_bytes_per_second}
  - {name: reads, as: disk_reads_per_second}
  - {name: writes, as: disk_writes_per_second}
  - {name: page_in, as: page_in_bytes_per_second, scale: 1024}
  - {name: page_out, as: page_out_bytes_per_second, scale: 1024}
  - {name: bytes_in, as: network_receive_bytes_per_second}
  - {name: bytes_out, as: network_transmit_bytes_per_second}
  - {name: pkts_in, as: network_receive_packets_per_second}
  - {name: pkts_out, as: network_transmit_packets_per_second}
`

// This trains on a real server's measurements where the public data is at hand, and else on the sample.
func TestEnergyModelOnAVolumeFromAJetsonNode(t *testing.T) {
	source, columns := filepath.Join(harness.Root, "config", "samples", "data", "energy.csv"), ""
	if data := os.Getenv("JOULEMAP_DATA"); data != "" {
		source, columns = filepath.Join(data, "energy", "bsc-xeon-x5650.csv"), bscColumns
	}
	content, err := os.ReadFile(source)
	harness.Must(t, err)
	volume := cluster.Claim(t, "energy", edgeNode)
	harness.Must(t, os.WriteFile(filepath.Join(volume, "server.csv"), content, 0o644))

	m := harness.Add[*v1alpha1.EnergyModel](t, cluster, fmt.Sprintf(energyHeader, "volume")+`
  data: {pvc: {claimName: energy, path: server.csv}}
  storage: {pvc: {claimName: energy}}
  training: {nodeClass: jetson}
  publish: {interval: 2s}`+columns)
	cluster.AwaitReady(t, m)
	t.Logf("%s: %d rows, accuracy %v", filepath.Base(source), m.Status.Model.Rows, *m.Status.Accuracy)
	if m.Status.Model.Node != edgeNode || *m.Status.Accuracy < 0.8 {
		t.Errorf("the model is %+v", m.Status.Model)
	}
	awaitLevels(t, m)

	predictions, err := cluster.Joulemap(t, "predict", filepath.Join(volume, strings.TrimPrefix(m.Status.Model.Location, "pvc://energy/")), "--data", source)
	harness.Must(t, err)
	if got, want := strings.Count(predictions, "\n"), strings.Count(string(content), "\n"); got != want {
		t.Errorf("%d lines of predictions for %d of data", got, want)
	}
}
