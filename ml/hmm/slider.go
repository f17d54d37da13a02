package hmm

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
)

// Mode is a way to take in new bins.
type Mode int

const (
	// Smoothed counts bins eight at a time, once the next eight have been seen.
	Smoothed Mode = iota
	// Filtered counts each bin as it arrives, taking β = 1 as Chis and Harrison
	// do. It underestimates how long states last where they overlap.
	Filtered
	// Refit fits the whole window anew. A Slider does not offer it.
	Refit
)

const (
	// slidingPrior is added to each count, so that a window can learn a
	// transition or symbol that it has not held so far.
	slidingPrior = 0.02
	// ringBuckets is the number of parts in which a window's counts expire.
	ringBuckets = 128
)

// Slider keeps a model fitted to the latest symbols of a stream. Neither the
// time a symbol takes nor the memory depends on the window: expected counts are
// summed in buckets of 1/128 of it, and the oldest bucket is subtracted whole.
type Slider struct {
	model *HMM
	// A step counts batch symbols, and looks at as many more as pending can hold.
	batch   int
	pending []uint8
	// alpha's first row is the state distribution at the last symbol counted.
	alpha, w    []float64
	step, total counts
	// ring[newest] is being filled. It holds filled of its bucketSize symbols.
	ring                       []counts
	newest, filled, bucketSize int
}

// NewSlider starts from a model and the symbols it was fitted to, whose
// expected counts fill the window of the given length.
func NewSlider(h *HMM, history []uint8, window int, mode Mode) (*Slider, error) {
	if err := h.check(history); err != nil {
		return nil, err
	}
	if window < 1 || window > MaxWindow || mode != Smoothed && mode != Filtered {
		return nil, fmt.Errorf("hmm: cannot slide a window of %d in mode %d, want 1 to %d and Smoothed or Filtered", window, mode, MaxWindow)
	}
	batch, span := blockSteps/2, blockSteps
	if mode == Filtered {
		batch, span = 1, 1
	}
	s := &Slider{
		model: h.clone(), batch: batch, pending: make([]uint8, 0, span),
		alpha: make([]float64, (span+1)*h.width), w: make([]float64, span*h.width),
		step: newCounts(h), total: newCounts(h),
		bucketSize: batch * max(1, window/(batch*ringBuckets)),
	}
	s.ring = make([]counts, (window+s.bucketSize-1)/s.bucketSize)
	floats.MulTo(s.alpha[:h.width], h.start, h.emitting(history[0]))
	for _, symbol := range history[1:] {
		s.push(symbol)
	}
	return s, nil
}

// Add takes in the next symbols of the stream.
func (s *Slider) Add(symbols []uint8) error {
	if len(symbols) == 0 {
		return nil
	}
	if err := s.model.check(symbols); err != nil {
		return err
	}
	for _, symbol := range symbols {
		if s.push(symbol) {
			s.model.estimate(s.total, slidingPrior)
		}
	}
	return nil
}

// HMM returns the model as it now stands.
func (s *Slider) HMM() *HMM { return s.model.clone() }

// push queues a symbol, and reports whether the counts changed.
func (s *Slider) push(symbol uint8) bool {
	if s.pending = append(s.pending, symbol); len(s.pending) < cap(s.pending) {
		return false
	}
	h, w, last := s.model, s.model.width, len(s.pending)-1
	floats.Scale(1/floats.Sum(s.alpha[:w]), s.alpha[:w])
	propagate(s.alpha, h.forward, h.emit, s.pending, w, 1)
	floats.ScaleTo(s.w[last*w:], 1/floats.Sum(s.alpha[(last+1)*w:]), h.emitting(symbol))
	if last > 0 {
		propagate(s.w, h.backward, h.emit, s.pending[:last], w, -1)
	}
	clear(s.step.all)
	addOuter(s.step.moves, s.alpha, s.w, s.batch, w)
	addBySymbol(s.step.emits, s.alpha[w:], s.w, s.pending[:s.batch], w)
	s.step.complete(h)
	s.record()
	copy(s.alpha[:w], s.alpha[s.batch*w:])
	s.pending = append(s.pending[:0], s.pending[s.batch:]...)
	return true
}

// record adds the step's counts to the window, in place of the oldest.
func (s *Slider) record() {
	if s.filled == s.bucketSize {
		s.newest, s.filled = (s.newest+1)%len(s.ring), 0
		floats.Sub(s.total.all[:len(s.ring[s.newest].all)], s.ring[s.newest].all)
		clear(s.ring[s.newest].all)
	}
	if s.ring[s.newest].all == nil {
		s.ring[s.newest] = newCounts(s.model)
	}
	floats.Add(s.ring[s.newest].all, s.step.all)
	floats.Add(s.total.all, s.step.all)
	s.filled += s.batch
}
