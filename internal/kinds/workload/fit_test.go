package workload_test

import (
	"encoding/json"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/ml/hmm"
)

func near(got, want, share float64) bool { return math.Abs(got-want) <= share*math.Abs(want) }

func TestStatusDescribesTheTrace(t *testing.T) {
	m := train(t, "states: 2", files{"logs/sda.csv": "second,reads,writes,note\n0,1,0,a\n2,1,0,b\n4,4,0,c\n6,,0,d\n8,2,8,e\n"}, nil)
	summary := v1alpha1.TraceSummary{Name: "sda", Format: "Counts", Counted: `each row's counts, timed by "second"`, Bins: 4, GapBins: 1, RequestsPerSecond: 2, States: 2}
	if m.Traces[0] != summary || m.BinSeconds != 2 || m.file.Rows != 4 || m.Update != nil || m.DroppedRows[0].First != "logs/sda.csv line 5" || m.UnusedColumns[0].Name != "note" {
		t.Errorf("status %+v", m.WorkloadFindings)
	}
	reads := v1alpha1.Moments{Mean: 2, Deviation: 1.2247, Skewness: 0.8165}
	if f := m.Fidelity; len(f) != 3 || f[0].Real != reads || f[0].Synthetic != reads || f[2].Column != "total" || f[2].Real.Mean != 4 {
		t.Errorf("fidelity %+v", f)
	}
}

func TestLaterRunsCountEachBinOnce(t *testing.T) {
	for mode, reason := range map[string]hmm.Cause{"Smoothed": "", "Filtered": "", "Refit": hmm.Asked} {
		spec := "states: 2, windowBins: 1000, update: " + mode
		first := train(t, spec, files{"sda": counts(0, 900, 1)}, nil)
		appended := train(t, spec, files{"sda": counts(0, 1000, 1)}, first.file)
		rotated := train(t, spec, files{"sda": counts(1000, 1100, 1)}, appended.file)
		for i, m := range []trained{appended, rotated} {
			if *m.Update != (v1alpha1.WorkloadUpdate{NewBins: 100, RefitReason: string(reason)}) || m.TotalBins != int64(1000+100*i) || m.file.Rows != 1000 {
				t.Errorf("%s: run %d gave %+v, with %d bins in all", mode, i+2, m.Update, m.TotalBins)
			}
		}
		if !sameBins(generate(t, rotated.file, "", 1000, 1), counts(100, 1100, 1)) {
			t.Errorf("%s: the window is not the latest 1000 bins", mode)
		}
		if again := train(t, spec, files{"sda": counts(1000, 1100, 1)}, rotated.file); again.digest != rotated.digest || *again.Update != (v1alpha1.WorkloadUpdate{}) {
			t.Errorf("%s: a run without new data gave %+v and another model", mode, again.Update)
		}
	}
}

func TestLogCutWithinABin(t *testing.T) {
	lines := requests(300)
	cut := len(lines) - 1000
	if lines[cut][:11] != lines[cut-1][:11] {
		t.Fatal("the cut is between two seconds")
	}
	first := train(t, "states: 2", files{"db": strings.Join(lines[:cut], "")}, nil)
	for name, rest := range map[string][]string{"appended": lines, "rotated": lines[cut:]} {
		m := train(t, "states: 2", files{"db": strings.Join(rest, "")}, first.file)
		if m.TotalBins != 300 || !sameBins(generate(t, m.file, "", 300, 1), counts(0, 300, 1)) {
			t.Errorf("%s: %d bins in all, or other counts than the whole log has", name, m.TotalBins)
		}
	}
}

func TestChangedColumns(t *testing.T) {
	first := train(t, "", files{"t": "second,a,b\n0,1,7\n1,0,9\n"}, nil)
	if m := train(t, "", files{"t": "second,b,a\n2,8,2\n3,6,1\n"}, first.file); !sameBins(generate(t, m.file, "", 4, 1), "second,a,b\n0,1,7\n1,0,9\n2,2,8\n3,1,6\n") {
		t.Error("columns in another order were mixed up")
	}
	if m := train(t, "", files{"t": "second,a,c\n2,8,2\n3,6,1\n"}, first.file); m.Update != nil || m.TotalBins != 2 || !strings.Contains(m.Warnings[0], "starts anew") {
		t.Errorf("other columns gave %+v", m.WorkloadFindings)
	}
}

func TestDisksFromPrometheus(t *testing.T) {
	const spec = "data: {prometheus: {url: 'http://127.0.0.1:9090'}}, states: 2"
	first := train(t, spec, files{"a/sda": counts(0, 100, 30) + counts(150, 200, 30)}, nil)
	m := train(t, spec, files{"a/sda": counts(170, 220, 30), "b/sda": "timestamp,reads,writes\n0,0,1\n600,1,0\n"}, first.file)
	if first.Traces[0].GapBins != 50 || m.BinSeconds != 30 || m.Update.NewBins != 22 || m.Traces[0].Name != "a/sda" || m.Traces[0].Bins != 170 || m.Traces[1].GapBins != 19 {
		t.Errorf("%+v, then %+v after %+v", first.Traces, m.Traces, m.Update)
	}
}

func TestManyTraces(t *testing.T) {
	data := files{}
	for i := range 30 {
		data[fmt.Sprintf("disk-%d.csv", i)] = counts(0, 40+i/3, 1)
	}
	data["busiest.csv"] = counts(40, 50, 1)
	const spec = "traceGroups: 2, states: 2, queue: {}, weights: {gone: 2, disk-3.csv: "
	m := train(t, spec+"1000}", data, nil)
	status, err := json.Marshal(m.WorkloadFindings)
	must(t, err)
	if m.TraceCount != 31 || len(m.Traces) != 20 || m.Traces[0].Name != "busiest" || m.QueueTrace != "busiest" || len(m.Queue) != 3 || len(status) > 20<<10 ||
		slices.ContainsFunc(m.Traces, func(s v1alpha1.TraceSummary) bool { return s.Group > 1 }) || !slices.Equal(m.Warnings, []string{`spec.weights: there is no trace "gone"`}) {
		t.Errorf("status %s", status)
	}
	if !sameBins(generate(t, m.file, "disk-7", 42, 1), data["disk-7.csv"]) {
		t.Error("a trace in a group lost its own counts")
	}
	if train(t, spec+"1}", data, nil).digest == m.digest {
		t.Error("a weight changed nothing")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	if train(t, spec+"1000}", data, nil).digest != m.digest {
		t.Error("the thread count changed the model")
	}
}

func TestQueueAnswers(t *testing.T) {
	// Poisson counts would wait ρ/(μ-λ), and even ones no longer. Here λ is 1000 a second.
	steady := files{"steady": "count\n" + strings.Repeat("2000\n", 200), "idle": "count\n0\n0\n"}
	m := train(t, "bin: 2s, queue: {utilizations: [0.5, 1], serviceRates: [4000], targetWait: 500us}", steady, nil)
	if q := m.Queue; len(q) != 3 || q[0].ServiceRate != 2000 || !near(*q[0].MeanWaitSeconds, 0.0005, 0.01) || !near(q[0].ReplayMeanWaitSeconds, 0.0005, 0.05) ||
		!near(q[0].ReplayP99WaitSeconds, math.Log(50)/1000, 0.05) || !q[1].Unstable || q[1].MeanWaitSeconds != nil || q[2].Utilization != 0.25 || q[2].Unstable {
		t.Errorf("queue %+v", q)
	}
	if !near(*m.RequiredServiceRate, 2000, 0.02) {
		t.Errorf("required a rate of %v, want 2000", *m.RequiredServiceRate)
	}
	if idle := train(t, "bin: 2s, queue: {trace: idle, utilizations: [0.5], targetWait: 1s}", steady, nil); *idle.RequiredServiceRate != 0 || idle.Queue != nil || idle.digest != m.digest {
		t.Errorf("an idle trace gave %+v", idle.QueueAnswers)
	}
	if lost := train(t, "queue: {trace: sdz}", steady, nil); lost.refusal != `spec.queue.trace: there is no trace "sdz" among idle, steady` {
		t.Errorf("refusal %q", lost.refusal)
	}
}

func TestOnlyFitFieldsRetrain(t *testing.T) {
	hash := func(spec string) string {
		resource, err := admit(t, spec)
		must(t, err)
		return kinds.FitHash(resource, "")
	}
	// A release that changes this retrains every WorkloadTrace, and loses its window.
	const golden = "40cad1e8d8ee0847"
	for spec, same := range map[string]bool{"": true, "queue: {targetWait: 1ms}": true, "symbols: 11": true, "bin: 2s": false, "states: 3": false} {
		if got := hash(spec); (got == golden) != same {
			t.Errorf("{%s} hashes to %s", spec, got)
		}
	}
}

func TestSpecIsValidated(t *testing.T) {
	for _, spec := range []string{"format: Pcap", "bin: 500us", "states: 33", "symbols: 1", "windowBins: 1000001", "timeUnit: h",
		"weights: {a: 0}", "queue: {utilizations: [0]}", "queue: {serviceRates: [-1]}", "queue: {targetWait: 0s}"} {
		field, _, _ := strings.Cut(spec, ":")
		if _, err := admit(t, spec); err == nil || !strings.Contains(err.Error(), "spec."+field) {
			t.Errorf("{%s} gave %v", spec, err)
		}
	}
}
