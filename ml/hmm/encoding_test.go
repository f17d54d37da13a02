package hmm

import (
	"bytes"
	"context"
	"slices"
	"testing"
	"time"
)

func smallModel() *Model {
	series := fleet(2, 12)
	series[0].Name, series[0].Weight, series[0].Last = "dísk", 3, -5
	series[0].Positions = []int64{-3, -2, -1, 0, 1, 7, 8, 20, 21, 22, 23, 1 << 40}
	return must(Fit(context.Background(), series, Options{States: 3, Symbols: 3}, stream(1, 0)))
}

func TestStoredModelIsTheSameModel(t *testing.T) {
	m := smallModel()
	read := reloaded(m)
	if !bytes.Equal(must(m.MarshalBinary()), must(read.MarshalBinary())) || read.Options() != m.Options() {
		t.Error("storing again gives other bytes")
	}
	for i, got := range read.Traces() {
		want := m.traces[i]
		if got.Name() != want.Name() || !slices.Equal(got.bins.positions, want.bins.positions) || !slices.Equal(got.symbols, want.symbols) ||
			!slices.Equal(got.hmm.backward, want.hmm.backward) || !slices.Equal(generated(got, 50, 1), generated(want, 50, 1)) {
			t.Errorf("trace %d differs", i)
		}
	}
}

// One trace "a" of the bins 3, 0 and 3 at positions 5 to 7, with one state and two symbols.
func TestFrozenLayout(t *testing.T) {
	const one, half, two = "\x80\x80\x80\x80\x80\x80\x80\xf8\x3f", "\x80\x80\x80\x80\x80\x80\x80\xf0\x3f", "\x80\x80\x80\x80\x80\x80\x80\x80\x40"
	const stored = "HMM1\x0b\x01\x64\x08\x01" + "\x01a" + one + "\x09\x00" + "\x00\x03\x00" + "\x01\x03\x03\x00\x03\x05\x03" +
		"\x01\x02\x02" + one + half + half + "\x00" + two + "\x00\x00\x00"
	var m Model
	if err := m.UnmarshalBinary([]byte(stored)); err != nil {
		t.Fatal(err)
	}
	if got := m.traces[0]; got.Name() != "a" || got.Seen() != 9 || !slices.Equal(got.symbols, []uint8{1, 0, 1}) ||
		got.bins.positions[2] != 7 || string(must(m.MarshalBinary())) != stored {
		t.Errorf("got %+v", got)
	}
}

func TestDamagedBytesAreRefusedOrHarmless(t *testing.T) {
	stored := must(smallModel().MarshalBinary())
	for at := range stored {
		if new(Model).UnmarshalBinary(stored[:at]) == nil {
			t.Fatalf("accepted the first %d bytes", at)
		}
		for _, flip := range []byte{0x01, 0x40, 0x80, 0xff} {
			damaged := slices.Clone(stored)
			damaged[at] ^= flip
			var m Model
			if m.UnmarshalBinary(damaged) != nil {
				continue
			}
			for _, trace := range m.Traces() {
				trace.Fidelity(2, stream(1, 0))
				must(trace.Decode(trace.Window()))
				must(trace.Load(time.Second))
			}
		}
	}
}
