// Package hmm models a workload, counted in bins of time, with a hidden Markov
// model, after Chis and Harrison's OnlineHMM (2015).
//
// [Fit] turns the counts of one or many traces into a [Model], which
// [Model.Update] carries forward as bins arrive. Each of its traces generates
// synthetic load, labels bins with their states, and feeds package queue.
//
// Beneath that, [HMM] is a plain model over discrete symbols with the
// forward-backward, Baum-Welch and Viterbi algorithms, and [Slider] keeps one
// fitted to a moving window.
package hmm

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
)

// Model is a set of fitted traces. It is immutable, but for UnmarshalBinary,
// and safe for concurrent use.
type Model struct {
	options Options
	traces  []*Trace
}

// Options returns the options of the fit, with defaults filled in.
func (m *Model) Options() Options { return m.options }

// Traces returns the traces in the order of the series they came from.
func (m *Model) Traces() []*Trace { return slices.Clone(m.traces) }

// Trace is the model of one series, with the window of bins it describes.
type Trace struct {
	name   string
	weight float64
	group  int
	bins   bins
	// seen counts all bins ever taken in; lastTime is the latest Series.Last.
	seen, lastTime int64
	// fitted bins were in the window at the last full fit, and slid have come since.
	fitted, slid int

	book    codebook
	symbols []uint8
	hmm     *HMM
	// path is one draw of the window's states. Its transitions, and the bins it
	// gives each state, are what load is generated from.
	path []uint8
}

// Name returns the name of the series.
func (t *Trace) Name() string { return t.name }

// Group returns the number of the group that the trace was last fitted in.
func (t *Trace) Group() int { return t.group }

// HMM returns the trace's own model. A full fit numbers its states by rising load.
func (t *Trace) HMM() *HMM { return t.hmm }

// Seen returns the number of bins taken in over all runs, each counted once.
func (t *Trace) Seen() int64 { return t.seen }

// Dims returns the number of bins in the window, and of counts in each.
func (t *Trace) Dims() (bins, columns int) { return t.bins.len(), t.bins.columns }

// Window returns the counts of the latest bins, one row a bin.
func (t *Trace) Window() *mat.Dense { return mat.DenseCopyOf(t.bins.matrix()) }

// Decode returns the likeliest states behind counts, one for each row.
func (t *Trace) Decode(counts mat.Matrix) ([]uint8, error) {
	b, err := newBins(counts, nil)
	if err != nil {
		return nil, fmt.Errorf("hmm: %w", err)
	}
	if b.columns != t.bins.columns {
		return nil, fmt.Errorf("hmm: the bins have %d columns, but trace %q has %d", b.columns, t.name, t.bins.columns)
	}
	symbols, _ := t.book.encode(b)
	return t.hmm.Viterbi(symbols)
}
