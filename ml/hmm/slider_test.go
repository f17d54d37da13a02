package hmm

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func TestSliderForgetsTheOldRegime(t *testing.T) {
	const window = 20_000
	before, after := twoStates(0.98, 0.99), twoStates(0.85, 0.97)
	_, history := before.Sample(window, stream(1, 0))
	_, next := after.Sample(3*window, stream(1, 1))
	for name, mode := range map[string]Mode{"smoothed": Smoothed, "filtered": Filtered} {
		t.Run(name, func(t *testing.T) {
			s := must(NewSlider(before, history, window, mode))
			if err := s.Add(next); err != nil {
				t.Fatal(err)
			}
			if got := s.HMM(); !alike(got, after, 0.035) {
				t.Errorf("got %v and %v", got.forward, got.emit)
			}
			if held := floats.Sum(s.total.emits); math.Abs(held/window-1) > 0.01 {
				t.Errorf("the counts hold %v symbols, want %d", held, window)
			}
		})
	}
}

func TestSmoothingKeepsPersistenceWhereStatesOverlap(t *testing.T) {
	truth := twoStates(0.985, 0.8)
	_, symbols := truth.Sample(30_000, stream(1, 0))
	stay := func(mode Mode) float64 {
		s := must(NewSlider(truth, symbols[:3000], 3000, mode))
		if err := s.Add(symbols[3000:]); err != nil {
			t.Fatal(err)
		}
		return s.HMM().Transition().Trace() / 2
	}
	if smoothed, filtered := stay(Smoothed), stay(Filtered); math.Abs(smoothed-0.985) > 0.01 || filtered >= smoothed {
		t.Errorf("smoothed %v and filtered %v, where the truth is 0.985", smoothed, filtered)
	}
}

// The paper's update, with a window of one bin: ξ(i,j) ∝ α(i) a_ij b_j(O).
func TestFilteredStepByHand(t *testing.T) {
	h := twoStates(0.9, 0.8)
	s := must(NewSlider(h, []uint8{0}, 1, Filtered))
	if err := s.Add([]uint8{3}); err != nil {
		t.Fatal(err)
	}
	want := []float64{0.8 * 0.9 * 0.1, 0.8 * 0.1 * 0.4, 0.2 * 0.1 * 0.1, 0.2 * 0.9 * 0.4}
	floats.Scale(1/floats.Sum(want), want)
	if !floats.EqualApprox(s.total.moves, want, 1e-12) {
		t.Errorf("got %v, want %v", s.total.moves, want)
	}
}

func TestSliderIgnoresHowTheStreamIsCut(t *testing.T) {
	h := randomHMM(5, 4, stream(1, 0))
	_, symbols := h.Sample(700, stream(1, 1))
	whole, pieces := must(NewSlider(h, symbols[:100], 200, Smoothed)), must(NewSlider(h, symbols[:100], 200, Smoothed))
	err := whole.Add(symbols[100:])
	for at := 100; at < len(symbols) && err == nil; at += 3 {
		err = pieces.Add(symbols[at : at+3])
	}
	if err != nil || !alike(whole.HMM(), pieces.HMM(), 0) || alike(whole.HMM(), h, 1e-3) {
		t.Errorf("the models differ, or did not move (error: %v)", err)
	}
}
