package workload_test

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/internal/kinds/workload"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/report/reporttest"
)

func TestReport(t *testing.T) {
	file := train(t, "data: {configMap: {name: a}}", files{"db.csv": counts(0, 1000, 1), "idle.csv": "reads,writes\n" + strings.Repeat("0,0\n", 100)}, nil).file
	figures := reporttest.Draw(t, workload.Kind, report.Request{File: file})
	if line := reporttest.Series(t, figures["Synthetic load"], ""); len(line.X) > 400 || slices.Equal(line.Y, reporttest.Series(t, figures["Real load"], "").Y) {
		t.Errorf("the synthetic load has %d points, or is the real one", len(line.X))
	}
	// The load repeats every fifty bins.
	if lags := reporttest.Series(t, figures["Autocorrelation"], "Real"); lags.X[49] != 50 || lags.Y[49] < 0.9 || lags.Y[24] > 0 {
		t.Errorf("autocorrelation: %v", lags.Y)
	}
	if waits := reporttest.Series(t, figures["Wait against load"], "Replay, mean"); !slices.IsSorted(waits.Y) || math.Round(waits.X[8]) != 90 || waits.Y[0] <= 0 {
		t.Errorf("waits: %v", waits)
	}
	if missing := figures["Answers to spec.queue"].Missing; !strings.Contains(missing, "workloadtrace/NAME") {
		t.Errorf("without answers: %q", missing)
	}

	status := json.RawMessage(`{"queueTrace": "db", "queue": [{"utilization": 1.5, "serviceRate": 7, "unstable": true}]}`)
	figures = reporttest.Draw(t, workload.Kind, report.Request{File: file, Status: status, Only: "idle"})
	if row := figures["Answers to spec.queue"].Grid.Rows[0]; row.Name != "150.0%" || row.Cells[1].Text != "unstable" {
		t.Errorf("answer: %v", row)
	}
	if figures["Wait against load"].Plot != nil || figures["Autocorrelation"].Plot != nil {
		t.Error("a trace without requests has waits or an autocorrelation")
	}
}
