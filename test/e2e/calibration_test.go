//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/internal/sensor"
	"github.com/joulemap/joulemap/internal/telemetry"
	"github.com/joulemap/joulemap/test/harness"
)

// standInMeter gives one node's agent a meter that shows 100 W, and 2 W more for each
// percent of this machine's real CPU load. The other node's agent sees an empty sysfs.
func standInMeter(t *testing.T, node string) {
	sysfs := t.TempDir()
	harness.Must(t, os.Chmod(sysfs, 0o755))
	harness.Must(t, simhost.WriteMeter(filepath.Join(sysfs, node), 100))
	var metering sync.WaitGroup
	t.Cleanup(metering.Wait)
	metering.Go(func() {
		for seen, err := range telemetry.Watch(t.Context(), "/proc", sensor.NewMeter(t.TempDir()), 500*time.Millisecond) {
			if err == nil {
				_ = simhost.WriteMeter(filepath.Join(sysfs, node), 100+2*seen.Sample["cpu_busy_percent"])
			}
		}
	})
	mount := func(ctx context.Context, path, subPath string) {
		for _, args := range [][]string{
			{"patch", "daemonset/joulemap-agent", "--patch", fmt.Sprintf(`spec:
  template:
    spec:
      volumes: [{name: sys, hostPath: {path: %q}}]
      containers:
      - name: agent
        env: [{name: NODE, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}]
        volumeMounts: [{mountPath: /host/sys, subPathExpr: %q}]`, path, subPath)},
			{"rollout", "status", "--timeout=2m", "daemonset/joulemap-agent"},
		} {
			_, err := cluster.Run(ctx, "", append(args, "-n", harness.System)...)
			harness.Must(t, err)
		}
	}
	mount(t.Context(), sysfs, "$(NODE)")
	t.Cleanup(func() { mount(context.WithoutCancel(t.Context()), "/sys", "") })
}

func TestCalibrationLabelsTheUnmeteredNodeToo(t *testing.T) {
	standInMeter(t, edgeNode)
	m := harness.Add[*v1alpha1.EnergyModel](t, cluster, fmt.Sprintf(energyHeader, "calibrated")+`
  data: {calibration: {duration: 40s}}
  publish: {interval: 2s}`)
	cluster.AwaitReady(t, m)
	t.Logf("%d rows, off by %v W; the curve: %+v", m.Status.Model.Rows, *m.Status.MAEWatts, m.Status.PowerCurve)
	if curve := m.Status.PowerCurve; len(m.Status.Groups) != 1 || curve == nil || curve.Watts[10] < 260 || curve.Watts[10] > 340 || curve.Watts[5] > 250 {
		t.Errorf("the model does not follow the meter: %+v", m.Status.EnergyFindings)
	}
	awaitLevels(t, m)
	for node, source := range map[string]string{edgeNode: "measured", cpuNode: "predicted"} {
		cluster.AwaitNode(t, node, func(node *corev1.Node) bool { return node.Annotations[v1alpha1.SourceAnnotation] == source })
	}
}
