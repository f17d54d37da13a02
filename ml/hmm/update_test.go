package hmm

import (
	"bytes"
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"
)

func reloaded(m *Model) *Model {
	var read Model
	if err := read.UnmarshalBinary(must(m.MarshalBinary())); err != nil {
		panic(err)
	}
	return &read
}

// eventSeries bins events, given by their rising times, ten ticks to a bin.
func eventSeries(times []int64) []Series {
	s := Series{First: times[0], Last: times[len(times)-1]}
	counts := make([]float64, s.Last/10-s.First/10+1)
	for _, at := range times {
		counts[at/10-s.First/10]++
	}
	for i := range counts {
		s.Positions = append(s.Positions, s.First/10+int64(i))
	}
	s.Counts = column(counts...)
	return []Series{s}
}

// However a log grows or rotates between runs, each event ends up counted once.
func TestUpdateCountsEachEventOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		times := []int64{1000}
		for _, step := range rapid.SliceOfN(rapid.Int64Range(1, 9), 1, 150).Draw(t, "steps") {
			times = append(times, times[len(times)-1]+step)
		}
		window := rapid.IntRange(1, 100).Draw(t, "window")
		mode := rapid.SampledFrom([]Mode{Smoothed, Filtered, Refit}).Draw(t, "mode")
		from, to := 0, rapid.IntRange(1, len(times)).Draw(t, "first run")
		m := must(Fit(t.Context(), eventSeries(times[:to]), Options{States: 2, Window: window}, stream(1, 0)))
		added := int(m.traces[0].Seen())
		for to < len(times) {
			if rapid.Bool().Draw(t, "rotated") {
				from = to
			}
			to = rapid.IntRange(to+1, len(times)).Draw(t, "next run")
			// A rotated log that goes on growing within the bin it began in is
			// the one case that cannot be told from a repeat.
			for to < len(times) && times[to-1]/10 == times[from]/10 {
				to++
			}
			next, change, err := reloaded(m).Update(t.Context(), eventSeries(times[from:to]), mode, stream(1, to))
			if err != nil || change.Refit == Revised {
				t.Fatalf("%+v, %v", change, err)
			}
			m, added = next, added+change.Added
		}
		all := must(newBins(eventSeries(times)[0].Counts, nil))
		if got := m.traces[0]; added != all.len() || got.Seen() != int64(added) || !mat.Equal(got.Window(), all.latest(window).matrix()) {
			t.Fatalf("added %d and saw %d of %d bins; the window is %v, want %v", added, got.Seen(), all.len(), got.bins.counts, all.latest(window).counts)
		}
	})
}

func TestUpdateSaysWhatItDid(t *testing.T) {
	counts, _ := regimes(3000, 1, 3, 40)
	rows := func(from, to int) Series {
		s := Series{Counts: counts.Slice(from, to, 0, 2)}
		for position := from; position < to; position++ {
			s.Positions = append(s.Positions, int64(position))
		}
		return s
	}
	other, _ := regimes(1200, 2, 3, 40)
	surge := rows(1000, 1200)
	surge.Counts, _ = regimes(200, 2, 300, 4000)
	heavier, named := rows(0, 1000), rows(0, 500)
	heavier.Weight, named.Name = 2, "new"
	first := must(Fit(t.Context(), []Series{rows(0, 1000)}, Options{Window: 2000}, stream(1, 0)))
	before := must(first.MarshalBinary())
	for name, c := range map[string]struct {
		series []Series
		mode   Mode
		want   Change
		window int
	}{
		"nothing new":           {[]Series{rows(0, 1000)}, Refit, Change{}, 1000},
		"the file grew":         {[]Series{rows(0, 1200)}, Smoothed, Change{Added: 200}, 1200},
		"a moving range":        {[]Series{rows(700, 1200)}, Smoothed, Change{Added: 200}, 1200},
		"a gap is not idleness": {[]Series{rows(2000, 2100)}, Smoothed, Change{Added: 100}, 1100},
		"a quarter window":      {[]Series{rows(0, 1500)}, Smoothed, Change{500, Due}, 1500},
		"filtered never is due": {[]Series{rows(0, 3000)}, Filtered, Change{Added: 2000}, 2000},
		"refit":                 {[]Series{rows(0, 1001)}, Refit, Change{1, Asked}, 1001},
		"a surge":               {[]Series{surge}, Filtered, Change{200, Drifted}, 1200},
		"another capture":       {[]Series{{Counts: other}}, Smoothed, Change{200, Revised}, 1200},
		"a shorter file":        {[]Series{rows(0, 400)}, Smoothed, Change{0, Revised}, 400},
		"a new weight":          {[]Series{heavier}, Smoothed, Change{0, Regrouped}, 1000},
		"a new trace":           {[]Series{rows(0, 1000), named}, Smoothed, Change{500, Regrouped}, 1000},
	} {
		t.Run(name, func(t *testing.T) {
			next, change, err := first.Update(t.Context(), c.series, c.mode, stream(2, 0))
			if err != nil {
				t.Fatal(err)
			}
			trace := reloaded(next).Traces()[0]
			if change != c.want || trace.bins.len() != c.window {
				t.Errorf("got %+v and a window of %d, want %+v and %d", change, trace.bins.len(), c.want, c.window)
			}
			if same := trace.hmm.states == first.traces[0].hmm.states && alike(trace.hmm, first.traces[0].hmm, 0); same != (c.want == Change{}) {
				t.Errorf("the parameters stayed the same: %v", same)
			}
			if states, _ := trace.hmm.Dims(); c.want.Refit == "" && math.Abs(trace.hmm.Transition().Trace()/float64(states)-0.96) > 0.02 {
				t.Errorf("after sliding, the transitions are %v", trace.hmm.forward)
			}
			if !bytes.Equal(before, must(first.MarshalBinary())) {
				t.Error("the first model changed")
			}
		})
	}
}
