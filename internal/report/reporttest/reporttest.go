// Package reporttest helps the kinds test their pages.
package reporttest

import (
	"io"
	"slices"
	"testing"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/report"
)

// Draw returns a page's figures by title, once the page has been written. The status is the model's own by default.
func Draw(t *testing.T, kind kinds.Kind, request report.Request) map[string]report.Figure {
	t.Helper()
	if request.Status == nil {
		request.Status = request.File.Findings
	}
	if request.Warn == nil {
		request.Warn = func(message string) { t.Errorf("warning: %s", message) }
	}
	page, err := kind.Report(t.Context(), request)
	if err == nil {
		err = page.Write(io.Discard, report.Heading{})
	}
	if err != nil {
		t.Fatal(err)
	}
	figures := map[string]report.Figure{}
	for _, figure := range page.Figures {
		figures[figure.Title] = figure
	}
	return figures
}

// Series returns the first series of this name in a figure's plot.
func Series(t *testing.T, figure report.Figure, name string) report.Series {
	t.Helper()
	if figure.Plot == nil {
		t.Fatalf("%q has no plot: %s", figure.Title, figure.Missing)
	}
	i := slices.IndexFunc(figure.Plot.Series, func(s report.Series) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("%q has no series %q", figure.Title, name)
	}
	return figure.Plot.Series[i]
}
