package hmm

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// Limits on the size of a model.
const (
	MaxStates  = 32
	MaxSymbols = 64
)

// leastProbability stands in for smaller probabilities. No sequence is then
// impossible, and a run of blockSteps steps cannot underflow.
const leastProbability = 1e-15

// HMM is a hidden Markov model over the symbols 0, 1, 2 and so on. It is
// immutable and safe for concurrent use.
type HMM struct {
	states, symbols int
	// width is the length of every row below: states, padded with zeros to suit the kernels.
	width int
	start []float64
	// forward holds a_ij in row i, and backward holds it in row j.
	forward, backward []float64
	// emit holds b_j(k) in row k.
	emit []float64
}

// New returns the model in which the first state is i with probability
// start[i], state j follows state i with probability transition(i, j), and
// state i emits symbol k with probability emission(i, k). Rows are scaled to
// sum to 1, and probabilities below 1e-15 are raised to that.
func New(start []float64, transition, emission mat.Matrix) (*HMM, error) {
	states, symbols := emission.Dims()
	if states < 1 || states > MaxStates || symbols < 1 || symbols > MaxSymbols {
		return nil, fmt.Errorf("hmm: %d states and %d symbols, want 1 to %d and 1 to %d", states, symbols, MaxStates, MaxSymbols)
	}
	if rows, cols := transition.Dims(); rows != states || cols != states || len(start) != states {
		return nil, fmt.Errorf("hmm: %d states emit, but the start has %d and the transitions are %d by %d", states, len(start), rows, cols)
	}
	if !proportions(start) {
		return nil, errors.New("hmm: the start is not a distribution")
	}
	h := uniformStart(states, symbols)
	for i, p := range start {
		h.start[i] = max(p/floats.Sum(start), leastProbability)
	}
	c := newCounts(h)
	for i := range states {
		moves, emits := mat.Row(nil, i, transition), mat.Row(nil, i, emission)
		if !proportions(moves) || !proportions(emits) {
			return nil, fmt.Errorf("hmm: the transitions or emissions of state %d are not a distribution", i)
		}
		copy(c.moves[i*h.width:], moves)
		for k, p := range emits {
			c.emits[k*h.width+i] = p
		}
	}
	h.estimate(c, 0)
	return h, nil
}

func proportions(weights []float64) bool {
	sum := floats.Sum(weights)
	return sum > 1e-300 && sum < math.Inf(1) && floats.Min(weights) >= 0
}

// uniformStart returns a model whose transitions and emissions are yet to be estimated.
func uniformStart(states, symbols int) *HMM {
	width := 2
	if states > 2 {
		width = (states + 3) &^ 3
	}
	h := &HMM{
		states: states, symbols: symbols, width: width,
		start:   make([]float64, width),
		forward: make([]float64, width*width), backward: make([]float64, width*width),
		emit: make([]float64, symbols*width),
	}
	floats.AddConst(1/float64(states), h.start[:states])
	return h
}

func (h *HMM) clone() *HMM {
	c := *h
	c.forward, c.backward, c.emit = slices.Clone(h.forward), slices.Clone(h.backward), slices.Clone(h.emit)
	return &c
}

// estimate is the M-step: it adds prior to each count and normalises.
func (h *HMM) estimate(c counts, prior float64) {
	w := h.width
	for i := range h.states {
		moves := c.moves[i*w:][:h.states]
		scale := 1 / (floats.Sum(moves) + prior*float64(h.states))
		for j, count := range moves {
			p := floored((count + prior) * scale)
			h.forward[i*w+j], h.backward[j*w+i] = p, p
		}
		total := prior * float64(h.symbols)
		for at := i; at < len(c.emits); at += w {
			total += c.emits[at]
		}
		scale = 1 / total
		for at := i; at < len(c.emits); at += w {
			h.emit[at] = floored((c.emits[at] + prior) * scale)
		}
	}
}

func floored(p float64) float64 {
	if p < leastProbability {
		return leastProbability
	}
	return p
}

// Dims returns the number of states and of symbols.
func (h *HMM) Dims() (states, symbols int) { return h.states, h.symbols }

// Transition returns the probability that state j follows state i, in row i and column j.
func (h *HMM) Transition() *mat.Dense {
	return mat.DenseCopyOf(mat.NewDense(h.width, h.width, h.forward).Slice(0, h.states, 0, h.states))
}

// Emission returns the probability that state i emits symbol k, in row i and column k.
func (h *HMM) Emission() *mat.Dense {
	return mat.DenseCopyOf(mat.NewDense(h.symbols, h.width, h.emit).Slice(0, h.symbols, 0, h.states).T())
}

// emitting returns each state's probability of emitting symbol.
func (h *HMM) emitting(symbol uint8) []float64 { return h.emit[int(symbol)*h.width:][:h.width] }

func (h *HMM) check(symbols []uint8) error {
	if len(symbols) == 0 {
		return errors.New("hmm: the sequence is empty")
	}
	if top := slices.Max(symbols); int(top) >= h.symbols {
		return fmt.Errorf("hmm: the sequence holds symbol %d, but the model has only %d symbols", top, h.symbols)
	}
	return nil
}

// Sample draws n steps from the model.
func (h *HMM) Sample(n int, rng *rand.Rand) (states, symbols []uint8) {
	emission, odds := h.Emission(), h.start
	for range n {
		state := draw(odds[:h.states], rng)
		states = append(states, uint8(state))
		symbols = append(symbols, uint8(draw(emission.RawRowView(state), rng)))
		odds = h.forward[state*h.width:]
	}
	return states, symbols
}

// draw picks an index with probability proportional to its weight.
func draw(weights []float64, rng *rand.Rand) int {
	left := rng.Float64() * floats.Sum(weights)
	for i, w := range weights {
		if left -= w; left < 0 {
			return i
		}
	}
	return len(weights) - 1
}

// Viterbi returns the likeliest sequence of states behind symbols.
func (h *HMM) Viterbi(symbols []uint8) ([]uint8, error) {
	if err := h.check(symbols); err != nil {
		return nil, err
	}
	n := h.states
	best, next := make([]float64, h.width), make([]float64, h.width)
	floats.MulTo(best, h.start, h.emitting(symbols[0]))
	from := make([]uint8, len(symbols)*n)
	for t := 1; t < len(symbols); t++ {
		scale := 1 / floats.Max(best)
		for j, emit := range h.emitting(symbols[t])[:n] {
			top, source := 0.0, 0
			for i, move := range h.backward[j*h.width:][:n] {
				if p := best[i] * move; p > top {
					top, source = p, i
				}
			}
			next[j], from[t*n+j] = top*scale*emit, uint8(source)
		}
		best, next = next, best
	}
	path, state := make([]uint8, len(symbols)), uint8(floats.MaxIdx(best))
	for t := len(path) - 1; t >= 0; t-- {
		path[t], state = state, from[t*n+int(state)]
	}
	return path, nil
}
