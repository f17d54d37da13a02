package energy

import (
	"context"
	"errors"

	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/forest"
	"github.com/joulemap/joulemap/ml/trend"
)

// wattsModel predicts watts with two sets of trees that err in different
// places: Direct learnt the watts, and Residual what Trend leaves of them.
type wattsModel struct {
	Direct   *forest.Regressor `json:"direct"`
	Trend    trend.Model       `json:"trend"`
	Residual *forest.Regressor `json:"residual"`
}

func (w *wattsModel) validate(features int) error {
	if w.Direct == nil || w.Residual == nil || w.Direct.Features() != features || w.Residual.Features() != features {
		return errors.New("the trees for watts do not match the features")
	}
	return w.Trend.Validate(features)
}

// poll gives visit the watts that each tree predicts for each row. The ballot is only valid during the call.
func (w *wattsModel) poll(ctx context.Context, batch table.Batch, visit func(row int, ballot forest.Ballot)) error {
	x := columns(batch)
	direct, err := w.Direct.Ballots(ctx, x)
	if err != nil {
		return err
	}
	residual, err := w.Residual.Ballots(ctx, x)
	if err != nil {
		return err
	}
	all := make([]float64, 0, len(direct[0].Trees)+len(residual[0].Trees))
	for row, base := range w.Trend.Predict(batch) {
		visit(row, forest.Ballot{Trees: merge(all, direct[row].Trees, residual[row].Trees, base)})
	}
	return nil
}

// merge appends to all, in order, the sorted values of a and those of b raised by shift.
func merge(all, a, b []float64, shift float64) []float64 {
	for _, value := range b {
		for ; len(a) > 0 && a[0] <= value+shift; a = a[1:] {
			all = append(all, a[0])
		}
		all = append(all, value+shift)
	}
	return append(all, a...)
}
