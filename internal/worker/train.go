package worker

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"math"
	"runtime/debug"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
)

// gcPercent is how far garbage may outgrow the rows and the model. They are most
// of the memory and hold few pointers, so collecting often costs little.
const gcPercent = 30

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
	defer debug.SetGCPercent(debug.SetGCPercent(gcPercent))
	fitted, err := resource.Fit(ctx, env)
	if err != nil {
		return nil, err
	}
	measured, err := withReport(fitted, env.Warnings)
	if err != nil {
		return nil, err
	}
	// Where the data lay is no part of a model, and must not change its digest.
	for _, input := range env.Inputs {
		fitted.File.Findings = bytes.ReplaceAll(fitted.File.Findings, bytes.Trim(run.JSON(input.Name+" line "), `"`), []byte("line "))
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
	result.Measured = measured
	result.Model.TrainedAt, result.Model.NotPromoted = trainedAt, fitted.NotPromoted
	result.Model.FitSeconds = math.Round(fitted.Took.Seconds()*1e6) / 1e6
	return &Trained{Fitted: fitted, Data: data, Result: result}, nil
}

// withReport returns a fit's measured fields with its report on the table, which
// names files, and with a source's warnings, which name nodes.
func withReport(fitted *kinds.Fitted, warnings []string) (json.RawMessage, error) {
	var report v1alpha1.TableReport
	if err := kinds.Overlay(&report, []json.RawMessage{fitted.File.Findings, fitted.Measured}); err != nil {
		return nil, err
	}
	report.Warnings = slices.Concat(warnings, report.Warnings)
	var fields map[string]json.RawMessage
	err := kinds.Overlay(&fields, []json.RawMessage{fitted.Measured, run.JSON(report)})
	return run.JSON(fields), err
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
