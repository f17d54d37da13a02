package vmperf

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/table"
)

const (
	// drawnIntervals are as many as can be told apart, and errorSteps enough for a smooth line.
	drawnIntervals, errorSteps = 60, 200
	// listedPredictions bounds the table of answers.
	listedPredictions = 20
)

// scored is a sample of rows with the model's answers.
type scored struct {
	*report.Sample
	basis     report.Basis
	target    string
	measured  []float64
	intervals []interval
}

func draw(ctx context.Context, request report.Request) (*report.Page, error) {
	b, err := open(request.File)
	if err != nil {
		return nil, err
	}
	var findings v1alpha1.PerformanceFindings
	if err := json.Unmarshal(request.Status, &findings); err != nil {
		return nil, err
	}
	s := scored{basis: report.Given, target: findings.Target}
	if len(request.Inputs) == 0 {
		s.basis = report.Learnt
		s.Sample, err = b.sampleExamples(findings.Target)
	} else {
		s.Sample, err = request.Sample(ctx, append(slices.Clone(b.Features), table.Field{Name: cmp.Or(request.Target, findings.Target)}), func(batch table.Batch) []int {
			return slices.DeleteFunc(table.Sequence(len(batch[0])), func(row int) bool { return math.IsNaN(batch[len(b.Features)][row]) })
		}, "the target has no value")
	}
	if err != nil {
		return nil, err
	}
	page := &report.Page{}
	if s.Of == 0 {
		for _, title := range []string{"Predicted against measured", "Errors", "Intervals"} {
			page.Figures = append(page.Figures, report.Figure{Title: title, Missing: report.NeedsData})
		}
	} else {
		s.measured = s.Batch[len(b.Features)]
		if s.intervals, err = b.predict(ctx, s.Batch[:len(b.Features)]); err != nil {
			return nil, err
		}
		page.Figures = []report.Figure{s.agreement(), s.misses(findings), s.coverage()}
	}
	page.Figures = append(page.Figures, importanceBars(findings.Importances))
	if len(findings.Predictions) > 0 {
		page.Figures = append(page.Figures, predictionGrid(findings.Predictions))
	}
	page.Add("Target", findings.Target)
	page.Add("Mean relative error, held out", report.Optional(findings.MAPE, report.Percent))
	page.Add("Mean error, held out", report.Optional(findings.MAE, report.Number))
	page.Add("Held out by", findings.ValidatedBy)
	return page, nil
}

// sampleExamples draws from the training rows that the model holds: its features, and then the target.
func (b *body) sampleExamples(target string) (*report.Sample, error) {
	var batch table.Batch
	for j, field := range append(slices.Clone(b.Features), table.Field{Name: target}) {
		i := slices.IndexFunc(b.Examples.Columns, func(column table.Field) bool {
			return column.Name == field.Name || j == len(b.Features) && table.Shorten(column.Name) == target
		})
		if i < 0 {
			return nil, fmt.Errorf("%w: its training rows lack the column %q", model.ErrDamaged, table.Shorten(field.Name))
		}
		batch = append(batch, b.Examples.Values[i])
	}
	sample := report.NewSample(len(batch))
	for row := range batch[0] {
		sample.Offer(batch, row)
	}
	return sample, nil
}

func (s scored) agreement() report.Figure {
	predicted := make([]float64, len(s.intervals))
	for row, i := range s.intervals {
		predicted[row] = i.value
	}
	figure := report.Figure{Title: "Predicted against measured", Basis: s.basis, Plot: report.Agreement(s.target, s.measured, predicted), Note: s.String() + "."}
	if s.basis == report.Learnt {
		figure.Note += " They flatter the model: add --data FILE with machines that it has not seen."
	}
	return figure
}

// misses plots the share of the rows within each error, which is relative unless some target is 0.
func (s scored) misses(findings v1alpha1.PerformanceFindings) report.Figure {
	relative, sizes := !slices.Contains(s.measured, 0), make([]float64, len(s.measured))
	for row, measured := range s.measured {
		if sizes[row] = math.Abs(s.intervals[row].value - measured); relative {
			sizes[row] *= 100 / math.Abs(measured)
		}
	}
	slices.Sort(sizes)
	// The worst fiftieth would squeeze the others into a corner.
	line := report.Series{Name: "These rows", Mark: report.Line, X: []float64{0}, Y: []float64{0}}
	for _, rank := range thin(table.Sequence(len(sizes)-len(sizes)/50), errorSteps) {
		line.X, line.Y = append(line.X, sizes[rank]), append(line.Y, 100*float64(rank+1)/float64(len(sizes)))
	}
	plot := &report.Plot{X: report.Axis{Name: "Error in " + s.target}, Y: report.Axis{Name: "Rows within that error, %", Spans: []float64{100}}, Series: []report.Series{line}}
	heldOut, scale, unit := findings.MAE, 1.0, ""
	if relative {
		plot.X.Name, heldOut, scale, unit = "Error, % of the measured value", findings.MAPE, 100, "%"
	}
	if heldOut != nil {
		mean := scale * *heldOut
		plot.Series = append(plot.Series, report.Series{Name: "Mean on held-out rows", Mark: report.Dashes, Colour: 1, X: []float64{mean, mean}, Y: []float64{0, 100}})
	}
	return report.Figure{
		Title: "Errors", Basis: s.basis, Plot: plot,
		Note: fmt.Sprintf("Half of the rows are within %[1]s%[3]s, and the worst is off by %[2]s%[3]s.", report.Number(sizes[len(sizes)/2]), report.Number(slices.Max(sizes)), unit),
	}
}

// coverage draws some rows' intervals, as distances from the prediction so that large and small machines compare.
func (s scored) coverage() report.Figure {
	order, held := table.Sequence(len(s.measured)), 0
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(s.intervals[a].value, s.intervals[b].value) })
	holds := func(row int) bool {
		return s.intervals[row].low <= s.measured[row] && s.measured[row] <= s.intervals[row].high
	}
	for _, row := range order {
		if holds(row) {
			held++
		}
	}
	relative := s.intervals[order[0]].value > 0
	spans := report.Series{Name: "90% interval", Mark: report.Spans}
	inside, outside := report.Series{Name: "Measured, inside", Mark: report.Dots}, report.Series{Name: "Measured, outside", Mark: report.Rings, Colour: 1}
	drawn := thin(order, drawnIntervals)
	for place, row := range drawn {
		i := s.intervals[row]
		add := func(series *report.Series, value float64) {
			if value -= i.value; relative {
				value *= 100 / i.value
			}
			series.X, series.Y = append(series.X, float64(place+1)), append(series.Y, value)
		}
		add(&spans, i.low)
		if add(&spans, i.high); holds(row) {
			add(&inside, s.measured[row])
		} else {
			add(&outside, s.measured[row])
		}
	}
	y := report.Axis{Name: "Distance from the prediction"}
	if relative {
		y.Name += ", %"
	}
	return report.Figure{
		Title: "Intervals", Basis: s.basis,
		Plot: &report.Plot{X: report.Axis{Name: fmt.Sprintf("%d of the rows, by rising prediction", len(drawn)), Whole: true}, Y: y, Series: []report.Series{spans, inside, outside}},
		Note: fmt.Sprintf("The intervals hold %s of %v. They are sized to hold 90%% of unseen ones.", report.Percent(float64(held)/float64(len(order))), s.Sample),
	}
}

func importanceBars(importances []v1alpha1.FeatureImportance) report.Figure {
	figure := report.Figure{Title: "Importances"}
	if len(importances) == 0 {
		figure.Missing = "No rows were held out to score them on. Set spec.validation.fraction above 0."
		return figure
	}
	for _, i := range importances {
		figure.Bars = append(figure.Bars, report.Bar{Name: i.Feature, Value: i.Importance, Text: report.Percent(i.Importance)})
	}
	figure.Basis, figure.Note = report.HeldOut, "Each feature's share of the rise in error when each in turn is shuffled."
	return figure
}

func predictionGrid(predictions []v1alpha1.PerformancePrediction) report.Figure {
	figure := report.Figure{Title: "Answers to spec.predict", Grid: &report.Grid{Header: []string{"Name", "Prediction", "90% interval"}}}
	var doubtful []string
	for _, p := range predictions[:min(len(predictions), listedPredictions)] {
		figure.Grid.Rows = append(figure.Grid.Rows, report.TextRow(p.Name, report.Number(p.Value), report.Number(p.Low)+" to "+report.Number(p.High)))
		if len(p.OutOfRange) > 0 {
			doubtful = append(doubtful, p.Name)
		}
	}
	if len(doubtful) > 0 {
		figure.Note = "Beyond the training data, which the interval does not allow for: " + strings.Join(doubtful, ", ") + ". "
	}
	if more := len(predictions) - listedPredictions; more > 0 {
		figure.Note += fmt.Sprintf("The status has %d more.", more)
	}
	return figure
}
