package energy_test

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/internal/kinds/energy"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/report/reporttest"
)

func TestReportOfWatts(t *testing.T) {
	const renamed = "cpu_busy_percent,disk_reads_per_second,meter\n"
	m := train(t, "data: {configMap: {name: a}}, target: meter, algorithm: Forest", renamed+server(400, 60, 1))
	bare := reporttest.Draw(t, energy.Kind, report.Request{File: m.file})
	for _, title := range []string{"Predicted against measured", "Which resources drive power", "Latent clusters"} {
		mention(t, bare[title].Missing, "--data")
	}
	held := 0.0
	for _, row := range bare["Confusion matrix"].Grid.Rows {
		for _, cell := range row.Cells {
			held += number(cell.Text)
		}
	}
	if held != float64(m.HeldOutRows) || bare["Confusion matrix"].Basis != report.HeldOut {
		t.Errorf("the matrix has %v rows, want the %d held out", held, m.HeldOutRows)
	}
	if seen := bare["Power curve"].Plot.Series[1]; floats.Max(seen.X) != 60 {
		t.Errorf("the solid curve covers %v, want it to end at 60%%", seen.X)
	}

	var warning string
	figures := reporttest.Draw(t, energy.Kind, report.Request{File: m.file, Inputs: input(renamed + server(200, 60, 2) + "5,5,0\n,5,100\n"), Warn: func(w string) { warning = w }})
	mention(t, warning, "2 rows of --data are left out")
	dots := reporttest.Series(t, figures["Predicted against measured"], "")
	if mae := floats.Distance(dots.X, dots.Y, 1) / 200; len(dots.X) != 200 || mae > 5 || mae == 0 {
		t.Errorf("%d points, off by %v W", len(dots.X), mae)
	}
	if bars := figures["Which resources drive power"].Bars; bars[0].Name != "cpu_busy_percent" || bars[0].Value < 3*math.Abs(bars[1].Value) {
		t.Errorf("drivers: %v", bars)
	}
	mention(t, figures["Latent clusters"].Note, "silhouette", "Calinski-Harabasz", "The model is a forest")
}

func TestReportOfGroupsAndClasses(t *testing.T) {
	text := "rack," + header + prefix("a,", server(100, 100, 1)) + prefix("b,", server(60, 100, 2))
	m := train(t, "data: {configMap: {name: a}}, groupBy: rack, algorithm: Forest", text)
	figures := reporttest.Draw(t, energy.Kind, report.Request{File: m.file, Inputs: input(text)})
	reporttest.Series(t, figures["Power curve"], "b")
	mention(t, figures["Latent clusters"].Note, `group "a"`)
	figures = reporttest.Draw(t, energy.Kind, report.Request{File: m.file, Inputs: input(text), Only: "b", Warn: func(string) {}})
	if dots := reporttest.Series(t, figures["Predicted against measured"], ""); len(dots.X) != 60 || figures["Confusion matrix"].Basis != report.Given {
		t.Errorf("group b has %d points, and a matrix of %q", len(dots.X), figures["Confusion matrix"].Basis)
	}

	text = "mode," + header + prefix("calm,", server(60, 10, 1)) + prefix("busy,", server(60, 100, 2))
	m = train(t, "data: {configMap: {name: a}}, classColumn: mode, algorithm: DPMMSPFA, dpmmspfa: {burnIn: 10, samples: 2}", text)
	figures = reporttest.Draw(t, energy.Kind, report.Request{File: m.file, Inputs: input(text)})
	mention(t, strings.Join(figures["Confusion matrix"].Grid.Header, " "), "busy calm")
	mention(t, figures["Latent clusters"].Note, "the model's own")
}

func TestReportOfADeclaredCurve(t *testing.T) {
	m := train(t, "data: {curve: {watts: [100, 300]}}", "")
	bare := reporttest.Draw(t, energy.Kind, report.Request{File: m.file})
	if curve := bare["Power curve"]; curve.Plot.Series[1].Y[5] != 200 || curve.Basis != "Declared" {
		t.Errorf("curve: %v, of %q", curve.Plot.Series, curve.Basis)
	}
	figures := reporttest.Draw(t, energy.Kind, report.Request{File: m.file, Inputs: input(header + "25,0,160\n75,0,240\n")})
	mention(t, figures["Predicted against measured"].Note, "2 rows, with a mean error of 10 W")
	mention(t, figures["Latent clusters"].Missing, "declared curve")
}
