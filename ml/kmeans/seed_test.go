package kmeans_test

import (
	"testing"

	"github.com/joulemap/joulemap/ml/kmeans"
)

func TestSeedFollowsWeightTimesSquare(t *testing.T) {
	points, rng := must(pointsOf(column(0, 1, 3)).WithWeights([]float64{2, 1, 1})), seeded(1)
	const draws = 20_000
	shares := map[[2]float64]float64{}
	for range draws {
		seeds := must(kmeans.Seed(t.Context(), points, 2, rng))
		shares[[2]float64{seeds.At(0, 0), seeds.At(1, 0)}] += 1.0 / draws
	}
	for pair, want := range map[[2]float64]float64{
		{0, 1}: 0.5 * 1 / 10, {0, 3}: 0.5 * 9 / 10,
		{1, 0}: 0.25 * 2 / 6, {1, 3}: 0.25 * 4 / 6,
		{3, 0}: 0.25 * 18 / 22, {3, 1}: 0.25 * 4 / 22,
	} {
		wantNear(t, "the share of a pair", shares[pair], want, 0.01)
	}
}
