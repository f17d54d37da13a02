package forest

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestKeysOrderAsNumbers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a := rapid.Float32Range(-1, 1).Draw(t, "a")
		b := rapid.Float32Range(a, 1).Draw(t, "b")
		low, high := keyOf(a), keyOf(b)
		if low <= missingKey || low > high || keyOf(low.number()) != low {
			t.Fatalf("keys %d and %d", low, high)
		}
		if threshold := between(low, high); low < high && (threshold < low || threshold >= high) {
			t.Fatalf("threshold %d is outside [%d, %d)", threshold, low, high)
		}
	})
}

// The kernels in use must equal their portable versions bit for bit, and the
// best cut's score must follow what it takes off the sum of squares.
func TestKernelsAgreeWithTheirDefinitions(t *testing.T) {
	const width = 7
	rapid.Check(t, func(t *rapid.T) {
		rng := seeded(rapid.Uint64().Draw(t, "seed"))
		rows, classes := rapid.IntRange(2, 100).Draw(t, "rows"), rapid.IntRange(1, 4).Draw(t, "classes")
		levels := rapid.SampledFrom([]int32{1, 2, 5, math.MaxInt32}).Draw(t, "levels")
		keys, samples := make([]key, rows*width+maskViews), make([]sample, rows)
		for i := range keys {
			keys[i] = key(rng.Int32N(levels))
		}
		for i := range samples {
			samples[i] = sample{uint32(i * width), float32(1 + rng.IntN(3)), 1, uint32(i * classes / rows)}
		}
		tried := trial{stride: lanes * rng.IntN(2), shift: [lanes]key{key(rng.IntN(2))}, views: []uint32{3, 1, 4, 6, 5, 2}}
		for i := range tried.at {
			tried.at[i] = samples[rng.IntN(rows)].at
		}
		if classes == 1 {
			for i := range samples {
				samples[i].value = rng.Float32()
			}
			tried.centre = samples[0].value
		}

		if got, want := differences(keys, samples), differencesGo(keys, samples); got != want {
			t.Fatalf("differences %b, want %b", got, want)
		}
		c, want := bestCut(keys, samples, &tried), bestCutGo(keys, samples, &tried)
		if c != want {
			t.Fatalf("cut %+v, want %+v", c, want)
		}
		if c.view == 0 {
			return
		}
		parted, wantParted := make([]sample, rows), make([]sample, rows)
		left, low, high := partition(keys, samples, parted, c)
		wantLeft, wantLow, wantHigh := partitionGo(keys, samples, wantParted, c)
		if left != wantLeft || low != wantLow || high != wantHigh || !slices.Equal(parted, wantParted) || low > c.key || high <= c.key {
			t.Fatalf("partition %d, %d, %d, want %d, %d, %d", left, low, high, wantLeft, wantLow, wantHigh)
		}
		var explained float64
		for _, s := range samples {
			explained += float64(s.weight * (s.value - tried.centre) * (s.value - tried.centre))
		}
		explained -= sumOfSquares(parted[:left]) + sumOfSquares(parted[left:])
		if math.Abs(float64(c.score)-explained) > 1e-3 {
			t.Fatalf("score %v, but the cut explains %v", c.score, explained)
		}
	})
}

func TestDescentsAgree(t *testing.T) {
	x, y := smooth(501, 1)
	r, _ := fitRegressor(t, x, y, Options{Trees: 1})
	e := &r.ensemble
	keys := make([]key, len(y)*e.width())
	e.encode(keys, x, 0)
	p := e.newPoll(keys, e.newVotes(len(y)), 0, len(y))
	for i := range p.voters {
		p.voters[i].row = uint32(i)
	}
	p.ask(&e.groves[0].trees[0])
	got := slices.Clone(p.words)
	clear(p.words)
	for cursors := p.voters; len(cursors) > 0; {
		cursors = cursors[:descendGo(&p.walk, cursors)]
	}
	if !slices.Equal(got, p.words) {
		t.Error("the descents reach different leaves")
	}
}
