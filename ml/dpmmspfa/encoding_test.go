package dpmmspfa

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func marshal(t *testing.T, m *Model) []byte {
	t.Helper()
	data, err := m.MarshalBinary()
	must(t, err)
	return data
}

func finiteScores(m *Model, x *mat.Dense) bool {
	_, margins := m.Predict(x)
	return len(margins) > 0 && !slices.ContainsFunc(margins, func(margin float64) bool { return !(margin <= math.MaxFloat64) })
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
