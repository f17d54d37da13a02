package vmperf

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
)

// questions are what a worker is to ask of a model.
type questions struct {
	Predict []v1alpha1.PerformanceQuestion `json:"predict,omitempty"`
	Shapes  []shape                        `json:"shapes,omitempty"`
	// Constants apply to every shape.
	Constants v1alpha1.Cells `json:"constants,omitempty"`
}

func (r resource) Questions(nodes []*corev1.Node) json.RawMessage {
	q := questions{Predict: r.Spec.Predict}
	if len(nodes) > 0 {
		q.Shapes, q.Constants = r.shapes(nodes), r.Spec.Publish.Constants
	}
	if len(q.Predict)+len(q.Shapes) == 0 {
		return nil
	}
	return run.JSON(q)
}

// Answer returns the answers to the sound questions beside the error of the
// first bad one, so that a slip in spec.predict does not strip the nodes.
func (resource) Answer(ctx context.Context, file *model.File, asked json.RawMessage) (json.RawMessage, error) {
	b, err := open(file)
	if err != nil {
		return nil, err
	}
	var q questions
	if err := json.Unmarshal(asked, &q); err != nil {
		return nil, err
	}
	var answers v1alpha1.PerformanceAnswers
	var first error
	for i, question := range q.Predict {
		if prediction, err := b.answerQuestion(ctx, question); err != nil {
			first = cmp.Or(first, fmt.Errorf("spec.predict[%d] (%s): %w", i, question.Name, err))
		} else {
			answers.Predictions = append(answers.Predictions, prediction)
		}
	}
	for _, s := range q.Shapes {
		if prediction, err := b.answerShape(ctx, s, q.Constants); err != nil {
			first = cmp.Or(first, fmt.Errorf("spec.publish: %w", err))
		} else if prediction == nil {
			answers.BlankShapes = append(answers.BlankShapes, run.Hash(s))
		} else {
			answers.NodeShapes = append(answers.NodeShapes, v1alpha1.NodeShape{ID: run.Hash(s), PerformancePrediction: *prediction})
		}
	}
	return run.JSON(answers), first
}

func (b *body) answerQuestion(ctx context.Context, question v1alpha1.PerformanceQuestion) (v1alpha1.PerformancePrediction, error) {
	if len(question.Like)+len(question.Features) == 0 {
		return v1alpha1.PerformancePrediction{}, errors.New("set like, features or both")
	}
	m := b.newMachine()
	if err := withCells("like", question.Like, m.resemble); err != nil {
		return v1alpha1.PerformancePrediction{}, err
	}
	if err := withCells("features", question.Features, m.set); err != nil {
		return v1alpha1.PerformancePrediction{}, err
	}
	return m.answer(ctx, question.Name)
}

// withCells calls use with a field's values in name order, if it has any.
func withCells(field string, values v1alpha1.Cells, use func(...cell) error) error {
	var cells []cell
	for _, column := range slices.Sorted(maps.Keys(values)) {
		raw := values[column].Raw
		text := string(raw) // a number or a truth value is spelled as it stands
		if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") || strings.HasPrefix(text, `"`) && json.Unmarshal(raw, &text) != nil {
			return fmt.Errorf("%s: %s must be one number or text", field, table.Shorten(column))
		}
		cells = append(cells, cell{column, text})
	}
	if len(cells) == 0 {
		return nil
	}
	if err := use(cells...); err != nil {
		return fmt.Errorf("%s: %w", field, err)
	}
	return nil
}
