package vmperf_test

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
)

// formula returns a table of two features from 1 to 100, and y.
func formula(rows int, y func(a, b float64) float64) string {
	rng, text := rand.New(rand.NewPCG(1, 2)), &strings.Builder{}
	text.WriteString("a,b,y\n")
	for range rows {
		a, b := 1+99*rng.Float64(), 1+99*rng.Float64()
		fmt.Fprintf(text, "%.3f,%.3f,%.6g\n", a, b, y(a, b))
	}
	return text.String()
}

func TestAutoChoosesByValidationNotByName(t *testing.T) {
	for name, c := range map[string]struct {
		y    func(a, b float64) float64
		want v1alpha1.TargetTransform
	}{
		"in proportion to b": {func(a, b float64) float64 { return b * (2 + math.Floor(a/50)) }, v1alpha1.TargetTransform{Transform: "Log", SizeColumn: "b"}},
		"exponential":        {func(a, b float64) float64 { return math.Exp(-(a + b) / 10) }, v1alpha1.TargetTransform{Transform: "Log"}},
		"signed":             {func(a, b float64) float64 { return a - b }, v1alpha1.TargetTransform{Transform: "None"}},
	} {
		if m := train(t, "target: 'y'", formula(400, c.y)); m.TargetTransform != c.want {
			t.Errorf("%s: chose %+v of %+v", name, m.TargetTransform, m.TransformsTried)
		}
	}
}

func TestASizeColumnExtrapolates(t *testing.T) {
	m := train(t, "target: 'y'", formula(400, func(_, b float64) float64 { return 3 * b }))
	near(t, "the value at ten times the largest size", predict(t, m.file, "a,b\n50,1000\n")[0][0], 3000, 0.01)
}

func TestIntervalsHoldOnUnseenFamiliesWithoutGroupBy(t *testing.T) {
	for seed := range uint64(3) {
		text, _ := fleet(200, seed)
		unseen, truth := fleet(400, 100+seed)
		m, covered, missed := train(t, fleetSpec, text), 0.0, 0.0
		for i, answer := range predict(t, m.file, unseen) {
			if answer[1] <= truth[i] && truth[i] <= answer[2] {
				covered++
			}
			missed += math.Abs(answer[0]/truth[i] - 1)
		}
		near(t, "the coverage", covered/float64(len(truth)), 0.9, 0.06)
		near(t, "status.mape", *m.MAPE, missed/float64(len(truth)), 0.2)
		if m.ValidatedBy != "family" {
			t.Errorf("validated by %q", m.ValidatedBy)
		}
	}
}

func TestRepeatsStayOnOneSide(t *testing.T) {
	noise := rand.New(rand.NewPCG(3, 4))
	header, rows, _ := strings.Cut(formula(100, func(_, _ float64) float64 { return 1 + noise.Float64() }), "\n")
	for _, spec := range []string{"target: 'y'", "target: 'y', validation: {groupBy: a}"} {
		if m := train(t, spec, header+"\n"+strings.Repeat(rows, 5)); *m.MAPE < 0.15 || m.HeldOutRows != 500 || *m.OutOfBagMAPE > 0.05 {
			t.Errorf("%s: noise has a MAPE of %v on %d rows, and of %v out of bag", spec, *m.MAPE, m.HeldOutRows, *m.OutOfBagMAPE)
		}
	}
}

func TestStatusAccountsForColumnsAndRows(t *testing.T) {
	text, _ := fleet(60, 1)
	m := train(t, "target: OPS, validation: {groupBy: family}", text+"x.1,x,slow,ARM64,2,2,4,\nx.2,x,,,,,,400\n")
	if want := []string{"chip", "clock", "cpu_architecture", "memory_gib", "vcpus"}; !slices.Equal(m.Features, want) || m.Target != "ops" {
		t.Errorf("features %v of %s; unused %v", m.Features, m.Target, m.UnusedColumns)
	}
	if want := []v1alpha1.DroppedRows{{Reason: "no value in ops", Rows: 1, First: "data.csv line 302"}}; !slices.Equal(m.DroppedRows, want) || m.file.Rows != 301 {
		t.Errorf("learnt from %d rows, and dropped %v", m.file.Rows, m.DroppedRows)
	}
	if m.SizeColumn != "vcpus" || m.Importances[0].Feature != "vcpus" || m.Importances[0].Importance < 0.5 {
		t.Errorf("size %q, importances %v", m.SizeColumn, m.Importances)
	}
}

func TestWithoutValidationThereAreIntervalsButNoScores(t *testing.T) {
	for _, transform := range []string{"None", "Log", "Auto"} {
		m := train(t, "target: 'y', validation: {fraction: 0}, forest: {transform: "+transform+"}", formula(200, math.Hypot))
		answer := predict(t, m.file, "a,b\n30,40\n")[0]
		if m.MAPE != nil || m.Importances != nil || m.OutOfBagMAPE == nil || answer[1] >= 50 || answer[2] <= 50 {
			t.Errorf("%s: answer %v, findings %+v", transform, answer, m.PerformanceFindings)
		}
	}
}

func TestEveryForestParameterShapesTheModel(t *testing.T) {
	text, seen := formula(100, math.Hypot), map[string]string{}
	for _, parameter := range []string{"", "trees: 7", "sampleFraction: 0.5", "maxDepth: 3", "minSamplesSplit: 9", "featuresPerSplit: 2", "splitPoints: 2", "minVariance: 0.01"} {
		m := train(t, "target: 'y', forest: {transform: None, "+parameter+"}", text)
		for _, key := range []string{string(m.data), m.FitInputs()} {
			if other, found := seen[key]; found {
				t.Errorf("%q gives the same model or hash as %q", parameter, other)
			}
			seen[key] = parameter
		}
	}
}

func TestMaxMiBBoundsTheModel(t *testing.T) {
	const spec = "target: 'y', validation: {fraction: 0}, forest: {transform: None, %s}"
	text := formula(4000, math.Hypot)
	whole, bounded := train(t, fmt.Sprintf(spec, ""), text), train(t, fmt.Sprintf(spec, "maxMiB: 1"), text)
	if len(bounded.data) > 1<<20+100_000 || len(whole.data) < 1<<20+200_000 { // the rows for like come on top
		t.Errorf("%d bytes with the bound, %d without", len(bounded.data), len(whole.data))
	}
}

func TestQuestionsAndPublishingNeverRefit(t *testing.T) {
	// A change to this hash would retrain every user's model on upgrade.
	const golden = "53362d6e663a932a"
	for _, spec := range []string{"", "better: Lower, publish: {constants: {a: 1}}, predict: [{name: a, features: {a: 1}}]"} {
		if got := kinds.FitHash(resourceOf(t, "data: {benchmark: {}}, "+spec), ""); got != golden {
			t.Errorf("%q hashes to %s", spec, got)
		}
	}
	if kinds.FitHash(resourceOf(t, "data: {benchmark: {cpus: [4]}}"), "") == golden {
		t.Error("another grid does not retrain")
	}
}

func TestTheModelIsTheSameAtAnyThreadCount(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	one := fleetModel(t).data
	runtime.GOMAXPROCS(5)
	if !bytes.Equal(one, fleetModel(t).data) {
		t.Error("the bytes differ")
	}
}

func TestAZeroTargetIsNamed(t *testing.T) {
	text := formula(50, math.Hypot) + "1,1,0\n"
	if m := train(t, "target: 'y'", text); len(m.Warnings) != 1 || !strings.Contains(m.Warnings[0], "data.csv line 52") || predict(t, m.file, "a,b\n1,1\n")[0][1] != 0 {
		t.Errorf("warnings %q, answer %v", m.Warnings, predict(t, m.file, "a,b\n1,1\n"))
	}
	_, err := fit(t, resourceOf(t, "target: 'y', forest: {transform: Log}"), kinds.Env{Inputs: inputs(text)})
	wantError(t, err, `spec.forest.transform: data.csv line 52 has 0 for "y"`)
}

func TestARespeltCategoryIsNamed(t *testing.T) {
	m := train(t, "target: b", "a,b\nXeon,1\nxeon.,2\nEpyc,3\n")
	if want := []string{`"a" has both "Xeon" and "xeon.", which count as different values`}; !slices.Equal(m.Warnings, want) {
		t.Errorf("warnings %q", m.Warnings)
	}
}

func TestBadInputIsNamed(t *testing.T) {
	for _, c := range []struct{ spec, text, want string }{
		{"target: z", "a,b\n1,2\n", `spec.target: data.csv has no column "z"`},
		{"target: b", "a,b\n1,x\n2,z\n", `column "b" must hold numbers`},
		{"target: b", "a,b\n1,2\n", "1 usable row"},
		{"target: b", "a,b\n1,2\n1,3\n", "no column can be a feature"},
		{"target: b, features: [b]", "a,b\n1,2\n2,3\n", "cannot be a feature: the target"},
		{"target: b, validation: {groupBy: c}", "a,b,c\n1,2,x\n2,3,x\n", `column "c" has one value`},
	} {
		_, err := fit(t, resourceOf(t, c.spec), kinds.Env{Inputs: inputs(c.text)})
		wantError(t, err, c.want)
	}
	for spec, want := range map[string]string{
		"":                                            "target is required",
		"target: a, publish: {}":                      "publish needs better",
		"target: a, forest: {minVariance: 1}":         "minVariance",
		"data: {benchmark: {image: a}}":               "set image and command together",
		"data: {benchmark: {memory: [64Mi]}}":         "at least 256Mi",
		"data: {benchmark: {memory: [1Gig]}}":         "should match",
		"data: {benchmark: {suite: [netwrk]}}":        "Unsupported value",
		"data: {benchmark: {}, configMap: {name: a}}": "exactly one of",
	} {
		_, err := admit(t, spec)
		wantError(t, err, want)
	}
}

// FuzzFit checks that any table gives an error, or a model with ordered, finite answers.
func FuzzFit(f *testing.F) {
	for _, text := range []string{
		"a,b\n1,2\n2,3\n", "a,b\nx,0\nz,0\n", "a,b\n1e-320,3e38\n3e38,1e-320\n,5\n", "a,c,b\n1,,-3e38\n2,2020-01-01,3e38\n3,2020-01-02,0\n",
		"a,b\n1e-300,1e-300\n1e-200,1e-200\n1e38,1e38\n5,5\n",
	} {
		f.Add(text)
	}
	resource := resourceOf(f, "target: b, forest: {trees: 5}")
	f.Fuzz(func(t *testing.T, text string) {
		m, err := fit(t, resource, kinds.Env{Inputs: inputs(text)})
		if err != nil {
			return
		}
		for _, answer := range predict(t, m.file, text) {
			if ordered := answer[1] <= answer[0] && answer[0] <= answer[2]; !ordered || math.IsInf(answer[2]-answer[1], 0) {
				t.Errorf("answer %v", answer)
			}
		}
	})
}
