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

// importances returns the rise in loss that shuffling each column causes.
func importances[P Estimate | Verdict, T float64 | int](
	ctx context.Context, x []Column, y []T,
	predict func(context.Context, []Column) ([]P, error), loss func([]P, []T) float64, rng *rand.Rand,
) ([]float64, error) {
	if rng == nil {
		return nil, errors.New("forest: no random source")
	}
	predictions, err := predict(ctx, x)
	if err != nil {
		return nil, err
	}
	if len(predictions) != len(y) || len(y) == 0 {
		return nil, fmt.Errorf("forest: %d rows and %d targets, want as many of each and at least 1", len(predictions), len(y))
	}
	intact := loss(predictions, y)
	shuffles := min(1+shuffledRows/len(y), maxShuffles)
	rises, shuffled, values := make([]float64, len(x)), slices.Clone(x), make([]float64, len(y))
	for j, column := range x {
		copy(values, column.Values)
		shuffled[j].Values = values
		for range shuffles {
			rng.Shuffle(len(values), func(a, b int) { values[a], values[b] = values[b], values[a] })
			if predictions, err = predict(ctx, shuffled); err != nil {
				return nil, err
			}
			rises[j] += (loss(predictions, y) - intact) / float64(shuffles)
		}
		shuffled[j] = column
	}
	return rises, nil
}
