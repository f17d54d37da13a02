package hmm

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// staleLoss is the share of a window's scatter that its codebook may miss.
const staleLoss = 0.25

// Cause is why an update fitted anew where it might have slid.
type Cause string

// The causes of a full fit.
const (
	// Asked means that the mode was Refit.
	Asked Cause = "the update mode asks for it"
	// Regrouped means that a trace is new or its weight or columns changed.
	Regrouped Cause = "the traces or their weights changed"
	// Revised means that bins already counted now read differently.
	Revised Cause = "bins already counted have changed"
	// Drifted means that the codebook no longer describes a window.
	Drifted Cause = "the load has left the range of the symbols"
	// Due means that, in Smoothed mode, a trace has slid by a quarter of the
	// window, or by as many bins as it was fitted on.
	Due Cause = "enough bins have arrived since the last full fit"
)

// Change says what an update did.
type Change struct {
	// Added is the number of new bins, over all traces.
	Added int
	// Refit is why the windows were fitted anew, or empty if the model slid.
	Refit Cause
}

// Update returns the model carried forward to series, which it matches to its
// traces by name. Traces that series lacks are dropped.
//
// A series may repeat bins that the model has, and only those at later
// positions count as new. The model's last bin may have been incomplete, so it
// is brought up to date. If earlier bins differ too, or the series ends before
// the model does, the series is taken to be the truth from its first bin on.
// Where nothing is new, nothing changes.
func (m *Model) Update(ctx context.Context, series []Series, mode Mode, rng *rand.Rand) (*Model, Change, error) {
	if mode < Smoothed || mode > Refit {
		return nil, Change{}, fmt.Errorf("hmm: unknown mode %d", mode)
	}
	traces, err := newTraces(series)
	if err != nil {
		return nil, Change{}, err
	}
	known := map[string]*Trace{}
	for _, t := range m.traces {
		known[t.name] = t
	}
	var change Change
	fresh := make([]int, len(traces))
	for i, arrived := range traces {
		old := known[arrived.name]
		if old == nil || old.bins.columns != arrived.bins.columns {
			change.Added, change.Refit = change.Added+arrived.bins.len(), Regrouped
			continue
		}
		var cause Cause
		traces[i], fresh[i], cause = old.extended(arrived, series[i].First, m.options.Window, mode)
		change.Added += int(max(0, traces[i].seen-old.seen))
		if change.Refit == "" {
			change.Refit = cause
		}
	}
	next := &Model{m.options, traces}
	if change.Refit != "" {
		err = next.fit(ctx, rng)
	} else {
		seed := rng.Uint64()
		err = forEach(ctx, len(traces), func(i int) error { return traces[i].slide(fresh[i], m.options.Window, mode, stream(seed, i)) })
	}
	if err != nil {
		return nil, Change{}, err
	}
	return next, change, nil
}

// extended returns a copy of t that also holds the bins of arrived, whose first
// observation was at firstTime. The last fresh bins are yet to be slid over,
// unless there is cause to fit anew.
func (t *Trace) extended(arrived *Trace, firstTime int64, window int, mode Mode) (next *Trace, fresh int, cause Cause) {
	next = new(*t)
	next.weight = arrived.weight
	old, last := t.bins, t.bins.len()-1
	if !old.continuedBy(arrived.bins) {
		kept, _ := slices.BinarySearch(old.positions, arrived.bins.positions[0])
		next.bins, next.seen, next.lastTime = old.slice(0, kept).followedBy(arrived.bins), arrived.seen, arrived.lastTime
		if kept > 0 {
			next.seen += t.seen - int64(old.len()-kept)
		}
		return next, 0, Revised
	}
	from, reopened := slices.BinarySearch(arrived.bins.positions, old.positions[last])
	if reopened {
		from++
	}
	fresh = arrived.bins.len() - from
	next.bins, next.lastTime = old.followedBy(arrived.bins.slice(from, from+fresh)), max(t.lastTime, arrived.lastTime)
	next.seen, next.slid = t.seen+int64(fresh), t.slid+fresh
	if reopened {
		row := next.bins.row(last)
		for j, count := range arrived.bins.row(from - 1) {
			switch {
			case from > 1:
				row[j] = count
			case firstTime > t.lastTime:
				row[j] = min(row[j]+count, MaxCount)
			default:
				row[j] = max(row[j], count)
			}
		}
		if !floats.Equal(row, old.row(last)) {
			fresh++
		}
	}
	switch {
	case next.weight != t.weight:
		cause = Regrouped
	case fresh == 0:
	case mode == Refit:
		cause = Asked
	case mode == Smoothed && next.slid >= min(window/4, t.fitted), fresh == next.bins.len():
		cause = Due
	default:
		_, before := t.book.encode(old)
		if _, loss := t.book.encode(next.bins.latest(window)); loss > max(staleLoss, before) {
			cause = Drifted
		}
	}
	return next, fresh, cause
}

// continuedBy reports whether next reaches the end of b, and has the same bins
// where they overlap. The first bin of next and the last of b may be
// incomplete, and are not compared.
func (b bins) continuedBy(next bins) bool {
	from, to := max(b.positions[0]-1, next.positions[0]), b.positions[b.len()-1]
	p, q := b.between(from, to), next.between(from, to)
	return next.positions[next.len()-1] >= to && slices.Equal(p.positions, q.positions) && slices.Equal(p.counts, q.counts)
}

// between returns the bins strictly between two positions.
func (b bins) between(from, to int64) bins {
	first, _ := slices.BinarySearch(b.positions, from+1)
	end, _ := slices.BinarySearch(b.positions, to)
	return b.slice(first, max(first, end))
}

// slide moves the window over the last fresh bins.
func (t *Trace) slide(fresh, window int, mode Mode, rng *rand.Rand) error {
	if fresh == 0 {
		return nil
	}
	symbols, _ := t.book.encode(t.bins)
	slider, err := NewSlider(t.hmm, symbols[:len(symbols)-fresh], window, mode)
	if err == nil {
		err = slider.Add(symbols[len(symbols)-fresh:])
	}
	if err != nil {
		return err
	}
	t.bins, t.hmm = t.bins.latest(window), slider.HMM()
	t.symbols = symbols[len(symbols)-t.bins.len():]
	t.path = new(passes).drawPath(t.hmm, t.symbols, rng)
	return nil
}
