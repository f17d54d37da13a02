package edge_test

import (
	"encoding/json"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/joulemap/joulemap/internal/kinds/edge"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/report/reporttest"
)

func TestReport(t *testing.T) {
	text := "a,b\n" + blobs(1, 300, []float64{0, 0}, []float64{50, 0}, []float64{0, 50})
	file := must(model.Decode(fit(t, "data: {configMap: {name: a}}", text).Data))
	bare := reporttest.Draw(t, edge.Kind, report.Request{File: file})
	mention(t, bare["The clusters"].Missing, "--data")
	mention(t, bare["Energy by node"].Missing, "edgeclusterjob/NAME")
	wantNear(t, "the elbow", reporttest.Series(t, bare["The elbow"], "Chosen").X[0], 3)

	var status map[string]json.RawMessage
	if err := json.Unmarshal(file.Findings, &status); err != nil {
		t.Fatal(err)
	}
	status["nodes"] = json.RawMessage(`[{"name": "off", "failure": "not ready"},
		{"name": "nano", "energyJoules": 2, "energySource": "TDP"}, {"name": "orin", "energyJoules": 5, "energySource": "Measured"}]`)
	figures := reporttest.Draw(t, edge.Kind, report.Request{File: file, Status: must(json.Marshal(status)), Inputs: inputs(text)})
	mention(t, figures["Energy by node"].Bars, "[{Name:orin Text:5 J (Measured) Value:5} {Name:nano Text:2 J (TDP) Value:2} {Name:off Text:no result Value:0}]")
	centroids := reporttest.Series(t, figures["The clusters"], "Centroid")
	for c, name := range []string{"Cluster 0", "Cluster 1", "Cluster 2"} {
		dots := reporttest.Series(t, figures["The clusters"], name)
		if off := math.Hypot(stat.Mean(dots.X, nil)-centroids.X[c], stat.Mean(dots.Y, nil)-centroids.Y[c]); off > 1e-3 {
			t.Errorf("%s is drawn %v from its centroid", name, off)
		}
	}
}
