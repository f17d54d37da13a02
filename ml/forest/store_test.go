package forest

import (
	"bytes"
	"encoding/hex"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func drawOptions(t *rapid.T) Options {
	return Options{
		Trees:        rapid.IntRange(1, 4).Draw(t, "trees"),
		MaxDepth:     rapid.IntRange(0, 4).Draw(t, "maxDepth"),
		SplitPoints:  rapid.IntRange(0, 20).Draw(t, "splitPoints"),
		ReserveTrees: rapid.IntRange(0, 1).Draw(t, "reserveTrees"),
		MaxBytes:     rapid.SampledFrom([]int{0, 1 << 20}).Draw(t, "maxBytes"),
	}
}

func TestAnyRegressorSurvivesStorage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := awkward(t)
		r, _, err := FitRegressor(t.Context(), x, y, drawOptions(t), seeded(1))
		if err != nil {
			t.Fatal(err)
		}
		var loaded Regressor
		if err := loaded.UnmarshalBinary(must(r.MarshalBinary())); err != nil {
			t.Fatal(err)
		}
		low, high := slices.Min(y), slices.Max(y)
		slack := 1e-4 * (high - low)
		again := must(loaded.Predict(t.Context(), x))
		for i, e := range must(r.Predict(t.Context(), x)) {
			if e != again[i] || !(e.Value >= low-slack && e.Value <= high+slack) || e.Unknown > 0 {
				t.Fatalf("row %d: %+v, after storage %+v; targets span [%v, %v]", i, e, again[i], low, high)
			}
		}
	})
}

func TestAnyClassifierSurvivesStorage(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := awkward(t)
		classes, labels, rng := rapid.IntRange(2, 9).Draw(t, "classes"), make([]int, len(y)), seeded(1)
		for i := range labels {
			labels[i] = rng.IntN(classes)
		}
		c, _, err := FitClassifier(t.Context(), x, labels, classes, drawOptions(t), rng)
		if err != nil {
			t.Fatal(err)
		}
		var loaded Classifier
		if err := loaded.UnmarshalBinary(must(c.MarshalBinary())); err != nil {
			t.Fatal(err)
		}
		verdicts := must(loaded.Predict(t.Context(), x))
		if !reflect.DeepEqual(verdicts, must(c.Predict(t.Context(), x))) || !addUp(verdicts) {
			t.Fatalf("after storage: %+v", verdicts)
		}
	})
}

func addUp(verdicts []Verdict) bool {
	return !slices.ContainsFunc(verdicts, func(v Verdict) bool {
		sum := 0.0
		for _, p := range v.Probabilities {
			sum += p
		}
		return !(math.Abs(sum-1) < 1e-9)
	})
}

func TestMaxBytesIsKeptAndUsed(t *testing.T) {
	const budget = 40_000
	x, y := smooth(5000, 1)
	whole, wholeOut := fitRegressor(t, x, y, Options{Trees: 30, FeaturesPerSplit: 2})
	bounded, boundedOut := fitRegressor(t, x, y, Options{Trees: 30, FeaturesPerSplit: 2, MaxBytes: budget})
	c, classOut, err := FitClassifier(t.Context(), x, bands(y), 3, Options{Trees: 50, MaxBytes: budget}, seeded(1))
	if err != nil {
		t.Fatal(err)
	}
	for name, stored := range map[string][]byte{"regressor": must(bounded.MarshalBinary()), "classifier": must(c.MarshalBinary())} {
		if len(stored) > budget || len(stored) < 0.95*budget {
			t.Errorf("the %s takes %d bytes of %d", name, len(stored), budget)
		}
	}
	if size := len(must(whole.MarshalBinary())); size < 10*budget || boundedOut.Error > 1.03*wholeOut.Error || classOut.Error > 0.11 {
		t.Errorf("error is %v in %d bytes and %v in %d; the classifier's is %v", wholeOut.Error, size, boundedOut.Error, budget, classOut.Error)
	}
}

// These two are the first release's layout, which must stay readable. Both
// were fitted to fixtureRows.
const (
	storedRegressor = "0100000000000000002440000000000000a03f020000000200000000000000000000f03f000000000000d03f41f245df80be" +
		"017d41f205017d03fa82e40b000000000000e07f000000000000a07f03040a081410280581140410282050002908080c0000" +
		"000cd36f51fa15d3af987ed36f48bf21fd8ae9570ce9370cd97db3fd62f765fb65f765fb65f765f70decbe81dd97ed97dd97" +
		"ed37b0fb86000000000001000080425f000000a7040d0000f70300e40700a8cf29410700c0fd0000f9c9e40b00000000a80f"
	storedClassifier = "010300020000000200000000000000000000f03f000000000000d03f41f245df80be017d41f205017d03fa82e40b00000000" +
		"0000e07f000000000000a07f03040a0814102805811404102820500029080c0c0000000cd36f51fa15d3af987ed36f48bf21" +
		"fd8ae9570ce937f49999b937fa4ebfd037fda26ffa455ff4f59999b9177d7d6666ee45dff48bbee9d76766e65ef4f59999b9" +
		"b7cfccccbdd17780bee8eb3333732ffafaccccdc8bbe017d83cfccccbde8eb3333732ffa06f40d010000000002000000b9f4" +
		"75d173714ad00042ba031da0538290dcb87100"
)

var fixtureRows = []Column{{Values: []float64{1, 2, 3, math.NaN()}}, {Values: []float64{0, 1, 1, 2}, Categories: 3}}

func TestReleasedLayoutStillLoads(t *testing.T) {
	var r Regressor
	var c Classifier
	regressor, classifier := must(hex.DecodeString(storedRegressor)), must(hex.DecodeString(storedClassifier))
	if r.UnmarshalBinary(classifier) == nil || c.UnmarshalBinary(regressor) == nil {
		t.Error("a model loaded as the other kind")
	}
	if err := r.UnmarshalBinary(regressor); err != nil {
		t.Fatal(err)
	}
	if err := c.UnmarshalBinary(classifier); err != nil {
		t.Fatal(err)
	}
	if e := rootMeanSquare(must(r.Predict(t.Context(), fixtureRows)), []float64{10, 20, 30, 40}); e != 0 || r.Features() != 2 {
		t.Errorf("the regressor is off by %v", e)
	}
	if e := errorRate(must(c.Predict(t.Context(), fixtureRows)), []int{0, 1, 2, 1}); e != 0 {
		t.Errorf("the classifier's error is %v", e)
	}
	if !bytes.Equal(must(r.MarshalBinary()), regressor) || !bytes.Equal(must(c.MarshalBinary()), classifier) {
		t.Error("the layout has changed")
	}
}

// checkDamage loads any bytes, and requires sane answers from what it accepts.
func checkDamage(t *testing.T, data []byte) (accepted bool) {
	t.Helper()
	table := func(features int) []Column {
		return slices.Repeat([]Column{{Values: []float64{0, 1, 2, 3, -1e300, math.NaN()}}}, features)
	}
	var r Regressor
	if r.UnmarshalBinary(data) == nil {
		for _, e := range must(r.Predict(t.Context(), table(r.Features()))) {
			if sum := e.Value + e.Spread; math.IsNaN(sum) || math.IsInf(sum, 0) {
				t.Fatalf("%x predicts %+v", data, e)
			}
		}
		return true
	}
	var c Classifier
	if c.UnmarshalBinary(data) != nil {
		return false
	}
	if verdicts := must(c.Predict(t.Context(), table(c.Features()))); !addUp(verdicts) {
		t.Fatalf("%x predicts %+v", data, verdicts)
	}
	return true
}

func TestDamageIsRefusedOrHarmless(t *testing.T) {
	for _, text := range []string{storedRegressor, storedClassifier} {
		stored := must(hex.DecodeString(text))
		for length := range stored {
			if checkDamage(t, stored[:length]) {
				t.Errorf("accepted %d of %d bytes", length, len(stored))
			}
		}
		if checkDamage(t, append(slices.Clone(stored), 0)) {
			t.Error("accepted a byte too many")
		}
		for bit := range 8 * len(stored) {
			flipped := slices.Clone(stored)
			flipped[bit/8] ^= 1 << (bit % 8)
			checkDamage(t, flipped)
		}
	}
}

func FuzzUnmarshalBinary(f *testing.F) {
	f.Add(must(hex.DecodeString(storedRegressor)))
	f.Add(must(hex.DecodeString(storedClassifier)))
	f.Fuzz(func(t *testing.T, data []byte) { checkDamage(t, data) })
}
