package edge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/table"
)

// listedFeatures bounds the table of centroids.
const listedFeatures = 12

func draw(ctx context.Context, request report.Request) (*report.Page, error) {
	var b body
	if err := request.File.Unpack(kindName, &b); err != nil {
		return nil, err
	}
	var findings v1alpha1.EdgeFindings
	if err := json.Unmarshal(request.Status, &findings); err != nil {
		return nil, err
	}
	clusters, err := b.scatter(ctx, request)
	if err != nil {
		return nil, err
	}
	page := &report.Page{Figures: []report.Figure{elbow(findings), clusters, b.profiles(findings.Centroids), energyByNode(findings)}}
	page.Add("Clusters", strconv.Itoa(int(findings.Clusters)))
	page.Add("Rows", strconv.FormatInt(request.File.Rows, 10))
	page.Add("Silhouette", report.Optional(findings.Silhouette, report.Number))
	page.Add("Calinski-Harabasz", report.Number(findings.CalinskiHarabasz))
	if findings.EnergyJoules > 0 {
		page.Add("Energy", spellEnergy(findings.Computation))
	}
	return page, nil
}

func elbow(findings v1alpha1.EdgeFindings) report.Figure {
	line, chosen := report.Series{Mark: report.Line}, report.Series{Name: "Chosen", Mark: report.Rings, Colour: 1}
	for _, point := range findings.Curve {
		line.X, line.Y = append(line.X, float64(point.Clusters)), append(line.Y, point.RMSSD)
		if point.Clusters == findings.Clusters {
			chosen.X, chosen.Y = []float64{float64(point.Clusters)}, []float64{point.RMSSD}
		}
	}
	return report.Figure{
		Title: "The elbow", Basis: report.Learnt, Note: "The spread within the clusters, for each number of them that was tried.",
		Plot: &report.Plot{X: report.Axis{Name: "Clusters", Whole: true}, Y: report.Axis{Name: "RMSSD", Spans: []float64{0}}, Series: []report.Series{line, chosen}},
	}
}

// scatter draws the centroids, among the rows of --data if there are any.
func (b *body) scatter(ctx context.Context, request report.Request) (report.Figure, error) {
	figure, centroids := report.Figure{Title: "The clusters"}, b.Centroids.Centroids()
	if len(request.Inputs) == 0 {
		figure.Plot, figure.Missing = report.Clusters(nil, nil, centroids), "The model holds only the centroids. Add --data FILE to see the rows around them."
		return figure, nil
	}
	sample, err := request.Sample(ctx, b.Features, func(batch table.Batch) []int {
		whole, _ := b.scaled(batch)
		return whole
	}, "a feature has no value")
	if err != nil {
		return figure, err
	}
	whole, values := b.scaled(sample.Batch)
	points := mat.NewDense(len(whole), len(b.Features), values)
	clusters, _, err := b.Centroids.Assign(ctx, points)
	if err != nil {
		return figure, err
	}
	figure.Basis, figure.Plot, figure.Note = report.Given, report.Clusters(points, clusters, centroids), fmt.Sprintf("%v, each in the colour of its nearest centroid.", sample)
	if slices.Max(clusters) >= report.Colours {
		figure.Note += fmt.Sprintf(" Colours repeat after %d clusters.", report.Colours)
	}
	return figure, nil
}

// profiles tabulates the largest clusters in the features that part them most.
func (b *body) profiles(listed []v1alpha1.Centroid) report.Figure {
	centroids := b.Centroids.Centroids()
	count, _ := centroids.Dims()
	sizes := make([]float64, count)
	for c, centroid := range listed[:min(len(listed), count)] {
		sizes[c] = float64(centroid.Size)
	}
	means, spreads := make([]float64, len(b.Features)), make([]float64, len(b.Features))
	for j := range b.Features {
		means[j], spreads[j] = stat.PopMeanStdDev(mat.Col(nil, j, centroids), sizes)
	}
	clusters, features := greatest(sizes, report.Colours), greatest(spreads, listedFeatures)
	grid := &report.Grid{Header: []string{"Cluster"}, Rows: []report.Row{{Name: "Rows"}}}
	for _, c := range clusters {
		grid.Header, grid.Rows[0].Cells = append(grid.Header, strconv.Itoa(c)), append(grid.Rows[0].Cells, report.Cell{Text: report.Number(sizes[c])})
	}
	for _, j := range features {
		row := report.Row{Name: table.Shorten(b.Features[j].Name)}
		for _, c := range clusters {
			heat := (centroids.At(c, j) - means[j]) / max(2*spreads[j], 1e-9*math.Abs(means[j]), math.SmallestNonzeroFloat64)
			row.Cells = append(row.Cells, report.Cell{Text: report.Number(centroids.At(c, j) * b.Scales[j]), Heat: heat})
		}
		grid.Rows = append(grid.Rows, row)
	}
	figure := report.Figure{Title: "The centroids", Basis: report.Learnt, Grid: grid, Note: "In the file's units. Blue is above the mean of all rows, and orange below."}
	if len(clusters) < count {
		figure.Note += fmt.Sprintf(" These are the largest %d of %d clusters.", len(clusters), count)
	}
	if len(features) < len(b.Features) {
		figure.Note += fmt.Sprintf(" Of %d features, these %d differ most between the clusters.", len(b.Features), len(features))
	}
	return figure
}

// greatest returns the indexes of so many of the greatest values, in rising order of index.
func greatest(values []float64, most int) []int {
	order := table.Sequence(len(values))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(values[b], values[a]) })
	return slices.Sorted(slices.Values(order[:min(len(order), most)]))
}

func energyByNode(findings v1alpha1.EdgeFindings) report.Figure {
	figure := report.Figure{Title: "Energy by node"}
	nodes := findings.Nodes
	switch {
	case findings.EnergySource == "" && len(nodes) == 0:
		figure.Missing = "Only the resource's status holds the energy. Name the model as edgeclusterjob/NAME."
		return figure
	case len(nodes) == 0:
		nodes = []v1alpha1.EdgeNode{{Name: "The one node that ran it", Computation: findings.Computation}}
	}
	if !slices.ContainsFunc(nodes, func(node v1alpha1.EdgeNode) bool { return node.EnergyJoules > 0 }) {
		figure.Missing = "The energy is unknown. It needs a meter on the node, or the label " + v1alpha1.TDPLabel + "."
		figure.Note = findings.EnergyReason
		return figure
	}
	for _, node := range nodes {
		bar := report.Bar{Name: node.Name, Value: node.EnergyJoules, Text: spellEnergy(node.Computation)}
		if node.Failure != "" {
			bar.Text = "no result"
		}
		figure.Bars = append(figure.Bars, bar)
	}
	slices.SortStableFunc(figure.Bars, func(a, b report.Bar) int { return cmp.Compare(b.Value, a.Value) })
	figure.Note = "What the whole node used during its fit. Measured is its meter, and TDP an estimate from its rated power."
	return figure
}

func spellEnergy(c v1alpha1.Computation) string {
	if c.EnergyJoules == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%s J (%s)", report.Number(c.EnergyJoules), strings.TrimSpace(string(c.EnergySource)+" "+c.EnergyScope))
}
