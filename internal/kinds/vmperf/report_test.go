package vmperf_test

import (
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/internal/kinds/vmperf"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/report/reporttest"
)

func TestReport(t *testing.T) {
	m := fleetModel(t)
	bare := reporttest.Draw(t, vmperf.Kind, report.Request{File: m.file})
	if dots := reporttest.Series(t, bare["Predicted against measured"], ""); len(dots.X) != int(m.file.Rows) || bare["Errors"].Basis != report.Learnt {
		t.Errorf("%d points of %q, want the %d that it learnt from", len(dots.X), bare["Errors"].Basis, m.file.Rows)
	}
	if got := bare["Importances"]; got.Bars[0].Name != m.Importances[0].Feature || got.Basis != report.HeldOut {
		t.Errorf("importances: %v", got)
	}
	near(t, "the line of the held-out error", reporttest.Series(t, bare["Errors"], "Mean on held-out rows").X[0], 100**m.MAPE, 1e-9)

	text, truth := fleet(8, 99)
	figures := reporttest.Draw(t, vmperf.Kind, report.Request{File: m.file, Inputs: inputs(text)})
	dots, missed := reporttest.Series(t, figures["Predicted against measured"], ""), 0
	if !floats.EqualApprox(dots.X, truth, 1e-3) || figures["Intervals"].Basis != report.Given {
		t.Errorf("measured %v, want %v", dots.X, truth)
	}
	for row, answer := range predict(t, m.file, text) {
		near(t, "a prediction", dots.Y[row], answer[0], 1e-5)
		if truth[row] < answer[1] || truth[row] > answer[2] {
			missed++
		}
	}
	if outside := reporttest.Series(t, figures["Intervals"], "Measured, outside"); len(outside.X) != missed {
		t.Errorf("%d rows are drawn outside their intervals, want %d", len(outside.X), missed)
	}
}
