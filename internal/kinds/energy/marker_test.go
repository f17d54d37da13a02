package energy_test

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/energy"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/internal/telemetry"
)

func newMarker(spec string, file *model.File) (kinds.Marker, error) {
	r := resource(spec)
	r.Object().State().Model = &v1alpha1.StoredModel{Digest: "sha256:1"}
	return r.(kinds.Publisher).Marker(file)
}

// node carries its marks from one pass to the next.
type node struct {
	corev1.Node
	hysteresis placement.Hysteresis
}

func (n *node) mark(marker kinds.Marker, live telemetry.Sample, silent time.Duration) (kinds.Marks, error) {
	marks, err := marker.Mark(kinds.Subject{Node: &n.Node, Live: live, Silent: silent, Hysteresis: &n.hysteresis})
	n.Annotations = map[string]string{}
	maps.Copy(n.Annotations, marks.Details)
	maps.Copy(n.Annotations, marks.Annotations)
	return marks, err
}

func (n *node) level() string { return n.Annotations[v1alpha1.EnergyLevelKey] }

// drawing returns the load at which the server draws these watts.
func drawing(watts float64) telemetry.Sample {
	return telemetry.Sample{"cpu_busy_percent": 100 * math.Pow((watts-110)/200, 1/0.8), "disk_reads_per_second": 500}
}

func gauge(marks kinds.Marks, name string) float64 {
	for g, value := range marks.Gauges {
		if g.Name == name {
			return value
		}
	}
	return math.NaN()
}

func refused(t *testing.T, err error, reason string, parts ...string) {
	t.Helper()
	refusal, ok := errors.AsType[*kinds.Refusal](err)
	if !ok || refusal.Reason != reason {
		t.Fatalf("got %v, want a refusal for %s", err, reason)
	}
	mention(t, refusal.Message, parts...)
}

func TestMarks(t *testing.T) {
	m := train(t, "powerScope: CPUPackage, levels: {thresholdsWatts: [150, 190, 230, 270]}", header+server(800, 100, 1))
	marker := must(newMarker("publish: {}", m.file))

	t.Run("a node gets its level, watts and curve", func(t *testing.T) {
		marks := must(new(node).mark(marker, drawing(210), 0))
		watts := number(marks.Details[v1alpha1.WattsAnnotation])
		if marks.Labels[v1alpha1.EnergyLevelKey] != "3" || math.Abs(watts-210) > 5 || gauge(marks, "watts") != watts || gauge(marks, "energy_level") != 3 {
			t.Errorf("got %+v", marks)
		}
		var curve []float64
		for text := range strings.SplitSeq(marks.Annotations[v1alpha1.PowerCurveAnnotation], ",") {
			curve = append(curve, number(text))
		}
		if !slices.Equal(curve, m.PowerCurve.Watts) || marks.Annotations[v1alpha1.PowerScopeAnnotation] != "CPUPackage" {
			t.Errorf("got %v", marks.Annotations)
		}
		for _, written := range []map[string]string{marks.Labels, marks.Annotations, marks.Details} {
			for key := range written {
				if !slices.Contains(energy.Kind.NodeKeys, key) {
					t.Errorf("%s is not among the kind's keys, so it would never be written", key)
				}
			}
		}
	})

	t.Run("load that jitters on a boundary does not flap", func(t *testing.T) {
		var n node
		rng, sides := rand.New(rand.NewPCG(1, 0)), map[bool]int{}
		first := must(n.mark(marker, drawing(189), 0))
		for pass := range 2000 {
			marks := must(n.mark(marker, drawing(185+10*rng.Float64()), 0))
			if !maps.Equal(marks.Labels, first.Labels) || !maps.Equal(marks.Annotations, first.Annotations) {
				t.Fatalf("pass %d would write %+v", pass, marks)
			}
			if written := number(marks.Details[v1alpha1.WattsAnnotation]); m.levelOf(written) != number(n.level()) {
				t.Fatalf("%v W beside level %s", written, n.level())
			}
			sides[gauge(marks, "watts") >= 190]++
		}
		if min(sides[true], sides[false]) < 500 {
			t.Errorf("the predictions did not straddle the boundary: %v", sides)
		}
	})

	t.Run("the further the watts move, the sooner the level follows", func(t *testing.T) {
		for watts, want := range map[float64]int{195: placement.DoubtfulPasses, 210: placement.DecisivePasses, 130: placement.DecisivePasses} {
			var n node
			must(n.mark(marker, drawing(170), 0))
			passes := 0
			for ; n.level() == "2" && passes < 100; passes++ {
				must(n.mark(marker, drawing(watts), 0))
			}
			if passes != want || number(n.level()) != m.levelOf(watts) {
				t.Errorf("%v W: level %s after %d passes, want %d passes", watts, n.level(), passes, want)
			}
		}
	})

	t.Run("another model's level is replaced at once", func(t *testing.T) {
		var n node
		must(n.mark(marker, drawing(170), 0))
		n.Annotations[v1alpha1.ModelAnnotation] = "ns/a@sha256:0"
		if must(n.mark(marker, drawing(195), 0)); n.level() != "3" {
			t.Errorf("level %s", n.level())
		}
	})

	t.Run("marks outlast two silent intervals but not three", func(t *testing.T) {
		var n node
		must(n.mark(marker, drawing(170), 0))
		before := n.Annotations
		if must(n.mark(marker, nil, time.Minute)); !maps.Equal(n.Annotations, before) {
			t.Errorf("%v became %v", before, n.Annotations)
		}
		_, err := n.mark(marker, nil, 90*time.Second)
		refused(t, err, v1alpha1.ReasonStaleInputs)
	})

	t.Run("unusable features are named", func(t *testing.T) {
		for reason, lives := range map[string][]telemetry.Sample{
			v1alpha1.ReasonMissingFeatures: {{"cpu_busy_percent": 5}, {"cpu_busy_percent": 5, "disk_reads_per_second": math.NaN()}},
			v1alpha1.ReasonOutOfRange:      {{"cpu_busy_percent": 5, "disk_reads_per_second": 1e6}},
		} {
			for _, live := range lives {
				_, err := new(node).mark(marker, live, 0)
				refused(t, err, reason, "disk_reads_per_second")
			}
		}
	})
}

func TestColumnsFeedTheModel(t *testing.T) {
	file := train(t, "algorithm: Forest", "cpu,fans,power_w\n"+server(300, 100, 1)).file
	_, err := newMarker("publish: {}", file)
	refused(t, err, v1alpha1.ReasonMissingFeatures, "cpu, fans")
	_, err = newMarker("publish: {constants: {fans: 500}}, columns: [{name: cpu, as: cpu_percent}]", file)
	refused(t, err, v1alpha1.ReasonMissingFeatures, "cpu_percent (for cpu)")

	marker := must(newMarker("publish: {constants: {fans: 500}}, columns: [{name: cpu, as: load1_tasks, scale: 0.1}]", file))
	marks := must(new(node).mark(marker, telemetry.Sample{"load1_tasks": 5}, 0))
	if math.Abs(gauge(marks, "watts")-law(50, 500)) > 6 || marks.Annotations[v1alpha1.PowerCurveAnnotation] != "" {
		t.Errorf("got %+v, want %.0f W and no curve", marks, law(50, 500))
	}
}

func TestANodeLabelChoosesTheGroup(t *testing.T) {
	text := "type," + header + prefix("calm,", server(200, 50, 1)) + prefix("busy,", server(200, 100, 2))
	marker := must(newMarker("groupBy: type, publish: {groupLabel: pool}", train(t, "groupBy: type, algorithm: Forest", text).file))
	for pool, want := range map[string]string{"calm": "5", "busy": "3", "other": ""} {
		var n node
		n.Labels = map[string]string{"pool": pool}
		if _, err := n.mark(marker, drawing(220), 0); want == "" {
			refused(t, err, v1alpha1.ReasonUnknownGroup, `"other"`)
		} else if n.level() != want {
			t.Errorf("%s: level %q and %v, want %s", pool, n.level(), err, want)
		}
	}
	_, err := new(node).mark(marker, drawing(220), 0)
	refused(t, err, v1alpha1.ReasonUnknownGroup, "no label pool")
}

func TestClassesAreMarkedWithoutWatts(t *testing.T) {
	const spec = "classColumn: kind, ignore: [power_w], algorithm: Forest, publish: {}"
	rows := strings.Repeat("cool,5,1,1\ncool,9,2,1\nhot,90,1,1\nhot,95,2,1\n", 40)
	marker := must(newMarker(spec, train(t, spec, "kind,"+header+rows).file))
	var n node
	for pass, want := range []string{"cool", "cool", "hot"} {
		live := telemetry.Sample{"cpu_busy_percent": []float64{5, 90, 90}[pass], "disk_reads_per_second": 1}
		if marks := must(n.mark(marker, live, 0)); n.level() != want || n.Annotations[v1alpha1.WattsAnnotation] != "" || len(marks.Gauges) != 1 {
			t.Errorf("pass %d: got %+v, want %s", pass, marks, want)
		}
	}
	_, err := newMarker(spec, train(t, spec, "kind,"+header+strings.ReplaceAll(rows, "hot", "very hot")).file)
	refused(t, err, v1alpha1.ReasonInvalidSpec, `"very hot"`)
}

// BenchmarkMark marks nodes under changing load, by a model of 20 features whose trees fill their budget.
func BenchmarkMark(b *testing.B) {
	names, rng := telemetry.Names()[:20], rand.New(rand.NewPCG(1, 0))
	_, rows, _ := strings.Cut(classes(16_000, len(names), func(x []float64) string {
		return fmt.Sprintf("%.1f", 300+30*x[0]+10*x[1]*x[2]+5*rng.NormFloat64())
	}), "\n")
	fitted := must(fit(b.Context(), resource(""), strings.Join(names, ",")+",power_w\n"+rows))
	marker := must(newMarker("publish: {}", fitted.File))
	lives := make([]telemetry.Sample, 5000)
	for i := range lives {
		lives[i] = telemetry.Sample{}
		for _, name := range names {
			lives[i][name] = rng.NormFloat64()
		}
	}
	subject := kinds.Subject{Node: &corev1.Node{}, Hysteresis: &placement.Hysteresis{}}
	for i := 0; b.Loop(); i++ {
		subject.Live = lives[i%len(lives)]
		must(marker.Mark(subject))
	}
}
