package energy_test

import (
	"bytes"
	"context"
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
	"github.com/joulemap/joulemap/internal/kinds/energy"
	"github.com/joulemap/joulemap/internal/manifest"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
)

const header = "cpu_busy_percent,disk_reads_per_second,power_w\n"

// law is the simulated server's power: 100 W idle, 300 W with a full CPU, and up to 20 W for its disk.
func law(cpu, reads float64) float64 { return 100 + 200*math.Pow(cpu/100, 0.8) + reads/50 }

// server returns rows of load up to a peak, as a meter that is off by 2 W sees them.
func server(rows int, peak float64, seed uint64) string {
	rng := rand.New(rand.NewPCG(seed, 0))
	var text strings.Builder
	for range rows {
		cpu, reads := peak*rng.Float64(), 1000*rng.Float64()
		fmt.Fprintf(&text, "%.2f,%.0f,%.1f\n", cpu, reads, law(cpu, reads)+2*rng.NormFloat64())
	}
	return text.String()
}

// prefix puts text before each line.
func prefix(text, lines string) string {
	return text + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+text) + "\n"
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// resource admits the fields of a spec, in YAML's flow style.
func resource(spec string) kinds.Resource {
	text := "{apiVersion: joulemap.dev/v1alpha1, kind: EnergyModel, metadata: {name: a, namespace: ns}, spec: {" + spec + "}}"
	return must(manifest.Read(context.Background(), strings.NewReader(text)))[0]
}

func input(text string) []table.Input {
	return []table.Input{{Name: "data.csv", Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(text)), nil }}}
}

func fit(ctx context.Context, r kinds.Resource, text string) (*kinds.Fitted, error) {
	return r.Fit(ctx, kinds.Env{Inputs: input(text), Progress: func(string, int, int) {}})
}

// trained is a model after a trip through its stored form.
type trained struct {
	v1alpha1.EnergyFindings
	data []byte
	file *model.File
}

func train(t *testing.T, spec, text string) trained {
	t.Helper()
	r := resource(spec)
	fitted, err := fit(t.Context(), r, text)
	if err != nil {
		t.Fatal(err)
	}
	data := must(fitted.File.Encode())
	file := must(model.Decode(data))
	if err := r.SetFindings(file.Findings); err != nil {
		t.Fatal(err)
	}
	return trained{r.Object().(*v1alpha1.EnergyModel).Status.EnergyFindings, data, file}
}

func predict(ctx context.Context, file *model.File, text string, keep ...string) (out string, warnings []string, err error) {
	var buffer bytes.Buffer
	err = energy.Kind.Predict(ctx, file, table.Stream{Inputs: input(text), Keep: keep, Out: &buffer, Warn: func(w string) { warnings = append(warnings, w) }})
	return buffer.String(), warnings, err
}

// answer is one predicted row, beside its metered watts.
type answer struct{ metered, level, confidence, watts float64 }

func (m trained) answers(t *testing.T, text string) (answers []answer, warnings []string) {
	t.Helper()
	out, warnings, err := predict(t.Context(), m.file, text, "power_w")
	if err != nil {
		t.Fatal(err)
	}
	for _, cells := range must(csv.NewReader(strings.NewReader(out)).ReadAll())[1:] {
		answers = append(answers, answer{number(cells[0]), number(cells[1]), number(cells[2]), number(cells[3])})
	}
	return answers, warnings
}

func (m trained) levelOf(watts float64) float64 {
	level := 1.0
	for _, threshold := range m.ThresholdsWatts {
		if watts >= threshold {
			level++
		}
	}
	return level
}

// score returns the share of right levels, the mean confidence and the mean error in watts.
func (m trained) score(answers []answer) (accuracy, confidence, mae float64) {
	n := float64(len(answers))
	for _, a := range answers {
		if a.level == m.levelOf(a.metered) {
			accuracy += 1 / n
		}
		confidence, mae = confidence+a.confidence/n, mae+math.Abs(a.watts-a.metered)/n
	}
	return accuracy, confidence, mae
}

func number(text string) float64 { return must(strconv.ParseFloat(text, 64)) }

func mention(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q does not mention %q", got, part)
		}
	}
}
