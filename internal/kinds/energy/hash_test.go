package energy_test

import (
	"testing"

	"github.com/joulemap/joulemap/internal/kinds"
)

// If one of these changes, an upgrade retrains every such model.
func TestFitHashesNeverChange(t *testing.T) {
	for spec, want := range map[string]string{
		"": "c889e2fea807b055",
		"classColumn: kind, algorithm: DPMMSPFA, dpmmspfa: {form: Paper, factors: 4, similarityWeight: 0}":                                    "66016ed464a68662",
		"target: w, powerScope: GPU, groupBy: type, levels: {count: 3}, ignore: [x], validation: {fraction: 0.1, groupBy: run}, maxRows: 500": "2ffe86991206c17a",
		"algorithm: Forest, features: [cpu_busy_percent], columns: [{name: cpu, as: cpu_busy_percent, scale: 100}]":                           "5b7c3181251ea4ae",
	} {
		if got := kinds.FitHash(resource(spec), "checksum"); got != want {
			t.Errorf("{%s} hashes to %s, want %s", spec, got, want)
		}
	}
}

func TestOnlyEditsThatChangeTheModelRetrain(t *testing.T) {
	const busy, idle = "{name: cpu, as: cpu_busy_percent}", "{name: idle, as: cpu_idle_percent}"
	for _, test := range []struct {
		before, after string
		retrains      bool
	}{
		{"", "publish: {interval: 5s, constants: {threads: 8}}", false},
		{"", "algorithm: Auto, validation: {fraction: 0.25}", false},
		{"", "columns: [{name: free, as: memory_free_bytes, scale: 1024}]", false},
		{"", "columns: [{name: cpu_busy_percent, as: cpu_busy_percent}]", false},
		{"classColumn: k", "classColumn: k, columns: [" + busy + "]", false},
		{"columns: [" + busy + "]", "columns: [" + idle + ", " + busy + "]", false},
		{"", "columns: [" + busy + "]", true},
		{"", "columns: [" + idle + "]", true},
		{"columns: [" + busy + "]", "columns: [{name: cpu, as: cpu_busy_percent, scale: 100}]", true},
		{"features: [load1_tasks]", "features: [load1_tasks], columns: [{name: load, as: load1_tasks}]", true},
		{"", "algorithm: Forest", true},
		{"", "maxRows: 1000", true},
	} {
		if got := resource(test.before).FitInputs() != resource(test.after).FitInputs(); got != test.retrains {
			t.Errorf("from {%s} to {%s}: retrains is %t", test.before, test.after, got)
		}
	}
}
