package worker

import (
	"context"
	"encoding/json"
	"errors"
	"math"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
)

// Trained is a model that has not been stored yet.
type Trained struct {
	*kinds.Fitted
	// Data is the model file.
	Data []byte
	// Result lacks only the model's location and node.
	Result *run.Result
}

// Train fits a model and puts the questions to it. A Job and the command line
// both go through here, so they report the same.
func Train(ctx context.Context, resource kinds.Resource, env kinds.Env, questions json.RawMessage) (*Trained, error) {
	fitted, err := resource.Fit(ctx, env)
	if err != nil {
		return nil, err
	}
	data, err := fitted.File.Encode()
	if err != nil {
		return nil, err
	}
	trainedAt := metav1.Now()
	result, err := describe(ctx, resource, fitted.File, data, questions)
	if err != nil {
		return nil, err
	}
	if result.Measured, err = withWarnings(fitted, env.Warnings); err != nil {
		return nil, err
	}
	result.Model.TrainedAt, result.Model.NotPromoted = trainedAt, fitted.NotPromoted
	result.Model.FitSeconds = math.Round(fitted.Took.Seconds()*1e6) / 1e6
	return &Trained{Fitted: fitted, Data: data, Result: result}, nil
}

// withWarnings returns a fit's measured fields, with a source's warnings before
// its own. They name nodes, so they stay out of the model.
func withWarnings(fitted *kinds.Fitted, warnings []string) (json.RawMessage, error) {
	if len(warnings) == 0 {
		return fitted.Measured, nil
	}
	var own v1alpha1.TableReport
	var fields map[string]json.RawMessage
	if err := errors.Join(kinds.Overlay(&own, []json.RawMessage{fitted.File.Findings, fitted.Measured}),
		kinds.Overlay(&fields, []json.RawMessage{[]byte("{}"), fitted.Measured})); err != nil {
		return nil, err
	}
	fields["warnings"] = run.JSON(slices.Concat(warnings, own.Warnings))
	return run.JSON(fields), nil
}

// describe returns what a model says of itself and in reply to the questions.
func describe(ctx context.Context, resource kinds.Resource, file *model.File, data []byte, questions json.RawMessage) (*run.Result, error) {
	result := &run.Result{
		Model:     &v1alpha1.StoredModel{Digest: model.Digest(data), Bytes: int64(len(data)), Rows: file.Rows},
		Findings:  file.Findings,
		Questions: run.Hash(questions),
	}
	answerer, ok := resource.(kinds.Answerer)
	if !ok || questions == nil {
		return result, nil
	}
	var err error
	if result.Answers, err = answerer.Answer(ctx, file, questions); err != nil {
		if ctx.Err() != nil || errors.Is(err, model.ErrDamaged) {
			return nil, err
		}
		result.Refusal = err.Error()
	}
	return result, nil
}
