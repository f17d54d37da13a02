package forest

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
)

// A small table is shuffled several times, until about shuffledRows rows have
// been scored, so that one lucky shuffle does not decide its importances.
const (
	shuffledRows = 2000
	maxShuffles  = 10
)

// Importances returns, for each column of x, how much a loss rises when that
// column's values are shuffled. It serves a model that wraps a forest in steps
// of its own; loss must not keep or change the columns that it is given.
func Importances(x []Column, loss func([]Column) (float64, error), rng *rand.Rand) ([]float64, error) {
	if rng == nil {
		return nil, errors.New("forest: no random source")
	}
	rows, err := countRows(x)
	if err != nil {
		return nil, err
	}
	intact, err := loss(x)
	if err != nil {
		return nil, err
	}
	shuffles := min(1+shuffledRows/max(1, rows), maxShuffles)
	rises, shuffled, values := make([]float64, len(x)), slices.Clone(x), make([]float64, rows)
	for j, column := range x {
		copy(values, column.Values)
		shuffled[j].Values = values
		for range shuffles {
			rng.Shuffle(len(values), func(a, b int) { values[a], values[b] = values[b], values[a] })
			worse, err := loss(shuffled)
			if err != nil {
				return nil, err
			}
			rises[j] += (worse - intact) / float64(shuffles)
		}
		shuffled[j] = column
	}
	return rises, nil
}

// importances is [Importances] for a forest's own predictions.
func importances[P Estimate | Verdict, T float64 | int](
	ctx context.Context, x []Column, y []T,
	predict func(context.Context, []Column) ([]P, error), loss func([]P, []T) float64, rng *rand.Rand,
) ([]float64, error) {
	return Importances(x, func(x []Column) (float64, error) {
		predictions, err := predict(ctx, x)
		if err != nil {
			return 0, err
		}
		if len(predictions) != len(y) || len(y) == 0 {
			return 0, fmt.Errorf("forest: %d rows and %d targets, want as many of each and at least 1", len(predictions), len(y))
		}
		return loss(predictions, y), nil
	}, rng)
}
