package training

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/store"
)

// serve chooses the model to serve, and fills the status with what it says of
// itself and in reply to the spec's questions.
func (p *pass) serve(ctx context.Context) error {
	wanted, err := p.choose(ctx)
	if err != nil || wanted == nil {
		return err
	}
	questions, err := p.questions(ctx)
	if err != nil {
		return err
	}
	fitted, err := p.configMaps.Result(ctx, wanted.Run)
	if err != nil {
		return err
	}
	if fitted != nil && fitted.Questions == run.Hash(questions) {
		p.state.Query = nil
		return p.show(wanted, fitted, fitted)
	}
	answered, err := p.ask(ctx, wanted, questions)
	if answered == nil {
		if fitted != nil && (p.state.Model == nil || p.state.Model.Digest != wanted.Digest) {
			return errors.Join(err, p.show(wanted, fitted, &run.Result{}))
		}
		return err
	}
	if p.stored(wanted.Digest) == nil {
		wanted = answered.Model
		p.state.History = append(p.state.History, *wanted)
	}
	return p.show(wanted, cmp.Or(fitted, answered), answered)
}

func (p *pass) stored(digest string) *v1alpha1.StoredModel {
	if i := slices.IndexFunc(p.state.History, func(stored v1alpha1.StoredModel) bool { return stored.Digest == digest }); i >= 0 {
		return &p.state.History[i]
	}
	return nil
}

// choose returns the pinned model or else the newest whole one. It may be nil.
func (p *pass) choose(ctx context.Context) (*v1alpha1.StoredModel, error) {
	for {
		wanted := p.promoted()
		if p.spec.Pin != "" {
			wanted = p.stored(p.spec.Pin)
		}
		before := len(p.state.History)
		if err := p.dropIfDamaged(ctx, wanted); err != nil {
			return nil, err
		}
		if len(p.state.History) < before {
			continue
		}
		if served := p.state.Model; served != nil && p.stored(served.Digest) == nil {
			p.state.Model = nil
			if err := p.resource.SetFindings(); err != nil {
				return nil, err
			}
		}
		switch claim := p.spec.Storage.Claim(); {
		case wanted != nil:
			return wanted, nil
		case p.spec.Pin != "" && claim != "": // an earlier resource of this name may have left it there
			return &v1alpha1.StoredModel{Digest: p.spec.Pin, Location: store.Location(p.object, claim, p.spec.Pin)}, nil
		}
		p.state.Query = nil
		if p.spec.Pin != "" && (p.state.Run == nil || p.state.Run.Failure != nil) { // a run may yet rebuild it
			return nil, stalled.because(v1alpha1.ReasonPinNotFound, "spec.pin: %s is not in status.history", p.spec.Pin)
		}
		return nil, nil
	}
}

// questions returns what the spec asks of its model, or nil.
func (p *pass) questions(ctx context.Context) (json.RawMessage, error) {
	answerer, ok := p.resource.(kinds.Answerer)
	if !ok {
		return nil, nil
	}
	publisher, ok := p.resource.(kinds.Publisher)
	if !ok || publisher.Publish() == nil || !p.Trusted.Covers(p.object) {
		return answerer.Questions(nil), nil
	}
	selected, err := p.selectNodes(ctx, publisher.Publish().Selector)
	return answerer.Questions(selected), err
}

// ask has a worker read a stored model, unless one has already done so for these questions.
func (p *pass) ask(ctx context.Context, wanted *v1alpha1.StoredModel, questions json.RawMessage) (*run.Result, error) {
	id := run.Hash([]string{wanted.Digest, run.Hash(questions)})
	p.results = append(p.results, id)
	known := p.stored(wanted.Digest) != nil
	untrusted := p.checkTrust() // the spec shapes this Job's pod too
	if p.state.Query = p.continued(p.state.Query, id); p.state.Query == nil {
		result, err := p.configMaps.Result(ctx, id)
		switch {
		case err != nil || result != nil && known:
			return result, err
		case untrusted != nil:
			return nil, untrusted
		case p.spec.Suspend:
			return nil, errSuspended
		case p.spec.Pin == "" && p.state.Run != nil && p.state.Run.Failure == nil:
			return nil, nil // the fit under way will answer
		}
		p.state.Query = p.start(id, v1alpha1.ReasonQuestionsChanged)
		return nil, cmp.Or(p.configMaps.Delete(ctx, store.ResultName(p.object, id)), error(errStarting))
	}
	result, err := p.attempt(ctx, p.state.Query, func() (*run.Result, error) {
		task := p.task(run.Answer, p.state.Query, resolvedData{})
		task.Request.Task, task.Request.Model, task.Request.Questions = id, wanted, questions
		result, err := p.execute(ctx, task)
		if f, ended := errors.AsType[*failed](err); ended && !known && f.reason == v1alpha1.ReasonModelDamaged {
			return nil, &failed{v1alpha1.ReasonPinNotFound, "spec.pin: " + f.message}
		}
		return result, err
	})
	if err != nil {
		return nil, err
	}
	p.state.Query = nil
	return result, nil
}

// show makes a model the served one.
func (p *pass) show(stored *v1alpha1.StoredModel, described, answered *run.Result) error {
	p.state.Model = stored.DeepCopy()
	if err := p.resource.SetFindings(described.Findings, described.Measured, answered.Answers); err != nil {
		return stalled.because(v1alpha1.ReasonRunFailed, "the worker's result cannot be read: %v", err)
	}
	if answered.Refusal != "" {
		return stalled.because(v1alpha1.ReasonInvalidInput, "%s", answered.Refusal)
	}
	return nil
}
