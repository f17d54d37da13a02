package report

import (
	"fmt"
	"html/template"
	"slices"
	"strings"

	"github.com/go-analyze/charts/chartdraw"
	"github.com/go-analyze/charts/chartdraw/drawing"
)

const (
	// Plots are drawn at twice their usual size on screen, as coordinates are whole numbers.
	plotWidth, plotHeight, fontPoints = 1000, 600, 18

	// Colours is the number of colours for series.
	Colours = 10
	// Grey is the colour of a line of reference.
	Grey = -1
)

// Mark is how a series is drawn.
type Mark string

// The marks.
const (
	Line   Mark = "line"
	Dashes Mark = "dashes"
	// Dots are for many points, and Rings for a few.
	Dots  Mark = "dots"
	Rings Mark = "rings"
	// Spans join the first point to the second, the third to the fourth, and so on.
	Spans Mark = "spans"
)

// Plot is series on two axes.
type Plot struct {
	X, Y   Axis
	Series []Series
}

// Series is points of one look. Those that an axis cannot show are left out.
type Series struct {
	// Name puts it in the legend.
	Name   string
	Mark   Mark
	Colour int
	X, Y   []float64
}

// Class returns the classes that the style sheet knows its look by.
func (s Series) Class() string {
	return fmt.Sprintf("%s c%d", s.Mark, s.Colour%Colours)
}

// Agreement plots predicted values against measured ones, with the line on which they are equal.
func Agreement(unit string, measured, predicted []float64) *Plot {
	both := slices.Concat(measured, predicted)
	ends := []float64{slices.Min(both), slices.Max(both)}
	wide := ends[0] > 0 && ends[1] > 30*ends[0]
	return &Plot{
		X: Axis{Name: "Measured " + unit, Log: wide}, Y: Axis{Name: "Predicted " + unit, Log: wide},
		Series: []Series{{Name: "No error", Mark: Dashes, Colour: Grey, X: ends, Y: ends}, {Mark: Dots, X: measured, Y: predicted}},
	}
}

// SVG draws the series and the axes' numbers. Names are left to the page, so the result holds no text of a user's.
func (p *Plot) SVG() (template.HTML, error) {
	var xs, ys []float64
	chart := chartdraw.Chart{Width: plotWidth, Height: plotHeight, YAxisSecondary: chartdraw.YAxis{Style: chartdraw.Hidden()}}
	chart.Background.Padding = chartdraw.NewBox(10, 14, 14, 10)
	for _, s := range p.Series {
		drawn := marks{mark: s.Mark}
		drawn.Style.ClassName = s.Class()
		for i := range s.X {
			if x, y := p.X.place(s.X[i]), p.Y.place(s.Y[i]); drawable(x) && drawable(y) {
				drawn.XValues, drawn.YValues = append(drawn.XValues, x), append(drawn.YValues, y)
			}
		}
		xs, ys, chart.Series = append(xs, drawn.XValues...), append(ys, drawn.YValues...), append(chart.Series, drawn)
	}
	axis := chartdraw.Style{StrokeColor: drawing.ColorFromHex("c5cbd3"), StrokeWidth: 2}
	axis.FontSize, axis.FontColor = fontPoints, drawing.ColorFromHex("59636e")
	grid := chartdraw.Style{StrokeColor: drawing.ColorFromHex("eceff2"), StrokeWidth: 2}
	chart.XAxis = chartdraw.XAxis{Ticks: p.X.ticks(xs), Style: axis, GridMajorStyle: grid, GridMinorStyle: grid}
	// The secondary type of axis is the one on the left.
	chart.YAxis = chartdraw.YAxis{Ticks: p.Y.ticks(ys), Style: axis, GridMajorStyle: grid, GridMinorStyle: grid, AxisType: chartdraw.YAxisSecondary}
	chart.YAxis.Zero.Style = chartdraw.Hidden()
	var svg strings.Builder
	err := chart.Render(chartdraw.SVG, &svg)
	return template.HTML(svg.String()), err
}

// marks is a series whose look comes from the style sheet, which keeps each point short.
type marks struct {
	chartdraw.ContinuousSeries
	mark Mark
}

// Render implements [chartdraw.Series].
func (m marks) Render(r chartdraw.Renderer, box chartdraw.Box, xs, ys chartdraw.Range, _ chartdraw.Style) {
	r.ResetStyle()
	r.SetClassName(m.Style.ClassName)
	for i := range m.XValues {
		switch x, y := box.Left+xs.Translate(m.XValues[i]), box.Bottom-ys.Translate(m.YValues[i]); {
		case m.mark == Dots:
			r.Circle(5, x, y)
		case m.mark == Rings:
			r.Circle(9, x, y)
		case i == 0 || m.mark == Spans && i%2 == 0:
			r.MoveTo(x, y)
		default:
			r.LineTo(x, y)
		}
	}
	r.FillStroke()
}
