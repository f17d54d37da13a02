package dpmmspfa

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func marshal(t testing.TB, m *Model) []byte {
	t.Helper()
	data, err := m.MarshalBinary()
	must(t, err)
	return data
}

func finiteScores(m *Model, x *mat.Dense) bool {
	_, margins := m.Predict(x)
	return len(margins) > 0 && !slices.ContainsFunc(margins, func(margin float64) bool { return !(margin <= math.MaxFloat64) })
}

// Stored models outlive releases, so this spells the layout out.
func TestStoredLayout(t *testing.T) {
	data := []byte("dpm1")
	for _, field := range []any{
		[]uint32{2, 3, 1, 1, 1},     // columns, classes, features, factors, samples
		[]float64{0.5, 0, 0.5},      // shares
		uint32(1), []float64{10, 2}, // column, mean, spread
		uint32(1), []float32{2, 0.75}, // clusters, D, gamma
		[]float32{0, -1, 1, 0.5, 2}, // log pi, -R mu, R, bias, weight
	} {
		var err error
		data, err = binary.Append(data, binary.LittleEndian, field)
		must(t, err)
	}
	var m Model
	must(t, m.UnmarshalBinary(data))
	// x = (14 - 10)/2, E[s | x] = (2*0.75*2 + 1)/(2*0.75*2 + 1) = 1, and 0.5 + 2*1 = 2.5.
	if got, want := m.Scores(mat.NewDense(1, 2, []float64{99, 14})).RawRowView(0), []float64{2.5, math.Inf(-1), -2.5}; !slices.Equal(got, want) {
		t.Errorf("scores = %v, want %v", got, want)
	}
	if !slices.Equal(marshal(t, &m), data) {
		t.Error("storing the model again changes its bytes")
	}
}

func TestDamagedModels(t *testing.T) {
	x, y := levels(60, 3, 3, 1)
	data := marshal(t, fit(t, x, y, with(quick(), func(c *Config) { c.Samples, c.MaxClusters = 2, 3 })))
	var m Model
	for n := range data {
		if m.UnmarshalBinary(data[:n]) == nil {
			t.Errorf("the first %d of %d bytes were accepted", n, len(data))
		}
	}
	if m.UnmarshalBinary(append(slices.Clone(data), 0)) == nil {
		t.Error("a trailing byte was accepted")
	}
	for i := range data {
		for _, damage := range []byte{0, 1, 0x7e, 0x7f, 0x80, 0xff} {
			damaged := slices.Clone(data)
			damaged[i] = damage
			if m.UnmarshalBinary(damaged) == nil && m.Features() == 3 && !finiteScores(&m, x) {
				t.Errorf("byte %d set to %#x gives scores that are not finite", i, damage)
			}
		}
	}
}
