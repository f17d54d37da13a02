package edge_test

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/edge"
	"github.com/joulemap/joulemap/internal/manifest"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/worker"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// admit reads a resource whose spec is the inside of a YAML flow mapping.
func admit(t testing.TB, spec string) (kinds.Resource, error) {
	resources, err := manifest.Read(t.Context(), strings.NewReader("apiVersion: joulemap.dev/v1alpha1\nkind: EdgeClusterJob\nmetadata: {name: a}\nspec: {"+spec+"}"))
	if err != nil {
		return nil, err
	}
	return resources[0], nil
}

func inputs(content string) []table.Input {
	return []table.Input{{Name: "a.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(content)), nil }}}
}

func envOf(content string) kinds.Env {
	return kinds.Env{Inputs: inputs(content), Progress: func(string, int, int) {}}
}

// outcome is a model and the status that it gives.
type outcome struct {
	*worker.Trained
	v1alpha1.EdgeFindings
}

func train(t testing.TB, resource kinds.Resource, env kinds.Env) (outcome, error) {
	trained, err := worker.Train(t.Context(), resource, env, nil)
	if err != nil {
		return outcome{}, err
	}
	err = resource.SetFindings(trained.Result.Findings, trained.Result.Measured)
	return outcome{trained, resource.Object().(*v1alpha1.EdgeClusterJob).Status.EdgeFindings}, err
}

func fit(t testing.TB, spec, content string) outcome {
	return must(train(t, must(admit(t, spec)), envOf(content)))
}

func (o outcome) beside(suffix string) string {
	var text strings.Builder
	must(0, o.Beside[suffix](&text))
	return text.String()
}

func predict(t testing.TB, file *model.File, content string) (string, error) {
	var out strings.Builder
	err := edge.Kind.Predict(t.Context(), file, table.Stream{Inputs: inputs(content), Out: &out, Warn: func(string) {}})
	return out.String(), err
}

// blobs draws rows about each centre in turn, with a deviation of 1, and leaves out the header.
func blobs(seed uint64, rows int, centres ...[]float64) string {
	rng := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for i := range rows {
		cells := make([]string, len(centres[0]))
		for j, centre := range centres[i%len(centres)] {
			cells[j] = fmt.Sprintf("%.3f", centre+rng.NormFloat64())
		}
		text.WriteString(strings.Join(cells, ",") + "\n")
	}
	return text.String()
}

var corners = [][]float64{{0, 0}, {40, 0}, {0, 40}, {40, 40}}

// wantCentroids checks that there is one cluster of this size at each centre, and no other.
func wantCentroids(t *testing.T, got outcome, size int64, tolerance float64, centres ...[]float64) {
	t.Helper()
	found := 0
	for _, centre := range centres {
		for _, centroid := range got.Centroids {
			near := centroid.Size == size && len(centroid.Values) == len(centre)
			for j := range centre {
				near = near && math.Abs(centroid.Values[j]-centre[j]) <= tolerance
			}
			if near {
				found++
			}
		}
	}
	if found != len(centres) || int(got.Clusters) != found {
		t.Errorf("centroids %+v, want %d rows at each of %v", got.Centroids, size, centres)
	}
}

func wantNear(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-3*math.Abs(want)) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func mention[T any](t *testing.T, value T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if text := fmt.Sprintf("%+v", value); !strings.Contains(text, part) {
			t.Errorf("%s does not mention %q", text, part)
		}
	}
}
