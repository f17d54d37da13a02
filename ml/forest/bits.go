package forest

import (
	"encoding/binary"
	"math"
	"math/bits"
)

// A key is stored as the length of what is left of it without its trailing
// zeros, then all of that but the final 1.
const (
	keyBits       = 31
	keyLengthBits = 5
)

func keyLength(k key) int { return keyBits - bits.TrailingZeros32(uint32(k)|1<<keyBits) }

func storedKeyBits(k key) int { return keyLengthBits + max(0, keyLength(k)-1) }

// A bitWriter packs fields of up to 32 bits, lowest bit first.
type bitWriter struct {
	data    []byte
	pending uint64
	count   int // of the pending bits
}

func (w *bitWriter) write(v uint32, n int) {
	w.pending |= uint64(v) << w.count
	if w.count += n; w.count >= 32 {
		w.data = binary.LittleEndian.AppendUint32(w.data, uint32(w.pending))
		w.pending >>= 32
		w.count -= 32
	}
}

func (w *bitWriter) flag(set bool) bool {
	if set {
		w.write(1, 1)
	} else {
		w.write(0, 1)
	}
	return set
}

func (w *bitWriter) key(k key) {
	length := keyLength(k)
	w.write(uint32(length), keyLengthBits)
	if length > 0 {
		w.write(uint32(k)>>(keyBits-length+1), length-1)
	}
}

func (w *bitWriter) float(v float64) {
	b := math.Float64bits(v)
	w.write(uint32(b), 32)
	w.write(uint32(b>>32), 32)
}

func (w *bitWriter) written() int { return 8*len(w.data) + w.count }

func (w *bitWriter) bytes() []byte {
	return binary.LittleEndian.AppendUint32(w.data, uint32(w.pending))[:(w.written()+7)/8]
}

// A bitReader reads what a bitWriter wrote, and zeros past its end.
type bitReader struct {
	data []byte
	at   int // in bits
}

func (r *bitReader) read(n int) uint32 {
	var window uint64
	if from := r.at >> 3; from+8 <= len(r.data) {
		window = binary.LittleEndian.Uint64(r.data[from:])
	} else {
		for i := len(r.data) - 1; i >= from; i-- {
			window = window<<8 | uint64(r.data[i])
		}
	}
	window >>= r.at & 7
	r.at += n
	return uint32(window & (1<<(n&63) - 1))
}

func (r *bitReader) flag() bool { return r.read(1) == 1 }

func (r *bitReader) key() key {
	length := int(r.read(keyLengthBits))
	if length == 0 {
		return 0
	}
	return key((r.read(length-1)<<1 | 1) << (keyBits - length))
}

func (r *bitReader) float() float64 {
	low := r.read(32)
	return math.Float64frombits(uint64(r.read(32))<<32 | uint64(low))
}

// left returns the number of unread bits, which is negative past the end.
func (r *bitReader) left() int { return 8*len(r.data) - r.at }
