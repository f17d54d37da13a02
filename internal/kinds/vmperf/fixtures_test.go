package vmperf_test

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/vmperf"
	"github.com/joulemap/joulemap/internal/manifest"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/worker"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got the error %v, want one with %q", err, part)
	}
}

func near(t *testing.T, what string, got, want, share float64) {
	t.Helper()
	if !(math.Abs(got-want) <= share*math.Abs(want)) {
		t.Errorf("%s is %v, want within %v of %v", what, got, share, want)
	}
}

// admit reads a spec, given as the inside of a YAML flow mapping.
func admit(t testing.TB, spec string) (kinds.Resource, error) {
	resources, err := manifest.Read(t.Context(), strings.NewReader(
		"apiVersion: joulemap.dev/v1alpha1\nkind: VMPerformanceModel\nmetadata: {name: a}\nspec: {"+spec+"}"))
	if err != nil {
		return nil, err
	}
	return resources[0], nil
}

func resourceOf(t testing.TB, spec string) kinds.Resource {
	t.Helper()
	resource, err := admit(t, spec)
	must(t, err)
	return resource
}

func inputs(text string) []table.Input {
	return []table.Input{{Name: "data.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}}
}

func quiet(string, int, int) {}

// trained is a resource with its status filled in, and its model as read back from the stored bytes.
type trained struct {
	kinds.Resource
	*v1alpha1.VMPerformanceModelStatus
	file *model.File
	data []byte
}

func fit(t testing.TB, resource kinds.Resource, env kinds.Env) (*trained, error) {
	env.Progress = quiet
	result, err := worker.Train(t.Context(), resource, env, resource.(kinds.Answerer).Questions(nil))
	if err != nil {
		return nil, err
	}
	must(t, resource.SetFindings(result.Result.Findings, result.Result.Measured, result.Result.Answers))
	file, err := model.Decode(result.Data)
	return &trained{resource, &resource.Object().(*v1alpha1.VMPerformanceModel).Status, file, result.Data}, err
}

func train(t testing.TB, spec, text string) *trained {
	t.Helper()
	m, err := fit(t, resourceOf(t, spec), kinds.Env{Inputs: inputs(text)})
	must(t, err)
	return m
}

// predict returns each row's value, low and high.
func predict(t testing.TB, file *model.File, text string) (answers [][3]float64) {
	t.Helper()
	var out bytes.Buffer
	must(t, vmperf.Kind.Predict(t.Context(), file, table.Stream{Inputs: inputs(text), Out: &out, Warn: func(string) {}}))
	records, err := csv.NewReader(&out).ReadAll()
	must(t, err)
	for _, record := range records[1:] {
		var answer [3]float64
		for i := range answer {
			answer[i], err = strconv.ParseFloat(record[i], 64)
			must(t, err)
		}
		answers = append(answers, answer)
	}
	return answers
}

// fleet simulates five sizes of each of some families. A family's speed per
// vCPU is 100 for the chip "slow" and 200 for "fast", off by a share of its own.
func fleet(families int, seed uint64) (text string, truth []float64) {
	rng := rand.New(rand.NewPCG(seed, 0))
	lines := []string{"instance_type,family,chip,cpu_architecture,clock,vcpus,memory_gib,ops"}
	for family := range families {
		chip, clock, own := family%2, 2+rng.Float64(), math.Exp(0.08*rng.NormFloat64())
		for vcpus := 2; vcpus <= 32; vcpus *= 2 {
			ops := math.Round(100 * float64((1+chip)*vcpus) * own * math.Exp(0.005*rng.NormFloat64()))
			lines, truth = append(lines, fmt.Sprintf("f%d.%d,f%[1]d,%[3]s,%s,%.3f,%[2]d,%[6]d,%v",
				family, vcpus, []string{"slow", "fast"}[chip], []string{"ARM64", "X86_64"}[chip], clock, vcpus*(2+2*(family%3)), ops)), append(truth, ops)
		}
	}
	return strings.Join(lines, "\n") + "\n", truth
}

const fleetSpec = "target: ops, ignore: [family], "

func fleetModel(t testing.TB) *trained {
	text, _ := fleet(60, 1)
	return train(t, fleetSpec, text)
}
