package kmeans_test

import (
	"encoding/hex"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/ml/kmeans"
)

func TestAssign(t *testing.T) {
	model := must(kmeans.NewModel(mat.NewDense(2, 2, []float64{1e12, 0, 1e12 + 6, 0})))
	clusters, distances, err := model.Assign(t.Context(), mat.NewDense(3, 2, []float64{1e12 + 3, 4, 1e12 + 7, 0, 1e12, 0}))
	if err != nil || !slices.Equal(clusters, []int32{0, 1, 0}) || !slices.Equal(distances, []float64{5, 1, 0}) {
		t.Errorf("got %v, %v and %v", clusters, distances, err)
	}
	for want, test := range map[string]struct {
		model *kmeans.Model
		x     mat.Matrix
	}{
		"have 1 columns, and the model 2": {model, column(1)},
		"row 0, column 1 is NaN":          {model, column(1, math.NaN()).T()},
		"row 0, column 0 is 1e+200":       {model, column(1e200, 1).T()},
		"no centroids":                    {new(kmeans.Model), column(1)},
	} {
		if _, _, err := test.model.Assign(t.Context(), test.x); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

// storedModel freezes the layout. It holds the centroids 1 and -2.5.
const storedModel = "4b4d4e31" + "02000000" + "01000000" + "000000000000f03f" + "00000000000004c0"

func TestStoredLayout(t *testing.T) {
	if got := hex.EncodeToString(must(must(kmeans.NewModel(column(1, -2.5))).MarshalBinary())); got != storedModel {
		t.Errorf("stored as %s, want %s", got, storedModel)
	}
	var model kmeans.Model
	if err := model.UnmarshalBinary(must(hex.DecodeString(storedModel))); err != nil || !mat.Equal(model.Centroids(), column(1, -2.5)) {
		t.Errorf("read %v and %v", model.Centroids(), err)
	}
}

func TestDamagedModelIsRefusedOrUsable(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		data := must(hex.DecodeString(storedModel))
		for at, b := range rapid.MapOfN(rapid.IntRange(0, len(data)-1), rapid.SampledFrom([]byte{0, 1, 2, 0x7f, 0xff}), 0, 3).Draw(r, "damage") {
			data[at] = b
		}
		data = data[:len(data)-rapid.SampledFrom([]int{0, 0, 0, 1, 8, 16, 20}).Draw(r, "cut")]
		var model kmeans.Model
		if model.UnmarshalBinary(data) != nil {
			return
		}
		_, distances, err := model.Assign(t.Context(), model.Centroids())
		if err != nil || floats.Sum(distances) != 0 {
			r.Fatalf("its own centroids give %v and %v", distances, err)
		}
	})
}
