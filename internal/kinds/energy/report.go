package energy

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/table"
)

// portrait is what an EnergyModel's page is drawn from.
type portrait struct {
	*body
	findings v1alpha1.EnergyFindings
	// sample is nil without --data. shown has its rows by group, the most first.
	sample *report.Sample
	shown  []shownRows
}

// shownRows are one group's rows of the sample.
type shownRows struct {
	*group
	features table.Batch
	// measured are watts, or the codes of classes.
	measured    []float64
	levels      []int
	predictions []prediction
}

func draw(ctx context.Context, request report.Request) (*report.Page, error) {
	b, err := open(request.File)
	if err != nil {
		return nil, err
	}
	p := &portrait{body: b}
	if err := json.Unmarshal(request.Status, &p.findings); err != nil {
		return nil, err
	}
	if err := p.narrow(request.Only); err != nil {
		return nil, err
	}
	if err := p.read(ctx, request); err != nil {
		return nil, err
	}
	drivers, err := p.drivers(ctx)
	if err != nil {
		return nil, err
	}
	latent, err := p.latent(ctx)
	if err != nil {
		return nil, err
	}
	page := &report.Page{Figures: []report.Figure{p.confusion(), drivers, latent}}
	if b.hasWatts() {
		page.Figures = append([]report.Figure{p.agreement(), p.curves()}, page.Figures...)
	}
	if b.GroupBy != nil && request.Only != "" {
		page.Add("Group", table.Shorten(request.Only))
	}
	page.Add("Algorithm", p.findings.Algorithm)
	page.Add("Right level, held out", report.Optional(p.findings.Accuracy, report.Percent))
	page.Add("Mean error, held out", report.Optional(p.findings.MAEWatts, func(watts float64) string { return report.Number(watts) + " W" }))
	page.Add("Power scope", string(b.Scope))
	return page, nil
}

// narrow forgets all groups but the named one, if there is a name.
func (p *portrait) narrow(name string) error {
	if name == "" {
		return nil
	}
	g := p.find(name)
	if g == nil {
		return fmt.Errorf("--only: the model has no group %q", name)
	}
	p.findings.EnergyScores, p.findings.Confusion = p.scores(g), nil
	p.Groups = []*group{g}
	return nil
}

func (p *portrait) scores(g *group) v1alpha1.EnergyScores {
	if i := slices.IndexFunc(p.findings.Groups, func(listed v1alpha1.EnergyGroup) bool { return listed.Name == table.Shorten(g.Name) }); i >= 0 {
		return p.findings.Groups[i].EnergyScores
	}
	return p.findings.EnergyScores
}

// target returns the column of measured values: the named one, or the one that the model learnt from.
func (p *portrait) target(name string) table.Field {
	field := table.Field{Name: cmp.Or(name, p.Target, defaultTarget)}
	if !p.hasWatts() {
		field.Type, field.Categories, field.Verbatim = table.Categorical, p.Classes, true
	}
	return field
}

// read draws a sample of --data, and predicts it.
func (p *portrait) read(ctx context.Context, request report.Request) (err error) {
	if len(request.Inputs) == 0 {
		return nil
	}
	fields, unusable := slices.Clone(p.Features), "a feature has no value, or the measured value is missing or impossible"
	if p.GroupBy != nil {
		fields, unusable = append(fields, *p.GroupBy), unusable+", or the group is not one of those drawn"
	}
	target := len(fields)
	p.sample, err = request.Sample(ctx, append(fields, p.target(request.Target)), func(batch table.Batch) (rows []int) {
		for _, members := range p.route(batch) {
			rows = append(rows, members...)
		}
		slices.Sort(rows)
		return slices.DeleteFunc(rows, func(row int) bool {
			if !p.hasWatts() {
				return int(batch[target][row]) >= len(p.Classes)
			}
			return batch[target][row] <= 0
		})
	}, unusable)
	if err != nil {
		return err
	}
	for g, members := range p.route(p.sample.Batch) {
		rows := shownRows{group: g, measured: table.Gather(p.sample.Batch[target], members)}
		for _, values := range p.sample.Batch[:len(p.Features)] {
			rows.features = append(rows.features, table.Gather(values, members))
		}
		for _, value := range rows.measured {
			if p.hasWatts() {
				value = float64(levelOf(g.Thresholds, value))
			}
			rows.levels = append(rows.levels, int(value))
		}
		if rows.predictions, err = p.predict(ctx, g, rows.features); err != nil {
			return err
		}
		p.shown = append(p.shown, rows)
	}
	slices.SortFunc(p.shown, func(a, b shownRows) int { return cmp.Or(len(b.levels)-len(a.levels), cmp.Compare(a.Name, b.Name)) })
	return nil
}

func (p *portrait) basis() report.Basis {
	if p.Declared != nil {
		return "Rows of --data"
	}
	return report.Given
}

func (p *portrait) agreement() report.Figure {
	figure := report.Figure{Title: "Predicted against measured"}
	if p.sample == nil {
		figure.Missing = report.NeedsData
		return figure
	}
	var measured, predicted []float64
	for _, rows := range p.shown {
		measured = append(measured, rows.measured...)
		for _, prediction := range rows.predictions {
			predicted = append(predicted, prediction.watts)
		}
	}
	figure.Basis, figure.Plot = p.basis(), report.Agreement("watts", measured, predicted)
	figure.Note = fmt.Sprintf("%v, with a mean error of %s W.", p.sample, report.Number(floats.Distance(measured, predicted, 1)/float64(len(measured))))
	if heldOut := p.findings.MAEWatts; heldOut != nil {
		figure.Note += fmt.Sprintf(" On held-out rows it was %s W; rows that the model learnt from flatter it.", report.Number(*heldOut))
	}
	return figure
}

func (p *portrait) curves() report.Figure {
	figure := report.Figure{Title: "Power curve", Basis: report.Learnt}
	if p.Declared != nil {
		figure.Basis, figure.Note = "Declared", "The curve is that of spec.data.curve, and was not learnt from rows."
	}
	plot := &report.Plot{X: report.Axis{Name: "CPU load, %"}, Y: report.Axis{Name: "Watts", Spans: []float64{0}}}
	groups := slices.DeleteFunc(slices.Clone(p.Groups), func(g *group) bool { return len(g.Curve) == 0 })
	if len(groups) == 0 {
		return report.Figure{Title: figure.Title, Missing: "The data had no usable column of CPU load. Name one as cpu_busy_percent in spec.columns."}
	}
	for i, g := range groups[:min(len(groups), report.Colours)] {
		loads, from, to := floats.Span(make([]float64, len(g.Curve)), 0, 100), 0, len(g.Curve)
		if seen := p.scores(g).PowerCurve; seen != nil {
			to = min(to, max(0, int(seen.ObservedToPercent+5)/10+1))
			from = min(to, max(0, int(seen.ObservedFromPercent+5)/10))
		}
		if to-from < len(g.Curve) {
			figure.Note = "Dashes mark loads that the data did not reach."
		}
		plot.Series = append(plot.Series, report.Series{Mark: report.Dashes, Colour: i, X: loads, Y: g.Curve},
			report.Series{Name: table.Shorten(g.Name), Mark: report.Line, Colour: i, X: loads[from:to], Y: g.Curve[from:to]})
	}
	if figure.Plot = plot; len(groups) > report.Colours {
		figure.Note += fmt.Sprintf(" These are the first %d of %d groups; --only NAME draws another.", report.Colours, len(groups))
	}
	return figure
}

// confusion comes from the held-out rows, or else from the sample.
func (p *portrait) confusion() report.Figure {
	figure := report.Figure{Title: "Confusion matrix", Basis: report.HeldOut, Note: "Measured levels run down, and predicted ones across."}
	levels := 0
	for _, g := range p.Groups {
		levels = max(levels, p.levels(g))
	}
	grid, counts := &report.Grid{Header: []string{"Measured"}}, make([][]float64, levels)
	for level := range counts {
		grid.Header, counts[level] = append(grid.Header, table.Shorten(p.spell(level))), make([]float64, levels)
	}
	names := grid.Header[1:]
	switch {
	case len(p.findings.Confusion) > 0:
		if levels > maxAnswers {
			figure.Note += fmt.Sprintf(" Only the %d commonest answers to each level are counted.", maxAnswers)
		}
		for _, row := range p.findings.Confusion {
			if actual := slices.Index(names, row.Actual); actual >= 0 {
				for level, name := range names {
					counts[actual][level] = float64(row.Predicted[name])
				}
			}
		}
	case p.sample == nil:
		return report.Figure{Title: figure.Title, Missing: report.NeedsData}
	default:
		figure.Basis = p.basis()
		for _, rows := range p.shown {
			for i, level := range rows.levels {
				counts[level][rows.predictions[i].level]++
			}
		}
	}
	for level, line := range counts {
		row := report.Row{Name: names[level]}
		for _, count := range line {
			row.Cells = append(row.Cells, report.Cell{Text: strconv.Itoa(int(count)), Heat: count / max(1, floats.Sum(line))})
		}
		grid.Rows = append(grid.Rows, row)
	}
	if figure.Grid = grid; len(p.Groups) == 1 && p.hasWatts() {
		figure.Note += fmt.Sprintf(" Levels change at %s W.", strings.ReplaceAll(spellWatts(p.Groups[0].Thresholds...), ",", ", "))
	}
	return figure
}
