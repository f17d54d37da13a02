package energy

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/forest"
)

// drivers shows how much worse the answers get when each feature in turn is shuffled.
func (p *portrait) drivers(ctx context.Context) (report.Figure, error) {
	figure := report.Figure{Title: "Which resources drive power"}
	if p.Declared != nil {
		figure.Missing = "A declared curve knows only the CPU load. Train on measured rows to compare resources."
		return figure, nil
	}
	if p.sample == nil {
		figure.Missing = report.NeedsData
		return figure, nil
	}
	rises := make([]float64, len(p.Features))
	for _, rows := range p.shown {
		more, err := forest.Importances(columns(rows.features), func(x []forest.Column) (float64, error) { return p.loss(ctx, rows, x) }, report.Rand())
		if err != nil {
			return figure, err
		}
		floats.AddScaled(rises, 1/float64(len(p.sample.Batch[0])), more)
	}
	measure, spell := "mean error", func(watts float64) string { return fmt.Sprintf("%.2f W", watts) }
	if !p.hasWatts() {
		measure, spell = "share of wrong answers", report.Percent
	}
	for j, rise := range rises {
		figure.Bars = append(figure.Bars, report.Bar{Name: table.Shorten(p.Features[j].Name), Value: rise, Text: spell(max(0, rise))})
	}
	slices.SortStableFunc(figure.Bars, func(a, b report.Bar) int { return cmp.Compare(b.Value, a.Value) })
	figure.Basis = report.Given
	figure.Note = "The rise in the " + measure + " when one feature is shuffled. Features that move together share the credit."
	return figure, nil
}

// loss sums the errors in watts, or counts the wrong classes, when rows have these features.
func (p *portrait) loss(ctx context.Context, rows shownRows, x []forest.Column) (loss float64, err error) {
	batch := make(table.Batch, len(x))
	for j, column := range x {
		batch[j] = column.Values
	}
	votes, err := rows.Learner.poll(ctx, batch, rows.group, p.levels(rows.group))
	if err != nil {
		return 0, err
	}
	for row, level := range rows.levels {
		if v := votes.verdict(rows.Learner.algorithm(), row); p.hasWatts() {
			loss += math.Abs(v.watts - rows.measured[row])
		} else if v.level != level {
			loss++
		}
	}
	return loss, nil
}
