package hmm

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// blockSteps is the number of steps between rescalings. A step shrinks the
// forward vector by leastProbability at most, so a block stays above 1e-240.
const blockSteps = 16

// counts holds expected transitions, laid out as HMM.forward, and expected
// emissions, laid out as HMM.emit. all is the two together.
type counts struct{ all, moves, emits []float64 }

func newCounts(h *HMM) counts {
	all := make([]float64, len(h.forward)+len(h.emit))
	return counts{all, all[:len(h.forward)], all[len(h.forward):]}
}

// complete turns sums of products of the two passes into expected counts. With
// w_t(j) = b_j(O_t) β_t(j), the factors left out of the sums do not depend on t:
//
//	ξ_t(i,j) = α_t(i) w_{t+1}(j) · a_ij      γ_t(j) = α_t(j) w_t(j) / b_j(O_t)
func (c counts) complete(h *HMM) {
	floats.Mul(c.moves, h.forward)
	for row := 0; row < len(c.emits); row += h.width {
		floats.Div(c.emits[row:][:h.states], h.emit[row:][:h.states])
	}
}

// passes is reusable space for the forward and backward passes over one sequence.
type passes struct {
	// alpha has a row for each step, scaled by the product of the scales so far.
	alpha []float64
	// scales has the factor applied at the start of each block.
	scales []float64
}

// forward fills alpha and returns the log-likelihood of symbols.
func (p *passes) forward(h *HMM, symbols []uint8) float64 {
	w, last := h.width, len(symbols)-1
	p.alpha, p.scales = slices.Grow(p.alpha[:0], len(symbols)*w)[:len(symbols)*w], p.scales[:0]
	floats.MulTo(p.alpha[:w], h.start, h.emitting(symbols[0]))
	doublings := 0
	for t := 0; t < last; t += blockSteps {
		// A power of two scales without rounding, and its logarithm is free.
		row := p.alpha[t*w:][:w]
		exponent := 1023 - int(math.Float64bits(floats.Sum(row))>>52)
		scale := math.Float64frombits(uint64(1023+exponent) << 52)
		floats.Scale(scale, row)
		p.scales, doublings = append(p.scales, scale), doublings+exponent
		propagate(p.alpha[t*w:], h.forward, h.emit, symbols[t+1:min(t+blockSteps, last)+1], w, 1)
	}
	return math.Log(floats.Sum(p.alpha[last*w:])) - float64(doublings)*math.Ln2
}

// backward follows forward. From the end of the sequence to its start, it calls
// visit with the steps from t on and their rows of w, scaled so that the
// formulas at counts.complete hold. Unless the steps end the sequence, rows
// holds the next step's row too.
func (p *passes) backward(h *HMM, symbols []uint8, visit func(t, steps int, rows []float64)) {
	w, end := h.width, len(symbols)-1
	rows := make([]float64, (blockSteps+1)*w)
	floats.ScaleTo(rows[:w], 1/floats.Sum(p.alpha[end*w:]), h.emitting(symbols[end]))
	visit(end, 1, rows[:w])
	scale := 1.0
	for block, next := range slices.Backward(p.scales) {
		t := block * blockSteps
		floats.ScaleTo(rows[(end-t)*w:][:w], scale, rows[:w])
		propagate(rows, h.backward, h.emit, symbols[t:end], w, -1)
		visit(t, end-t, rows)
		end, scale = t, next
	}
}

// expect is the E-step: it sets c to the expected counts of symbols, and
// returns their log-likelihood.
func (p *passes) expect(h *HMM, symbols []uint8, c counts) float64 {
	w, logLikelihood := h.width, p.forward(h, symbols)
	clear(c.all)
	p.backward(h, symbols, func(t, steps int, rows []float64) {
		addBySymbol(c.emits, p.alpha[t*w:], rows, symbols[t:t+steps], w)
		if len(rows) > w {
			addOuter(c.moves, p.alpha[t*w:], rows[w:], steps, w)
		}
	})
	c.complete(h)
	return logLikelihood
}

// drawPath draws a sequence of states from their distribution given symbols.
func (p *passes) drawPath(h *HMM, symbols []uint8, rng *rand.Rand) []uint8 {
	p.forward(h, symbols)
	n, path := h.states, make([]uint8, len(symbols))
	odds, onward := make([]float64, n), slices.Repeat([]float64{1}, n)
	for t := len(path) - 1; t >= 0; t-- {
		for i, alpha := range p.alpha[t*h.width:][:n] {
			odds[i] = alpha * onward[i]
		}
		state := draw(odds, rng)
		path[t], onward = uint8(state), h.backward[state*h.width:]
	}
	return path
}

// LogLikelihood returns the natural logarithm of the probability of symbols.
func (h *HMM) LogLikelihood(symbols []uint8) (float64, error) {
	if err := h.check(symbols); err != nil {
		return 0, err
	}
	return new(passes).forward(h, symbols), nil
}

// Posterior returns, in row t and column i, the probability that the state at
// step t was i, given all of symbols.
func (h *HMM) Posterior(symbols []uint8) (*mat.Dense, error) {
	if err := h.check(symbols); err != nil {
		return nil, err
	}
	var p passes
	p.forward(h, symbols)
	gamma := mat.NewDense(len(symbols), h.states, nil)
	p.backward(h, symbols, func(first, steps int, rows []float64) {
		for t := first; t < first+steps; t++ {
			for i, emit := range h.emitting(symbols[t])[:h.states] {
				gamma.Set(t, i, p.alpha[t*h.width+i]*rows[(t-first)*h.width+i]/emit)
			}
		}
	})
	return gamma, nil
}
