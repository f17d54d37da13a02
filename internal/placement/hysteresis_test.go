package placement

import (
	"math/rand/v2"
	"testing"
)

func TestJitterOnABoundaryDoesNotFlap(t *testing.T) {
	var h Hysteresis
	rng := rand.New(rand.NewPCG(1, 1))
	for pass := range 2880 { // a day of passes
		if level := h.Level("2", []string{"2", "3"}[rng.IntN(2)], false); level != "2" {
			t.Fatalf("level %s at pass %d", level, pass)
		}
	}
}

func TestALastingChangeGetsThrough(t *testing.T) {
	for decisive, want := range map[bool]int{true: DecisivePasses, false: DoubtfulPasses} {
		var h Hysteresis
		passes := 1
		for h.Level("2", "3", decisive) == "2" {
			passes++
		}
		if passes != want {
			t.Errorf("decisive %v: %d passes, want %d", decisive, passes, want)
		}
	}
}
