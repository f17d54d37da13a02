package report

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/joulemap/joulemap/internal/table"
)

func TestUsersTextStaysText(t *testing.T) {
	const name = `</svg><b id="x">a & b`
	page := Page{Facts: []Fact{{name, name}}, Figures: []Figure{
		{Title: name, Note: name, Missing: name, Plot: &Plot{X: Axis{Name: name}, Y: Axis{Name: name}, Series: []Series{{Name: name, Mark: Line}}}},
		{Bars: Bars{{Name: name, Text: name}}},
		{Grid: &Grid{Header: []string{name}, Rows: []Row{TextRow(name, name)}}},
	}}
	var html strings.Builder
	if err := page.Write(&html, Heading{Name: name, Warnings: []string{name}}); err != nil {
		t.Fatal(err)
	}
	for _, markup := range []string{`<b id`, `"x"`, "<script", "src=", "href=", "url(", "ZgotmplZ"} {
		if strings.Contains(html.String(), markup) {
			t.Errorf("the page has %s", markup)
		}
	}
	if got := strings.Count(html.String(), "&lt;/svg&gt;&lt;b id=&#34;x&#34;&gt;a &amp; b"); got != 17 {
		t.Errorf("the name is shown %d times, want 17", got)
	}
}

func TestAnyNumbersStayOnTheCanvas(t *testing.T) {
	odd := []float64{0, 1, -1, 5e-324, 1e-12, 1767225600, 1767225600.001, -1e99, math.MaxFloat64, math.Inf(1), math.NaN()}
	rng := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		series := Series{Mark: Dots}
		for range rng.IntN(4) {
			series.X, series.Y = append(series.X, odd[rng.IntN(len(odd))]), append(series.Y, odd[rng.IntN(len(odd))])
		}
		svg, err := (&Plot{X: Axis{Whole: rng.IntN(2) == 0}, Y: Axis{Log: rng.IntN(2) == 0}, Series: []Series{series}}).SVG()
		var drawn struct {
			Circles []struct {
				X int `xml:"cx,attr"`
				Y int `xml:"cy,attr"`
			} `xml:"circle"`
		}
		if err := errors.Join(err, xml.Unmarshal([]byte(svg), &drawn)); err != nil {
			t.Fatalf("%v: %v", series, err)
		}
		for _, c := range drawn.Circles {
			if c.X < 0 || c.X > plotWidth || c.Y < 0 || c.Y > plotHeight {
				t.Fatalf("%v: a point lies at %v", series, c)
			}
		}
	}
}

func TestTicks(t *testing.T) {
	for want, c := range map[string]struct {
		axis   Axis
		places []float64
	}{
		"0.1 0.2 0.3 0.4 0.5 0.6 0.7": {Axis{}, []float64{0.13, 0.7}},
		"0 10k 20k 30k 40k 50k":       {Axis{Spans: []float64{0}}, []float64{41000}},
		"1 2 3":                       {Axis{Whole: true}, []float64{1, 3}},
		"0.01 0.1 1 10":               {Axis{Log: true}, []float64{-1.5, 0.5}},
	} {
		var labels []string
		for _, tick := range c.axis.ticks(c.places) {
			labels = append(labels, tick.Label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestSampleIsBoundedAndUniform(t *testing.T) {
	const rows = 50_000
	text := "n\n" + strings.Repeat("0\n", rows/2) + strings.Repeat("1\n", rows/2) + strings.Repeat("-1\n", 7)
	var warning string
	request := Request{
		Inputs: []table.Input{{Name: "a.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}},
		Warn:   func(message string) { warning = message },
	}
	sample, err := request.Sample(t.Context(), []table.Field{{Name: "n"}}, func(batch table.Batch) (usable []int) {
		for row, n := range batch[0] {
			if n >= 0 {
				usable = append(usable, row)
			}
		}
		return usable
	}, "negative")
	if err != nil {
		t.Fatal(err)
	}
	if mean := stat.Mean(sample.Batch[0], nil); len(sample.Batch[0]) != MaxRows || sample.Of != rows || math.Abs(mean-0.5) > 0.05 {
		t.Errorf("%v, %d kept, with a mean of %v", sample, len(sample.Batch[0]), mean)
	}
	if want := "7 rows of --data are left out: negative"; warning != want {
		t.Errorf("warned %q, want %q", warning, want)
	}
}

func TestClustersKeepDistancesInAPlane(t *testing.T) {
	plot := Clusters(mat.NewDense(3, 3, []float64{0, 7, 0, 3, 7, 4, 0, 7, 4}), []int32{0, 1, 1}, nil)
	a, b := plot.Series[0], plot.Series[1]
	if got := math.Hypot(a.X[0]-b.X[0], a.Y[0]-b.Y[0]); len(b.X) != 2 || math.Abs(got-5) > 1e-9 {
		t.Errorf("the first two points are %v apart, want 5: %v", got, plot.Series)
	}
}
