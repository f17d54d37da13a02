package training

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/jobs"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/store"
)

// train brings the newest model in line with the spec.
func (p *pass) train(ctx context.Context) error {
	if err := p.checkTrust(); err != nil {
		return err
	}
	data, err := p.resolveData(ctx)
	if err != nil {
		return err
	}
	want := goal{
		Inputs: kinds.FitHash(p.resource, data.checksum),
		Token:  p.object.GetAnnotations()[v1alpha1.RetrainAnnotation],
		Claim:  p.spec.Storage.Claim(),
	}
	since := p.now
	if newest := p.newest(); newest != nil {
		since = newest.TrainedAt.Time
	}
	due, err := run.NextTick(p.spec.Training.Schedule, since)
	if err != nil {
		return stalled.because(v1alpha1.ReasonInvalidSpec, "spec.training.schedule: %v", err)
	}
	if err := p.dropIfDamaged(ctx, p.newest()); err != nil {
		return err
	}

	if p.state.Run = p.continued(p.state.Run, run.Hash(want)); p.state.Run != nil {
		return p.fit(ctx, want, data)
	}
	reason := whyTrain(want, p.newest(), due, p.now)
	if p.lostNewest {
		reason = v1alpha1.ReasonModelDamaged
	} else if reason == "" && p.mendsDrift() {
		reason = v1alpha1.ReasonDrifted
	}
	switch {
	case reason == "":
		if !due.IsZero() {
			p.wakeAt(due)
		}
		return nil
	case p.spec.Suspend && p.newest() != nil:
		return nil
	case p.spec.Suspend:
		return errSuspended
	}
	nodes, err := p.chooseNodes(ctx)
	if err != nil {
		return err
	}
	p.state.Run = p.start(run.Hash(want), reason)
	p.state.Run.Nodes = nodes
	return errStarting
}

// mendsDrift reports whether the served model has drifted, and the resource wants a new one by now.
func (p *pass) mendsDrift() bool {
	mending, ok := p.resource.(kinds.SelfMending)
	if !ok || mending.RetrainsOnDrift() == 0 || p.spec.Pin != "" {
		return false
	}
	if report, _ := p.Reports.For(p.object); !report.Drift.Drifted {
		return false
	}
	due := p.newest().TrainedAt.Add(mending.RetrainsOnDrift())
	if p.now.Before(due) {
		p.wakeAt(due)
	}
	return !p.now.Before(due)
}

// checkTrust holds back a spec that reaches beyond an untrusted namespace.
func (p *pass) checkTrust() error {
	var action string
	if privileged, ok := p.resource.(kinds.Privileged); ok {
		action = privileged.Privilege()
	}
	if p.plan() != nil {
		action = "run Jobs on each node"
	}
	if refusal := p.Trusted.Check(p.object, action); refusal != nil && action != "" {
		p.state.Run, p.state.Query = nil, nil
		return stalled.because(refusal.Reason, "%s", refusal.Message)
	}
	return nil
}

// newest returns the last model that was trained, or nil. One that a pin brought back from a volume has no Inputs.
func (p *pass) newest() *v1alpha1.StoredModel {
	if len(p.state.History) == 0 || p.state.History[0].Inputs == "" {
		return nil
	}
	return &p.state.History[0]
}

// promoted returns the newest model that was not found worse than the one before, or else the newest.
func (p *pass) promoted() *v1alpha1.StoredModel {
	newest := p.newest()
	for i := range p.state.History {
		if stored := &p.state.History[i]; newest != nil && stored.Inputs == newest.Inputs && stored.NotPromoted == "" {
			return stored
		}
	}
	return newest
}

// fit advances the training run, and records its model once that verifies.
func (p *pass) fit(ctx context.Context, want goal, data resolvedData) error {
	current := p.state.Run
	result, err := p.attempt(ctx, current, func() (*run.Result, error) {
		task, err := p.fitTask(ctx, want, data)
		if err != nil {
			return nil, err
		}
		return p.execute(ctx, task)
	})
	if err != nil {
		return err
	}
	stored := *result.Model
	stored.Run, stored.Inputs, stored.RetrainToken, stored.Image = current.ID, want.Inputs, want.Token, p.Jobs.Images.Worker
	if newest := p.newest(); want.Token == "" && newest != nil {
		stored.RetrainToken = newest.RetrainToken // so that putting the annotation back changes nothing
	}
	p.state.History = slices.Insert(p.without(stored.Digest), 0, stored)
	p.state.Run = nil
	p.notify(corev1.EventTypeNormal, v1alpha1.ReasonTrained, "%s, in %.2f s on %s", run.Summary(&stored), stored.FitSeconds, stored.Node)
	if stored.NotPromoted != "" {
		p.notify(corev1.EventTypeWarning, v1alpha1.ReasonNotPromoted, "%.19s is kept but not promoted: %s", stored.Digest, stored.NotPromoted)
	}
	p.wakeAt(p.now) // to find the next scheduled time
	return nil
}

func (p *pass) fitTask(ctx context.Context, want goal, data resolvedData) (jobs.Task, error) {
	current := p.state.Run
	task := p.task(run.Fit, current, data)
	var err error
	if task.Parts, err = p.collect(ctx, data); err != nil {
		return task, err
	}
	if task.Request.Questions, err = p.questions(ctx); err != nil {
		return task, err
	}
	parent := p.promoted()
	if continuer, ok := p.resource.(kinds.Continuer); ok && continuer.Continues() && parent != nil && parent.Inputs == want.Inputs {
		task.Request.Model = parent
	}
	if p.readsFleet() {
		task.Fleet = fmt.Sprintf("%s/fleet/%d", current.ID, current.Retries)
	}
	// The newest stays until its successor has been verified, whatever spec.storage.keep is.
	task.Request.Protected = p.retained(max(1, int(p.spec.Storage.Keep)-1))
	return task, nil
}

// without returns the history less one model.
func (p *pass) without(digest string) []v1alpha1.StoredModel {
	return slices.DeleteFunc(slices.Clone(p.state.History), func(stored v1alpha1.StoredModel) bool { return stored.Digest == digest })
}

// dropIfDamaged verifies a model's ConfigMaps, if it has any.
func (p *pass) dropIfDamaged(ctx context.Context, stored *v1alpha1.StoredModel) error {
	if stored == nil {
		return nil
	}
	err := p.verify(ctx, stored)
	if errors.Is(err, model.ErrDamaged) {
		return p.drop(ctx, *stored, err)
	}
	return err
}

func (p *pass) verify(ctx context.Context, stored *v1alpha1.StoredModel) error {
	if !p.Kind.InConfigMaps(stored) || slices.Contains(p.verified, stored.Digest) {
		return nil
	}
	_, err := p.configMaps.Load(ctx, stored)
	if err == nil {
		p.verified = append(p.verified, stored.Digest)
	}
	return err
}

// drop forgets a damaged model. Its chunks go now, as a rebuild writes the same names.
func (p *pass) drop(ctx context.Context, stored v1alpha1.StoredModel, cause error) error {
	if err := p.configMaps.Delete(ctx, store.ChunkNames(p.object, &stored)...); err != nil {
		return err
	}
	if newest := p.newest(); newest != nil && newest.Digest == stored.Digest {
		p.lostNewest = true
	}
	p.state.History = p.without(stored.Digest)
	p.notify(corev1.EventTypeWarning, v1alpha1.ReasonModelDamaged, "%.19s: %v", stored.Digest, cause)
	p.wakeAt(p.now)
	return nil
}
