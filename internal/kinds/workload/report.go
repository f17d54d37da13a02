package workload

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/hmm"
)

const (
	// linePoints bounds the points of a line.
	linePoints = 400
	// The colours of what the window holds, and of what the model makes.
	realColour, modelColour = 0, 1
)

// draw needs no rows, as the model holds its window.
func draw(ctx context.Context, request report.Request) (*report.Page, error) {
	b, err := open(request.File)
	if err != nil {
		return nil, err
	}
	var findings v1alpha1.WorkloadFindings
	if err := json.Unmarshal(request.Status, &findings); err != nil {
		return nil, err
	}
	if len(request.Inputs) > 0 {
		request.Warn("--data is not used: the model holds the bins that it learnt from")
	}
	m, asked := b.byName()[findings.QueueTrace]
	if request.Only != "" {
		if m, err = b.find(request.Only); err != nil {
			return nil, fmt.Errorf("--only: %w", err)
		}
	} else if !asked {
		m = b.busiest()[0]
	}
	waits, err := b.waits(ctx, m)
	if err != nil {
		return nil, err
	}
	observed, synthetic := m.totals()
	page := &report.Page{Figures: append(timelines(observed, synthetic, b.bin()),
		distribution(observed, synthetic), autocorrelations(observed, synthetic), waits, queueAnswers(findings.QueueAnswers))}
	name := table.Shorten(m.Name())
	if len(b.Shapes) > 1 {
		page.Add(fmt.Sprintf("Trace, of %d (--only NAME draws another)", len(b.Shapes)), name)
	} else {
		page.Add("Trace", name)
	}
	states, _ := m.HMM().Dims()
	page.Add("Hidden states", strconv.Itoa(states))
	page.Add("Bins", fmt.Sprintf("%d of %v", len(observed), b.bin()))
	page.Add("Requests a second", report.Number(m.mean()/b.bin().Seconds()))
	return page, nil
}

// totals returns the requests in each bin of the window, and in as many synthetic bins.
func (m member) totals() (observed, synthetic []float64) {
	window := m.Window()
	bins, _ := window.Dims()
	for bin := range bins {
		observed = append(observed, floats.Sum(window.RawRowView(bin)))
	}
	for counts := range m.Generate(bins, report.Rand()) {
		synthetic = append(synthetic, floats.Sum(counts))
	}
	return observed, synthetic
}

// timelines draws both loads on equal axes.
func timelines(observed, synthetic []float64, bin time.Duration) []report.Figure {
	width := (len(observed) + linePoints - 1) / linePoints
	unit, name := time.Second, "Seconds"
	if hours := bin.Hours() * float64(len(observed)); hours > 5 {
		unit, name = time.Hour, "Hours"
	} else if hours > 0.2 {
		unit, name = time.Minute, "Minutes"
	}
	line := func(counts []float64, colour int) report.Series {
		series := report.Series{Mark: report.Line, Colour: colour}
		for stretch := range slices.Chunk(counts, width) {
			series.X = append(series.X, float64(len(series.X)*width)*float64(bin)/float64(unit))
			series.Y = append(series.Y, stat.Mean(stretch, nil)/bin.Seconds())
		}
		return series
	}
	lines := []report.Series{line(observed, realColour), line(synthetic, modelColour)}
	x := report.Axis{Name: name}
	y := report.Axis{Name: "Requests a second", Spans: []float64{0, slices.Max(lines[0].Y), slices.Max(lines[1].Y)}}
	return []report.Figure{{
		Title: "Real load", Basis: report.Learnt, Plot: &report.Plot{X: x, Y: y, Series: lines[:1]},
		Note: fmt.Sprintf("Each point is the mean over %v. Gaps in collection are cut out.", time.Duration(width)*bin),
	}, {
		Title: "Synthetic load", Basis: "Generated", Plot: &report.Plot{X: x, Y: y, Series: lines[1:]},
		Note: "One run of the model. Its bursts should look like the real ones, but come at other times.",
	}}
}

// compared plots one measure of both loads.
func compared(x, y report.Axis, observed, synthetic []float64, measure func([]float64) (xs, ys []float64)) *report.Plot {
	series := []report.Series{{Name: "Real", Mark: report.Line, Colour: realColour}, {Name: "Synthetic", Mark: report.Dashes, Colour: modelColour}}
	series[0].X, series[0].Y = measure(observed)
	series[1].X, series[1].Y = measure(synthetic)
	return &report.Plot{X: x, Y: y, Series: series}
}

func distribution(observed, synthetic []float64) report.Figure {
	return report.Figure{
		Title: "Real against synthetic", Basis: report.Learnt,
		Note: "A run as long as the window deals out the same bins, so these agree by construction. The autocorrelation is what tests the model.",
		Plot: compared(report.Axis{Name: "Percentile of the bins"}, report.Axis{Name: "Requests in a bin", Spans: []float64{0}}, observed, synthetic,
			func(counts []float64) (percentiles, values []float64) {
				sorted := slices.Sorted(slices.Values(counts))
				for i := range linePoints + 1 {
					percentiles, values = append(percentiles, 100*float64(i)/linePoints), append(values, sorted[i*(len(sorted)-1)/linePoints])
				}
				return percentiles, values
			}),
	}
}

func autocorrelations(observed, synthetic []float64) report.Figure {
	const title = "Autocorrelation"
	if slices.Min(observed) == slices.Max(observed) {
		return report.Figure{Title: title, Missing: "Every bin has as many requests, so there is none."}
	}
	return report.Figure{
		Title: title, Basis: report.Learnt, Note: "How far a bin's load foretells that of later bins. The closer the lines, the truer the length of the synthetic bursts.",
		Plot: compared(report.Axis{Name: "Lag, in bins", Whole: true}, report.Axis{Name: "Correlation", Spans: []float64{0}}, observed, synthetic,
			func(counts []float64) (lags, correlations []float64) {
				for lag := 1; lag <= min(hmm.Lags, len(counts)/2); lag++ {
					lags, correlations = append(lags, float64(lag)), append(correlations, stat.Correlation(counts[:len(counts)-lag], counts[lag:], nil))
				}
				return lags, correlations
			}),
	}
}

func (b *body) waits(ctx context.Context, m member) (report.Figure, error) {
	figure := report.Figure{Title: "Wait against load"}
	asked := v1alpha1.QueueQuestions{Utilizations: floats.Span(make([]float64, 9), 0.1, 0.9)}
	answers, err := resource{&v1alpha1.WorkloadTrace{}}.answer(ctx, b, m, asked)
	if err != nil {
		return figure, fmt.Errorf("trace %q: %w", m.Name(), err)
	}
	if len(answers.Queue) == 0 {
		figure.Missing = "The trace has no requests, so nothing waits."
		return figure, nil
	}
	var busy, modelled, replayed, slowest []float64
	for _, answer := range answers.Queue {
		busy, modelled = append(busy, 100*answer.Utilization), append(modelled, ptr.Deref(answer.MeanWaitSeconds, 0))
		replayed, slowest = append(replayed, answer.ReplayMeanWaitSeconds), append(slowest, answer.ReplayP99WaitSeconds)
	}
	figure.Basis, figure.Note = "Simulated", "One first-come, first-served disk with exponential service times, under the model and in a replay of the bins that it learnt from."
	figure.Plot = &report.Plot{
		X: report.Axis{Name: "Utilization, %", Spans: []float64{0, 100}}, Y: report.Axis{Name: "Wait, in seconds", Log: true},
		Series: []report.Series{
			{Name: "Replay, 99th percentile", Mark: report.Dashes, Colour: report.Grey, X: busy, Y: slowest},
			{Name: "Model, mean", Mark: report.Line, Colour: modelColour, X: busy, Y: modelled},
			{Name: "Replay, mean", Mark: report.Rings, Colour: realColour, X: busy, Y: replayed},
		},
	}
	return figure, nil
}

func queueAnswers(answers v1alpha1.QueueAnswers) report.Figure {
	figure := report.Figure{Title: "Answers to spec.queue"}
	if answers.QueueTrace == "" {
		figure.Missing = "Only the resource's status holds these. Set spec.queue, and name the model as workloadtrace/NAME."
		return figure
	}
	seconds := func(wait float64) string { return report.Number(wait) + " s" }
	figure.Basis, figure.Note = "Simulated", fmt.Sprintf("For trace %q.", answers.QueueTrace)
	figure.Grid = &report.Grid{Header: []string{"Utilization", "Served a second", "Mean wait, model", "Mean wait, replay", "99th percentile"}}
	for _, a := range answers.Queue {
		figure.Grid.Rows = append(figure.Grid.Rows, report.TextRow(report.Percent(a.Utilization), report.Number(a.ServiceRate),
			cmp.Or(report.Optional(a.MeanWaitSeconds, seconds), "unstable"), seconds(a.ReplayMeanWaitSeconds), seconds(a.ReplayP99WaitSeconds)))
	}
	if rate := answers.RequiredServiceRate; rate != nil {
		figure.Grid.Rows = append(figure.Grid.Rows, report.TextRow("For targetWait", report.Number(*rate), "", "", ""))
	}
	return figure
}
