package energy_test

import (
	"encoding/csv"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// testdata/format1.joulemap was trained on simulated servers of two types: for
// one Auto chose Forest, for the other Blend. Never write it again: it stands
// for the models in users' clusters. format1.csv has rows and its answers to them.
func storedModel() (file *model.File, rows string) {
	return must(model.Decode(must(os.ReadFile("testdata/format1.joulemap")))), string(must(os.ReadFile("testdata/format1.csv")))
}

func TestAFormat1ModelStillGivesItsAnswers(t *testing.T) {
	file, rows := storedModel()
	out, _, err := predict(t.Context(), file, rows, "level", "confidence", "watts")
	if err != nil {
		t.Fatal(err)
	}
	records := must(csv.NewReader(strings.NewReader(out)).ReadAll())
	if len(records) != strings.Count(rows, "\n") {
		t.Fatalf("got %d rows", len(records))
	}
	for line, cells := range records[1:] {
		// Processors may differ in the last digit.
		for i, tolerance := range []float64{0, 0.0015, 0.15} {
			if math.Abs(number(cells[i])-number(cells[3+i])) > tolerance {
				t.Errorf("line %d: got %v, want %v", line+2, cells[3:], cells[:3])
			}
		}
	}
}

// use opens a body in both ways that the product does. It may be refused, but must not panic.
func use(t *testing.T, body []byte, rows string) error {
	file := &model.File{Kind: "EnergyModel", Body: body}
	if _, _, err := predict(t.Context(), file, rows); err != nil {
		return err
	}
	marker, err := newMarker("publish: {groupLabel: type}", file)
	if err != nil {
		return err
	}
	n, live := node{}, telemetry.Sample{}
	n.Labels = map[string]string{"type": "slanted"}
	for _, name := range telemetry.Names() {
		live[name] = 50
	}
	_, err = n.mark(marker, live, 0)
	return err
}

func TestADamagedBodyNeverPanics(t *testing.T) {
	file, rows := storedModel()
	if err := use(t, file.Body, rows); err != nil {
		t.Fatal(err)
	}
	// A changed letter makes a field unknown, and so takes that part away.
	for _, field := range []string{"features", "groups", "thresholds", "ranges", "novelty", "learner", "forest", "watts", "direct", "trend", "residual", "confidence"} {
		body := strings.ReplaceAll(string(file.Body), field, "x"+field[1:])
		if err := use(t, []byte(body), rows); !errors.Is(err, model.ErrDamaged) {
			t.Errorf("without %s: %v", field, err)
		}
	}
	rng := rand.New(rand.NewPCG(1, 0))
	for range 20 {
		body := slices.Clone(file.Body)
		body[rng.IntN(len(body))] ^= 1 << rng.IntN(8)
		_ = use(t, body, rows)
	}
}

func FuzzBody(f *testing.F) {
	file, rows := storedModel()
	f.Add([]byte(file.Body))
	f.Fuzz(func(t *testing.T, body []byte) { _ = use(t, body, rows) })
}
