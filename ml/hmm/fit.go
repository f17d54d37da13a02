package hmm

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Options shapes a Model. The zero value gives the defaults.
type Options struct {
	// Symbols is the most symbols in a trace's codebook. Zero means 11.
	Symbols int
	// States is the number of hidden states. Zero chooses it from the data, from 2 to 16.
	States int
	// Window is the number of latest bins kept of each trace. Zero means 100,000.
	Window int
	// Groups is the most groups that similar traces are fitted in. With as many
	// groups as traces, each trace is fitted alone. Zero means 8.
	Groups int
}

func (o Options) check() error {
	if o.Symbols < 1 || o.Symbols > MaxSymbols || o.States < 0 || o.States > MaxStates ||
		o.Window < 1 || o.Window > MaxWindow || o.Groups < 1 {
		return fmt.Errorf("hmm: options are %+v, want none negative and at most %d symbols, %d states and a window of %d",
			o, MaxSymbols, MaxStates, MaxWindow)
	}
	return nil
}

// searchBins is about how many bins of a group its model is chosen on, before
// polish trains that one model on all of them.
const searchBins = 16_000

var polish = Stop{Iterations: 10, Gain: 1e-4}

// Fit models the latest bins of each series.
func Fit(ctx context.Context, series []Series, options Options, rng *rand.Rand) (*Model, error) {
	options.Symbols, options.Window, options.Groups = cmp.Or(options.Symbols, 11), cmp.Or(options.Window, 100_000), cmp.Or(options.Groups, 8)
	if err := options.check(); err != nil {
		return nil, err
	}
	traces, err := newTraces(series)
	if err != nil {
		return nil, err
	}
	m := &Model{options, traces}
	if err := m.fit(ctx, rng); err != nil {
		return nil, err
	}
	return m, nil
}

// fit sets all that is learnt from the traces' bins.
func (m *Model) fit(ctx context.Context, rng *rand.Rand) error {
	seed := rng.Uint64()
	err := forEach(ctx, len(m.traces), func(i int) (err error) {
		t := m.traces[i]
		t.bins = t.bins.latest(m.options.Window)
		t.fitted, t.slid = t.bins.len(), 0
		if t.book, err = newCodebook(ctx, t.bins, m.options.Symbols, stream(seed, i)); err == nil {
			t.symbols, _ = t.book.encode(t.bins)
		}
		return err
	})
	if err != nil {
		return err
	}
	groups, err := m.group(ctx, rng)
	if err != nil {
		return err
	}
	seed = rng.Uint64()
	return forEach(ctx, len(groups), func(g int) error {
		for _, t := range groups[g] {
			t.group = g
		}
		return fitGroup(ctx, groups[g], m.options.States, stream(seed, g))
	})
}

// group clusters the traces by the square roots of their symbols' frequencies.
func (m *Model) group(ctx context.Context, rng *rand.Rand) ([][]*Trace, error) {
	if len(m.traces) <= m.options.Groups {
		return slices.Collect(slices.Chunk(m.traces, 1)), nil
	}
	profiles, weights := mat.NewDense(len(m.traces), m.options.Symbols, nil), make([]float64, len(m.traces))
	for i, t := range m.traces {
		profile := profiles.RawRowView(i)
		for _, symbol := range t.symbols {
			profile[symbol]++
		}
		for k, count := range profile {
			profile[k] = math.Sqrt(count / float64(len(t.symbols)))
		}
		weights[i] = t.weight
	}
	result, err := cluster(ctx, profiles, weights, m.options.Groups, rng)
	if err != nil {
		return nil, err
	}
	groups := make([][]*Trace, len(result.Sizes))
	for i, g := range result.Assignments {
		groups[g] = append(groups[g], m.traces[i])
	}
	return slices.DeleteFunc(groups, func(members []*Trace) bool { return len(members) == 0 }), nil
}

// fitGroup fits one model to the members' weighted counts, and then gives each
// member the model that its own counts under that one imply.
func fitGroup(ctx context.Context, members []*Trace, states int, rng *rand.Rand) error {
	symbols := 0
	for _, t := range members {
		symbols = max(symbols, len(t.book))
	}
	sample, seed := sampleOf(members, rng), rng.Uint64()
	shared, err := chooseModel(ctx, sample, symbols, states, seed)
	if err != nil {
		return err
	}
	if len(sample) < len(members) {
		if shared, _, err = shared.BaumWelch(ctx, sequencesOf(members), polish); err != nil {
			return err
		}
		shared = shared.byRisingLoad()
	}
	return forEach(ctx, len(members), func(i int) (err error) {
		t := members[i]
		t.hmm = shared
		if len(members) > 1 {
			if t.hmm, _, err = shared.BaumWelch(ctx, []Sequence{{Symbols: t.symbols}}, Stop{Iterations: 1}); err != nil {
				return err
			}
		}
		t.path = new(passes).drawPath(t.hmm, t.symbols, stream(seed, i))
		return nil
	})
}

// sampleOf draws members, the heavier ones first, until they hold searchBins.
func sampleOf(members []*Trace, rng *rand.Rand) []*Trace {
	left, odds := slices.Clone(members), make([]float64, len(members))
	for i, t := range members {
		odds[i] = t.weight
	}
	var sample []*Trace
	for bins := 0; bins < searchBins && len(left) > 0; {
		i := draw(odds, rng)
		sample, bins = append(sample, left[i]), bins+len(left[i].symbols)
		left, odds = slices.Delete(left, i, i+1), slices.Delete(odds, i, i+1)
	}
	return sample
}

// byRisingLoad renumbers the states of a model with a uniform start by their mean symbol.
func (h *HMM) byRisingLoad() *HMM {
	order, loads := make([]int, h.states), make([]float64, h.states)
	for i := range order {
		order[i] = i
		for k := range h.symbols {
			loads[i] += float64(k) * h.emit[k*h.width+i]
		}
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(loads[i], loads[j]) })
	sorted, c := h.clone(), newCounts(h)
	for i, from := range order {
		for j, to := range order {
			c.moves[i*h.width+j] = h.forward[from*h.width+to]
		}
		for row := 0; row < len(h.emit); row += h.width {
			c.emits[row+i] = h.emit[row+from]
		}
	}
	sorted.estimate(c, 0)
	return sorted
}
