package energy_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	quantity "k8s.io/apimachinery/pkg/api/resource"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/telemetry"
)

func sized(cpus, memory string) *node {
	return &node{Node: corev1.Node{Status: corev1.NodeStatus{Capacity: corev1.ResourceList{
		corev1.ResourceCPU: quantity.MustParse(cpus), corev1.ResourceMemory: quantity.MustParse(memory),
	}}}}
}

func metered(sample telemetry.Sample, watts float64, scope string) telemetry.Sample {
	sample.SetPower(watts, scope)
	return sample
}

func (n *node) shows(t *testing.T, want map[string]string) {
	t.Helper()
	for key, value := range want {
		if got := n.Annotations["joulemap.dev/"+key]; got != value {
			t.Errorf("%s is %q, want %q", key, got, value)
		}
	}
}

func TestAVMGetsItsShareOfADeclaredCurve(t *testing.T) {
	const curve = "data: {curve: {watts: [100, 400, 500], cpus: 96}}, publish: {}"
	m := train(t, curve, "")
	if out, _, err := predict(t.Context(), m.file, "cpu_busy_percent\n25\n150\n"); err != nil || out != "level,confidence,watts\n2,,250\n5,,500\n" {
		t.Errorf("got %q, %v", out, err)
	}
	busy, vm := telemetry.Sample{"cpu_busy_percent": 50}, sized("24", "8Gi")
	must(vm.mark(must(newMarker(curve, m.file)), busy, 0))
	vm.shows(t, map[string]string{
		"source": "declared", "watts": "100", "energy-level": "4", "confidence": "", "power-curve": "25,40,55,70,85,100,105,110,115,120,125",
	})
	_, err := sized("128", "8Gi").mark(must(newMarker(curve, m.file)), busy, 0)
	refused(t, err, v1alpha1.ReasonOutOfRange, "128 CPUs", "96")

	const own = curve + ", levels: {thresholdsWatts: [90, 300]}"
	vm = sized("24", "8Gi")
	must(vm.mark(must(newMarker(own, train(t, own, "").file)), busy, 0))
	vm.shows(t, map[string]string{"energy-level": "2"})
}

func TestRowsFromNodesAreGroupedByHardwareType(t *testing.T) {
	m := train(t, "algorithm: Forest", "hardware_type,"+header+prefix("8cpu-48gi,", server(200, 100, 1)))
	marker := must(newMarker("publish: {}", m.file))
	for _, memory := range []string{"47.1Gi", "46.3Gi"} {
		if _, err := sized("8", memory).mark(marker, drawing(200), 0); err != nil {
			t.Errorf("with %s: %v", memory, err)
		}
	}
	other := sized("16", "47Gi")
	_, err := other.mark(marker, drawing(200), 0)
	refused(t, err, v1alpha1.ReasonUnknownGroup, "hardware type, 16cpu-48gi, was metered")
	other.Labels = map[string]string{v1alpha1.HardwareTypeLabel: "8cpu-48gi"}
	must(other.mark(marker, drawing(200), 0))
}

func TestAMeterIsBelievedAndWatched(t *testing.T) {
	m := train(t, "algorithm: Forest, levels: {thresholdsWatts: [150, 190, 230, 270]}", header+server(400, 100, 1))
	marker := must(newMarker("publish: {drift: {window: 1us}}", m.file))
	drift := marker.(kinds.Watchdog).Drift

	n := &node{}
	must(n.mark(marker, metered(drawing(210), 70, "CPUPackage"), 0))
	if n.shows(t, map[string]string{"source": "predicted", "energy-level": "3"}); drift().Message != "" {
		t.Errorf("a meter of another scope gave the verdict %+v", drift())
	}
	must(n.mark(marker, metered(drawing(210), 212, "Wall"), 0))
	if n.shows(t, map[string]string{"source": "measured", "watts": "212", "confidence": "1.00"}); drift().Drifted || drift().Message == "" {
		t.Errorf("a right prediction gave %+v", drift())
	}
	n = &node{}
	marks := must(n.mark(marker, metered(drawing(210), 280, "Wall"), 0))
	if n.shows(t, map[string]string{"energy-level": "5"}); !drift().Drifted || math.Abs(gauge(marks, "error_watts")+70) > 5 {
		t.Errorf("70 W too low gave %+v and %v", drift(), marks.Gauges)
	}
	// A meter needs no features.
	must(n.mark(marker, metered(telemetry.Sample{}, 280, "Wall"), 0))
}

func TestAClearlyWorseModelIsNotPromoted(t *testing.T) {
	stamped := func(from int, rows string) string {
		var text strings.Builder
		for i, row := range strings.Fields(rows) {
			fmt.Fprintf(&text, "%d,%s\n", 1_700_000_000+30*(from+i), row)
		}
		return text.String()
	}
	const spec = "algorithm: Forest"
	served := train(t, spec, "timestamp,"+header+stamped(0, server(400, 100, 1)))
	// For most of the new window, a meter was attached to the wrong node.
	wrong := strings.NewReplacer(",1", ",4", ",2", ",5").Replace(server(1500, 100, 2))
	for name, c := range map[string]struct {
		rows     string
		promoted bool
	}{
		"like data":             {stamped(400, server(400, 100, 3)), true},
		"spoilt, then fresh":    {stamped(-1500, wrong) + stamped(400, server(400, 100, 3)), false},
		"spoilt, nothing fresh": {stamped(-1500, wrong) + stamped(0, server(400, 100, 1)), true},
		"the hardware changed":  {stamped(400, wrong), true},
	} {
		fitted := must(resource(spec).Fit(t.Context(), kinds.Env{Inputs: input("timestamp," + header + c.rows), Parent: served.file, Progress: func(string, int, int) {}}))
		if (fitted.NotPromoted == "") != c.promoted {
			t.Errorf("%s: %q", name, fitted.NotPromoted)
		}
	}
}
