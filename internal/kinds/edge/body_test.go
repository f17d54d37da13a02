package edge_test

import (
	"errors"
	"os"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/kmeans"
)

func testdata(name string) []byte { return must(os.ReadFile("testdata/" + name)) }

// The stored model is never made again: every release must open it.
func TestAModelInFormat1(t *testing.T) {
	file := must(model.Decode(testdata("format1.joulemap")))
	if got, want := must(predict(t, file, string(testdata("format1-rows.csv")))), string(testdata("format1-predictions.csv")); got != want {
		t.Errorf("predicted\n%s\nwant\n%s", got, want)
	}
}

func TestABodyWhosePartsDoNotFit(t *testing.T) {
	type body struct {
		Features  []table.Field `json:"features"`
		Scales    []float64     `json:"scales"`
		Centroids *kmeans.Model `json:"centroids"`
	}
	x, centroids := []table.Field{{Name: "x"}}, must(kmeans.NewModel(mat.NewDense(2, 1, []float64{0, 5})))
	answer := func(b body) (string, error) { return predict(t, must(model.New("EdgeClusterJob", 1, 0, b)), "x\n16\n") }
	if got := must(answer(body{x, []float64{2}, centroids})); got != "cluster,distance\n1,3\n" {
		t.Errorf("a whole body predicts %q", got)
	}
	for _, b := range []body{{}, {x, []float64{2}, nil}, {nil, []float64{2}, centroids}, {x, nil, centroids}, {x, []float64{0}, centroids}} {
		if _, err := answer(b); !errors.Is(err, model.ErrDamaged) {
			t.Errorf("%+v gives %v, want a damaged model", b, err)
		}
	}
}

func FuzzBody(f *testing.F) {
	rows := string(testdata("format1-rows.csv"))
	f.Add([]byte(must(model.Decode(testdata("format1.joulemap"))).Body))
	f.Fuzz(func(t *testing.T, body []byte) {
		got, err := predict(t, &model.File{Kind: "EdgeClusterJob", Body: body}, rows)
		if err == nil && strings.Count(got, "\n") != strings.Count(rows, "\n") {
			t.Errorf("not one answer for each row:\n%s", got)
		}
	})
}
