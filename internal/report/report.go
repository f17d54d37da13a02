// Package report draws a model as one HTML page, which has no script and loads nothing.
package report

import (
	"bytes"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"math"
	"strconv"
	"strings"
)

// maxBars bounds the bars of a figure.
const maxBars = 20

// Page is what a kind has to show of a model.
type Page struct {
	// Facts are the headline figures.
	Facts   []Fact
	Figures []Figure
}

// Fact is a value with its name.
type Fact struct{ Name, Value string }

// Figure is one picture, or the place of one. It has at most one of Plot, Bars and Grid.
type Figure struct {
	Title string
	// Basis says which rows it shows.
	Basis Basis
	// Note says how to read it.
	Note string
	// Missing says why the picture, or a part of it, is not there, and how to get it.
	Missing string

	Plot *Plot
	Bars Bars
	Grid *Grid
}

// Basis says how far a figure can be trusted for rows that the model has not seen.
type Basis string

// The bases.
const (
	HeldOut Basis = "Held-out rows"
	Learnt  Basis = "Rows that the model learnt from"
	Given   Basis = "Rows of --data, maybe learnt from"
)

// NeedsData stands in for a picture of rows.
const NeedsData = "This picture needs rows, which the model does not hold. Add --data FILE, with the columns that it was trained on."

// Bar is a named amount. Text spells it.
type Bar struct {
	Name, Text string
	Value      float64
}

// Bars are drawn in their order, up to 20 of them.
type Bars []Bar

// Shown returns the bars that are drawn, each as a percentage of the longest.
func (b Bars) Shown() Bars {
	shown, longest := make(Bars, min(len(b), maxBars)), math.SmallestNonzeroFloat64
	for _, bar := range b[:copy(shown, b)] {
		longest = max(longest, bar.Value)
	}
	for i := range shown {
		shown[i].Value = math.Round(1000*(max(0, shown[i].Value)/longest)) / 10
	}
	return shown
}

// Hidden counts the bars that are not drawn.
func (b Bars) Hidden() int { return max(0, len(b)-maxBars) }

// Grid is a table whose cells may be shaded.
type Grid struct {
	// Header has a text for the rows' names, and one for each cell.
	Header []string
	Rows   []Row
}

// Row is a row of a Grid.
type Row struct {
	Name  string
	Cells []Cell
}

// Cell is a cell of a Grid. Heat, from -1 to 1, shades it orange or blue.
type Cell struct {
	Text string
	Heat float64
}

// Shade returns the heat in steps from -5 to 5. Only a heat of 0 is unshaded.
func (c Cell) Shade() int { return int(math.Copysign(math.Ceil(5*min(1, math.Abs(c.Heat))), c.Heat)) }

// TextRow returns a row of unshaded cells.
func TextRow(name string, texts ...string) Row {
	row := Row{Name: name}
	for _, text := range texts {
		row.Cells = append(row.Cells, Cell{Text: text})
	}
	return row
}

// Add appends a fact, unless it has no value.
func (p *Page) Add(name, value string) {
	if value != "" {
		p.Facts = append(p.Facts, Fact{name, value})
	}
}

// Heading says which model a page is of.
type Heading struct {
	Kind, Name, Digest string
	// Warnings come from its training and from reading --data.
	Warnings []string
}

//go:embed page.html
var layout string

// Write writes the whole page, or nothing.
func (p *Page) Write(w io.Writer, heading Heading) error {
	// Parsing here keeps it out of every other command's start.
	page, err := template.New("page").Parse(layout)
	if err != nil {
		return err
	}
	var html bytes.Buffer
	if err := page.Execute(&html, struct {
		Heading
		*Page
	}{heading, p}); err != nil {
		return fmt.Errorf("drawing the page: %w", err)
	}
	_, err = io.WriteString(w, strings.ToValidUTF8(html.String(), "\uFFFD"))
	return err
}

// Number spells a value to four digits, and keeps all before the point.
func Number(value float64) string {
	if size := math.Abs(value); size >= 1000 && size < 1e12 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'g', 4, 64)
}

// Percent spells a share.
func Percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 1, 64) + "%" }

// Optional spells a value, or returns "" if there is none.
func Optional(value *float64, spell func(float64) string) string {
	if value == nil {
		return ""
	}
	return spell(*value)
}
