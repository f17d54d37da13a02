package energy_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// cpuModes returns a server's rows under a header, which names some of: busy as a
// fraction, user, system and idle in percent, and a column of noise.
func cpuModes(header string, peak float64) string {
	rng := rand.New(rand.NewPCG(1, 0))
	var text strings.Builder
	text.WriteString(header + ",power_w\n")
	for range 400 {
		cpu := peak * rng.Float64()
		fmt.Fprintf(&text, "%.4f,%.2f,%.2f,%.2f,%.1f\n", cpu/100, 0.7*cpu, 0.3*cpu, 100-cpu, law(cpu, 0)+rng.NormFloat64())
	}
	return text.String()
}

func TestTheCurveFollowsAnyMeasureOfLoad(t *testing.T) {
	for name, test := range map[string]struct{ spec, header string }{
		"busy, scaled":    {"columns: [{name: a, as: cpu_busy_percent, scale: 100}]", "a,b,c,d"},
		"user and system": {"", "a,CPU user (percent),cpu_system_percent,d"},
		"one mapped":      {"columns: [{name: c, as: cpu_system_percent}]", "a,cpu_user_percent,c,d"},
		"idle":            {"", "a,cpu_user_percent,c,cpu_idle_percent"},
		"not a feature":   {"ignore: [d], columns: [{name: d, as: cpu_idle_percent}]", "a,b,c,d"},
		"a misnomer":      {"columns: [{name: cpu_busy_percent, as: load1_tasks}]", "cpu_busy_percent,b,c,cpu_idle_percent"},
	} {
		t.Run(name, func(t *testing.T) {
			m := train(t, "algorithm: Forest, "+test.spec, cpuModes(test.header, 100))
			if c := m.PowerCurve; c == nil || len(c.Watts) != 11 || c.ObservedFromPercent > 3 || c.ObservedToPercent < 97 || m.Warnings != nil {
				t.Fatalf("curve %+v, warnings %q", c, m.Warnings)
			}
			for i, watts := range m.PowerCurve.Watts {
				if want := law(10*float64(i), 0); math.Abs(watts-want) > 0.04*want {
					t.Errorf("%v W at %d%%, want %.0f", watts, 10*i, want)
				}
			}
		})
	}
}

func TestStatusSaysWhatTheCurveRestsOn(t *testing.T) {
	m := train(t, "algorithm: Forest", cpuModes("a,b,c,cpu_idle_percent", 42))
	if c := m.PowerCurve; c.ObservedToPercent != 40 || !slices.IsSorted(c.Watts) || c.Watts[10] < 280 || c.Watts[10] > 340 {
		t.Errorf("got %+v", c)
	}
	mention(t, fmt.Sprint(m.Warnings), "never stayed above 40%", "extrapolated")

	for header, warning := range map[string]string{
		"a,b,c,d":                "[]",
		"cpu_busy_percent,b,c,d": "no power curve from cpu_busy_percent: the load stays between",
	} {
		if m = train(t, "algorithm: Forest", cpuModes(header, 100)); m.PowerCurve != nil {
			t.Errorf("%s gave %+v", header, m.PowerCurve)
		}
		mention(t, fmt.Sprint(m.Warnings), warning)
	}
}
