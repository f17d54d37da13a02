package hmm

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A stored model is the magic and then unsigned varints: one for each integer,
// each byte of a name, and the bits of each float. The layout is frozen.
const magic = "HMM1"

type packer []byte

func (p *packer) word(value uint64) { *p = binary.AppendUvarint(*p, value) }

func (p *packer) ints(values ...int) {
	for _, value := range values {
		p.word(uint64(value))
	}
}

func (p *packer) floats(values ...float64) {
	for _, value := range values {
		p.word(math.Float64bits(value))
	}
}

// MarshalBinary implements [encoding.BinaryMarshaler]. The windows are stored too.
func (m *Model) MarshalBinary() ([]byte, error) {
	p := packer(magic)
	p.ints(m.options.Symbols, m.options.States, m.options.Window, m.options.Groups, len(m.traces))
	for _, t := range m.traces {
		p.ints(len(t.name))
		for _, letter := range []byte(t.name) {
			p.ints(int(letter))
		}
		p.floats(t.weight)
		p.word(uint64(t.seen))
		p.word(uint64(t.lastTime))
		p.ints(t.group, t.fitted, t.slid)
		p.bins(t.bins)
		p.ints(t.hmm.states, t.hmm.symbols, len(t.book))
		p.floats(t.hmm.Transition().RawMatrix().Data...)
		p.floats(t.hmm.Emission().RawMatrix().Data...)
		for _, centroid := range t.book {
			p.floats(centroid...)
		}
		for _, state := range t.path {
			p.ints(int(state))
		}
	}
	return p, nil
}

// bins writes the counts, and then the positions as runs without a gap.
func (p *packer) bins(b bins) {
	p.ints(b.columns, b.len())
	for _, count := range b.counts {
		p.word(uint64(count))
	}
	for first, end := 0, 0; first < b.len(); first = end {
		for end < b.len() && b.positions[end] == b.positions[first]+int64(end-first) {
			end++
		}
		p.word(uint64(b.positions[first]))
		p.ints(end - first)
	}
}

// unpacker remembers its first error, after which it yields the lowest value allowed.
type unpacker struct {
	rest []byte
	err  error
}

func (u *unpacker) fail(err error) {
	if u.err == nil {
		u.err = err
	}
}

func (u *unpacker) word() uint64 {
	value, size := binary.Uvarint(u.rest)
	if size <= 0 {
		u.fail(errors.New("it is cut short"))
		return 0
	}
	u.rest = u.rest[size:]
	return value
}

func (u *unpacker) int(low, high int) int {
	value := u.word()
	if high < low || value < uint64(low) || value > uint64(high) {
		u.fail(fmt.Errorf("%d is not from %d to %d", value, low, high))
	}
	if u.err != nil {
		return low
	}
	return int(value)
}

func (u *unpacker) floats(n int, low, high float64) []float64 {
	values := make([]float64, n)
	for i := range values {
		if values[i] = math.Float64frombits(u.word()); !(values[i] >= low && values[i] <= high) {
			u.fail(fmt.Errorf("%v is not from %v to %v", values[i], low, high))
		}
	}
	return values
}

// UnmarshalBinary implements [encoding.BinaryUnmarshaler]. On error, m is unchanged.
func (m *Model) UnmarshalBinary(data []byte) error {
	rest, ok := bytes.CutPrefix(data, []byte(magic))
	if !ok {
		return errors.New("hmm: not a stored model of this version")
	}
	u := &unpacker{rest: rest}
	read := Model{options: Options{u.int(1, MaxSymbols), u.int(0, MaxStates), u.int(1, MaxWindow), u.int(1, math.MaxInt)}}
	for n := u.int(1, len(u.rest)); len(read.traces) < n && u.err == nil; {
		read.traces = append(read.traces, u.trace(read.options))
	}
	if len(u.rest) > 0 {
		u.fail(errors.New("bytes follow its end"))
	}
	if u.err != nil {
		return fmt.Errorf("hmm: the stored model is damaged: %w", u.err)
	}
	*m = read
	return nil
}

func (u *unpacker) trace(options Options) *Trace {
	name := make([]byte, u.int(0, len(u.rest)))
	for i := range name {
		name[i] = byte(u.int(0, math.MaxUint8))
	}
	t := &Trace{name: string(name), weight: u.floats(1, 1/maxWeight, maxWeight)[0], seen: int64(u.word()), lastTime: int64(u.word())}
	t.group, t.fitted, t.slid = u.int(0, options.Groups-1), u.int(1, options.Window), u.int(0, math.MaxInt/2)
	t.bins = u.bins(options.Window)
	t.hmm = uniformStart(u.int(1, MaxStates), u.int(1, options.Symbols))
	t.book = make(codebook, u.int(1, t.hmm.symbols))
	u.parameters(t.hmm)
	for k := range t.book {
		// Rounding can leave a centroid a little below zero.
		t.book[k] = u.floats(t.bins.columns, -MaxCount, MaxCount)
	}
	t.path = make([]uint8, t.bins.len())
	for at := range t.path {
		t.path[at] = uint8(u.int(0, t.hmm.states-1))
	}
	if t.seen < int64(t.bins.len()) {
		u.fail(errors.New("it holds more bins than it has seen"))
	}
	t.symbols, _ = t.book.encode(t.bins)
	return t
}

func (u *unpacker) bins(window int) bins {
	b := bins{columns: u.int(1, MaxColumns)}
	length := u.int(1, min(window, len(u.rest)/b.columns))
	b.counts = make([]float64, length*b.columns)
	for at := range b.counts {
		b.counts[at] = float64(u.word())
	}
	for b.len() < length {
		first := int64(u.word())
		for offset := range u.int(1, length-b.len()) {
			b.positions = append(b.positions, first+int64(offset))
		}
	}
	u.fail(b.check())
	return b
}

// parameters sets the transitions and emissions of h to the very bits stored.
func (u *unpacker) parameters(h *HMM) {
	distributions := func(columns int) *mat.Dense {
		rows := mat.NewDense(h.states, columns, u.floats(h.states*columns, leastProbability, 2))
		for i := range h.states {
			if math.Abs(floats.Sum(rows.RawRowView(i))-1) > 1e-6 {
				u.fail(errors.New("probabilities do not sum to 1"))
			}
		}
		return rows
	}
	transition, emission := distributions(h.states), distributions(h.symbols)
	mat.NewDense(h.width, h.width, h.forward).Copy(transition)
	mat.NewDense(h.width, h.width, h.backward).Copy(transition.T())
	mat.NewDense(h.symbols, h.width, h.emit).Copy(emission.T())
}
