package edge

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/kmeans"
)

// body is what an EdgeClusterJob's file holds in order to predict.
type body struct {
	Features []table.Field `json:"features"`
	// Scales divide the features before distances are taken.
	Scales []float64 `json:"scales"`
	// Centroids are in those divided units.
	Centroids *kmeans.Model `json:"centroids"`
}

// Validate implements [model.Validator].
func (b *body) Validate() error {
	if b.Centroids == nil {
		return errors.New("it has no centroids")
	}
	if _, cols := b.Centroids.Centroids().Dims(); cols == 0 || cols != len(b.Features) || cols != len(b.Scales) {
		return errors.New("its features, scales and centroids do not match")
	}
	if slices.ContainsFunc(b.Scales, func(scale float64) bool { return !(scale > 0 && scale <= math.MaxFloat64) }) {
		return errors.New("a scale is not a positive number")
	}
	return nil
}

// predict leaves the cells empty for a row with a gap.
func predict(ctx context.Context, file *model.File, rows table.Stream) error {
	var b body
	if err := file.Unpack(kindName, &b); err != nil {
		return err
	}
	unanswered := 0
	err := rows.Map(ctx, b.Features, []string{"cluster", "distance"}, func(batch table.Batch) ([][]string, error) {
		answers := slices.Repeat([][]string{{"", ""}}, len(batch[0]))
		whole, values := b.scaled(batch)
		if unanswered += len(answers) - len(whole); len(whole) == 0 {
			return answers, nil
		}
		clusters, distances, err := b.Centroids.Assign(ctx, mat.NewDense(len(whole), len(batch), values))
		for i, cluster := range clusters {
			answers[whole[i]] = []string{strconv.Itoa(int(cluster)), strconv.FormatFloat(distances[i], 'g', 6, 64)}
		}
		return answers, err
	})
	if unanswered > 0 {
		rows.Warn(fmt.Sprintf("%d rows have no answer: a feature has no value", unanswered))
	}
	return err
}

// scaled returns the rows that have no gap, and their scaled values end to end.
func (b *body) scaled(batch table.Batch) (whole []int, values []float64) {
	row := make([]float64, len(batch))
	values = make([]float64, 0, len(batch)*len(batch[0]))
	for i := range batch[0] {
		for j, column := range batch {
			row[j] = column[i] / b.Scales[j]
		}
		if !floats.HasNaN(row) {
			whole, values = append(whole, i), append(values, row...)
		}
	}
	return whole, values
}
