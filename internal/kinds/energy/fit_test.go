package energy_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

func TestEachAlgorithmPredictsLevelsAndWattsThatAgree(t *testing.T) {
	for asked, chosen := range map[string]string{"Auto": "", "Forest": "Forest", "DPMMSPFA": "DPMMSPFA"} {
		t.Run(asked, func(t *testing.T) {
			m := train(t, "algorithm: "+asked, header+server(800, 100, 1))
			if chosen != "" && (m.Algorithm != chosen || m.Candidates != nil) {
				t.Errorf("got %s among %v, want %s alone", m.Algorithm, m.Candidates, chosen)
			}
			answers, warnings := m.answers(t, header+server(2000, 100, 2))
			for _, a := range answers {
				if m.levelOf(a.watts) != a.level {
					t.Fatalf("%+v: the watts are in another level of %v", a, m.ThresholdsWatts)
				}
			}
			accuracy, confidence, mae := m.score(answers)
			if accuracy < 0.9 || mae > 2.5 || len(warnings) > 0 {
				t.Errorf("accuracy %.3f, error %.2f W, warnings %q", accuracy, mae, warnings)
			}
			if math.Abs(*m.Accuracy-accuracy) > 0.05 || math.Abs(confidence-accuracy) > 0.05 || math.Abs(*m.MAEWatts-mae) > 0.5 {
				t.Errorf("status promised %v and %v W, and confidence %.3f; new rows gave %.3f and %.2f W", *m.Accuracy, *m.MAEWatts, confidence, accuracy, mae)
			}
			var right, all int64
			for _, row := range m.Confusion {
				right, all = right+row.Predicted[row.Actual], all+row.Rows
			}
			if all != 200 || m.HeldOutRows != all || float64(right)/200 != *m.Accuracy {
				t.Errorf("%v does not add up to %v of %d rows", m.Confusion, *m.Accuracy, m.HeldOutRows)
			}
		})
	}
}

// classes returns rows of normal features, with the class that rule gives each.
func classes(rows, features int, rule func(x []float64) string) string {
	rng := rand.New(rand.NewPCG(1, 0))
	var text strings.Builder
	for j := range features {
		fmt.Fprintf(&text, "x%d,", j)
	}
	text.WriteString("kind\n")
	x := make([]float64, features)
	for range rows {
		for j := range x {
			x[j] = rng.NormFloat64()
			fmt.Fprintf(&text, "%.3f,", x[j])
		}
		text.WriteString(rule(x) + "\n")
	}
	return text.String()
}

func TestAutoTakesTheAlgorithmThatSuitsTheData(t *testing.T) {
	for name, test := range map[string]struct {
		rule func(x []float64) string
		want []string
	}{
		"stripes": {func(x []float64) string { return fmt.Sprint(int(3*x[0]+99)%2 == 0) }, []string{"Forest"}},
		"a slanted plane": {func(x []float64) string {
			return fmt.Sprint(x[0]+x[1]+x[2]+x[3]+x[4] > x[5]+x[6]+x[7]+x[8]+x[9])
		}, []string{"DPMMSPFA", "Blend"}},
	} {
		t.Run(name, func(t *testing.T) {
			text := classes(1200, 10, test.rule)
			m := train(t, "classColumn: kind", text)
			var tried []string
			for _, c := range m.Candidates {
				if tried = append(tried, c.Algorithm); c.Algorithm == m.Algorithm && c.Accuracy != *m.Accuracy {
					t.Errorf("%+v, but the accuracy is %v", c, *m.Accuracy)
				}
			}
			if !slices.Equal(tried, []string{"Forest", "DPMMSPFA", "Blend"}) || !slices.Contains(test.want, m.Algorithm) {
				t.Errorf("chose %s among %+v, want one of %v", m.Algorithm, m.Candidates, test.want)
			}
			if m.MAEWatts != nil || m.PowerScope != "" || m.PowerCurve != nil {
				t.Errorf("a model of classes reports watts: %+v", m.EnergyScores)
			}
			out, _, err := predict(t.Context(), m.file, text)
			if err != nil || strings.Count(out, ",\n") != 1200 {
				t.Errorf("want an empty watts cell in each row, got %.80q and %v", out, err)
			}
		})
	}
}

func TestAFaultyReadingIsCountedAndMovesNothing(t *testing.T) {
	rows := server(100, 100, 1)
	clean := train(t, "algorithm: Forest", header+rows)
	for _, watts := range []string{"1e9", "NaN", "Inf", "-Inf", "", "0", "-5"} {
		m := train(t, "algorithm: Forest", header+"50,500,"+watts+"\n"+rows)
		if !bytes.Equal(m.file.Body, clean.file.Body) {
			t.Errorf("%q changed the model; thresholds went from %v to %v", watts, clean.ThresholdsWatts, m.ThresholdsWatts)
		}
		if d := m.DroppedRows; len(d) != 1 || d[0].Rows != 1 || d[0].First != "data.csv line 2" {
			t.Errorf("%q: dropped %+v, want the row on line 2", watts, d)
		}
	}
}

func TestRowsUnlikeTheTrainingDataGetLessConfidence(t *testing.T) {
	m := train(t, "", header+server(800, 40, 1))
	// Trees agree on the top level for all of these, so only their novelty can lower the confidence.
	answers, warnings := m.answers(t, header+"39,900,212\n60,900,251\n100,900,318\n1e9,900,318\n")
	if answers[0].confidence < 0.9 {
		t.Errorf("a usual row got %+v", answers[0])
	}
	for _, a := range answers[1:] {
		if a.confidence > 0.55 || a.confidence < 0.2 {
			t.Errorf("a row beyond the training load got %+v", a)
		}
	}
	mention(t, fmt.Sprint(warnings), "3 rows are unlike the training data")
}

func TestGroupsGetModelsOfTheirOwn(t *testing.T) {
	text := "type," + header + prefix("calm,", server(200, 50, 1)) + prefix("busy,", server(300, 100, 2)) + prefix("rare,", server(3, 100, 3))
	m := train(t, "groupBy: type, levels: {count: 3}", text)
	if len(m.Groups) != 2 || m.Groups[0].Name != "busy" || m.Groups[0].Rows != 300 || m.file.Rows != 500 || m.DroppedRows[0].Rows != 3 {
		t.Fatalf("groups %+v, dropped %+v", m.Groups, m.DroppedRows)
	}
	busy, calm := m.Groups[0], m.Groups[1]
	if calm.ThresholdsWatts[1] >= busy.ThresholdsWatts[1] || calm.PowerCurve.ObservedToPercent > 50 || busy.PowerCurve.ObservedToPercent < 95 {
		t.Errorf("calm %v %+v, busy %v %+v", calm.ThresholdsWatts, calm.PowerCurve, busy.ThresholdsWatts, busy.PowerCurve)
	}
	if m.ThresholdsWatts != nil || m.PowerCurve != nil || m.HeldOutRows != calm.HeldOutRows+busy.HeldOutRows {
		t.Errorf("over all groups: %+v", m.EnergyScores)
	}
	out, warnings, err := predict(t.Context(), m.file, "type,"+header+"calm,45,500,\nbusy,45,500,\nrare,45,500,\nbusy,,500,\n")
	if lines := strings.Split(out, "\n"); err != nil || lines[1][0] != '3' || lines[2][0] != '2' || lines[3] != ",," || lines[4] != ",," {
		t.Errorf("got %q, %v", out, err)
	}
	mention(t, fmt.Sprint(warnings), "2 rows have no answer")
}

func TestSamplingIsReportedAndSeesEveryNode(t *testing.T) {
	// Two nodes take turns, so every tenth row would be from one of them.
	idle, busy := strings.Split(server(2000, 10, 1), "\n"), strings.Split(server(2000, 100, 2), "\n")
	var text strings.Builder
	for i := range 2000 {
		text.WriteString(idle[i] + "\n" + busy[i] + "\n")
	}
	m := train(t, "maxRows: 400, algorithm: Forest", header+text.String())
	if m.SampledRows != 400 || m.HeldOutRows != 100 || m.file.Rows != 4000 {
		t.Errorf("sampled %d and held out %d of %d rows", m.SampledRows, m.HeldOutRows, m.file.Rows)
	}
	answers, _ := m.answers(t, header+server(500, 100, 3))
	if _, _, mae := m.score(answers); mae > 4 {
		t.Errorf("the error is %.1f W", mae)
	}
}

func TestNoScoresWithoutValidation(t *testing.T) {
	m := train(t, "validation: {fraction: 0}, levels: {thresholdsWatts: [150.123456, 250]}", header+server(100, 100, 1))
	if m.Accuracy != nil || m.MAEWatts != nil || m.Candidates != nil || m.Confusion != nil || m.SampledRows != 0 {
		t.Errorf("got %+v", m.EnergyFindings)
	}
	if !slices.Equal(m.ThresholdsWatts, []float64{150.123456, 250}) || m.PowerScope != v1alpha1.ScopeWall {
		t.Errorf("thresholds %v, scope %s", m.ThresholdsWatts, m.PowerScope)
	}
}

func TestTheSeedAloneDecidesTheBytes(t *testing.T) {
	text := header + server(600, 100, 1)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := train(t, "", text)
	runtime.GOMAXPROCS(5)
	if !bytes.Equal(one.data, train(t, "", text).data) {
		t.Error("the thread count changed the model")
	}
	if bytes.Equal(one.data, train(t, "training: {seed: 2}", text).data) {
		t.Error("the seed did not change the model")
	}
}

func TestAGroupStaysUnderOneMiB(t *testing.T) {
	// Noise grows the largest trees, and many features the largest other parts.
	rng := rand.New(rand.NewPCG(2, 0))
	noise := func([]float64) string { return fmt.Sprintf("%.2f", 100+100*rng.Float64()) }
	for name, test := range map[string]struct {
		spec, text string
		least      int
	}{
		"full trees":                      {"algorithm: Forest", classes(5000, 2, noise), 600 << 10},
		"full trees beside large samples": {"algorithm: DPMMSPFA, levels: {count: 20}, dpmmspfa: {samples: 5, factors: 28, burnIn: 0, maxClusters: 64, similarityWeight: 0, refit: false}", classes(2000, 28, noise), 800 << 10},
		"the most features":               {"algorithm: Forest", classes(20, 512, noise), 200 << 10},
	} {
		m := train(t, "target: kind, "+test.spec, test.text)
		if size := len(m.file.Body) + len(m.file.Findings); size >= 1<<20 || size < test.least {
			t.Errorf("%s: %d KiB", name, size>>10)
		}
	}
}

func TestBadInputIsNamed(t *testing.T) {
	rows := header + server(40, 100, 1)
	coin := func(x []float64) string { return fmt.Sprint(x[0] > 0) }
	for name, test := range map[string]struct{ spec, text, want string }{
		"few rows":      {"", header + server(7, 100, 1), "data.csv: 7 usable rows; a model needs 8"},
		"steady watts":  {"", "cpu,power_w\n" + strings.Repeat("5,100\n7,100\n", 9), `data.csv: column "power_w": the watts hardly vary`},
		"no target":     {"target: watts", rows, `spec.target: data.csv has no column "watts"`},
		"one class":     {"classColumn: kind", "kind," + header + prefix("a,", server(40, 100, 1)), `column "kind" has only one value`},
		"small groups":  {"groupBy: disk_reads_per_second", rows, "no group in data.csv has the 8 rows"},
		"many groups":   {"groupBy: cpu_busy_percent", header + server(99, 100, 1), "more than 64 different values"},
		"many features": {"classColumn: kind", classes(20, 513, coin), "513 features and the limit is 512"},
		"large model": {"classColumn: kind, algorithm: DPMMSPFA, dpmmspfa: {samples: 25, burnIn: 0, similarityWeight: 0}",
			classes(20, 500, coin), "over 1 MiB"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := fit(t.Context(), resource(test.spec), test.text)
			mention(t, fmt.Sprint(err), test.want)
		})
	}
}

func TestTheFewestRowsTrain(t *testing.T) {
	for _, spec := range []string{"", "algorithm: DPMMSPFA", "levels: {count: 20}", "levels: {thresholdsWatts: [5000]}", "dpmmspfa: {form: Paper}"} {
		text := header + server(8, 100, 1)
		m := train(t, spec, text)
		answers, _ := m.answers(t, text)
		if _, confidence, _ := m.score(answers); confidence > 0.8 {
			t.Errorf("%s: two held-out rows gave a confidence of %.2f", spec, confidence)
		}
	}
}

func TestAFitCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := fit(ctx, resource(""), header+server(100, 100, 1)); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
