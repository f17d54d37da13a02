package dpmmspfa

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

func TestLatentPartsDistantGroups(t *testing.T) {
	const rows = 203
	rng, x, y := seeded(1), mat.NewDense(rows, 3, nil), make([]int, rows)
	for i := range rows {
		y[i] = i % 2
		x.SetRow(i, []float64{20*float64(y[i]) + rng.NormFloat64(), 20*float64(y[i]) + rng.NormFloat64(), rng.NormFloat64()})
	}
	codes, clusters := fit(t, x, y, quick()).Latent(x)
	for i := range rows {
		nearest, least := -1, 1e300
		for j := range rows {
			if clusters[i] == clusters[j] && y[i] != y[j] {
				t.Fatalf("rows %d and %d are of different groups, but both in cluster %d", i, j, clusters[i])
			}
			if distance := floats.Distance(codes.RawRowView(i), codes.RawRowView(j), 2); i != j && distance < least {
				nearest, least = j, distance
			}
		}
		if y[nearest] != y[i] {
			t.Fatalf("the code nearest to row %d's is of the other group", i)
		}
	}
	if codes, _ := fit(t, x, slices.Repeat([]int{0}, rows), quick()).Latent(x); codes != nil {
		t.Error("a model of one class has codes")
	}
}
