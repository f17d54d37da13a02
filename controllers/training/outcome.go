package training

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

// severity orders the ways in which a step can fall short of done.
type severity int

const (
	// running is work under way.
	running severity = iota
	// waiting is work that something holds up. It goes on by itself once that is there.
	waiting
	// stalled needs a person.
	stalled
)

// outcome is a step's error that is no fault of the manager's. Any other error
// is taken for a passing failure of the API server.
type outcome struct {
	severity        severity
	reason, message string
}

func (o *outcome) Error() string { return o.message }

func (s severity) because(reason, format string, args ...any) *outcome {
	return &outcome{s, reason, fmt.Sprintf(format, args...)}
}

// pollInterval paces the checks for things that no watch reports.
const pollInterval = 10 * time.Second

// conclude is the one place that turns the steps' errors into conditions. It
// returns those that call for a retry with back-off.
func (p *pass) conclude(errs ...error) (transient error) {
	var worst *outcome
	for _, err := range errs {
		o, known := errors.AsType[*outcome](err)
		if err != nil && !known {
			transient = errors.Join(transient, err)
			o = waiting.because(v1alpha1.ReasonAPIError, "%v", err)
		}
		if o != nil && (worst == nil || o.severity > worst.severity) {
			worst = o
		}
	}
	previous := ptr.Deref(meta.FindStatusCondition(p.state.Conditions, v1alpha1.ConditionReady), metav1.Condition{})
	ready := p.readiness(worst, previous)
	p.setCondition(v1alpha1.ConditionReady, &ready)

	abnormal := map[string]*metav1.Condition{v1alpha1.ConditionReconciling: nil, v1alpha1.ConditionStalled: nil}
	if worst != nil {
		conditionType := v1alpha1.ConditionReconciling
		if worst.severity == stalled {
			conditionType = v1alpha1.ConditionStalled
		}
		abnormal[conditionType] = &metav1.Condition{Status: metav1.ConditionTrue, Reason: worst.reason, Message: worst.message}
		if worst.severity > running && ready.Status != metav1.ConditionTrue && previous.Reason != worst.reason {
			p.notify(corev1.EventTypeWarning, worst.reason, "%s", worst.message)
		}
	}
	for conditionType, condition := range abnormal {
		p.setCondition(conditionType, condition)
	}
	p.state.ObservedGeneration = p.object.GetGeneration()
	return transient
}

func (p *pass) readiness(worst *outcome, previous metav1.Condition) metav1.Condition {
	// Neither a scheduled retrain nor a hiccup of the API server makes the served model a wrong one.
	routine := worst == nil ||
		worst.severity == running && p.state.Query == nil && p.state.Run != nil && slices.Contains([]string{v1alpha1.ReasonScheduled, v1alpha1.ReasonDrifted}, p.state.Run.Reason) ||
		worst.reason == v1alpha1.ReasonAPIError && previous.Status == metav1.ConditionTrue && previous.ObservedGeneration == p.object.GetGeneration()
	switch {
	case routine && p.state.Model != nil:
		ready := metav1.Condition{Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonTrained, Message: run.Summary(p.state.Model)}
		if p.spec.Pin != "" {
			ready.Reason = v1alpha1.ReasonPinned
		}
		if newest := p.newest(); newest != nil && newest.NotPromoted != "" && newest.Digest != p.state.Model.Digest {
			ready.Message += fmt.Sprintf("; the newer %.19s is kept but not promoted: %s", newest.Digest, newest.NotPromoted)
		}
		if published := meta.FindStatusCondition(p.state.Conditions, v1alpha1.ConditionPublished); published != nil && published.Status == metav1.ConditionFalse {
			ready.Message += "; not published: " + published.Message
		}
		return ready
	case worst == nil:
		return metav1.Condition{Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonNoModel, Message: "there is no model yet"}
	case worst.severity == running:
		return metav1.Condition{Status: metav1.ConditionUnknown, Reason: worst.reason, Message: worst.message}
	default:
		return metav1.Condition{Status: metav1.ConditionFalse, Reason: worst.reason, Message: worst.message}
	}
}

// setCondition sets a condition for the present generation, or removes it if nil.
func (p *pass) setCondition(conditionType string, condition *metav1.Condition) {
	if condition == nil {
		meta.RemoveStatusCondition(&p.state.Conditions, conditionType)
		return
	}
	condition.Type, condition.ObservedGeneration = conditionType, p.object.GetGeneration()
	condition.Message = strings.ToValidUTF8(condition.Message[:min(len(condition.Message), 4096)], "")
	meta.SetStatusCondition(&p.state.Conditions, *condition)
}

// reportPublishing copies the Node writer's latest report into the status. Until
// there is one for this generation, what the status says stands.
func (p *pass) reportPublishing() {
	publisher, ok := p.resource.(kinds.Publisher)
	if !ok {
		return
	}
	if publisher.Publish() == nil {
		publisher.SetNodeCounts(nil)
		p.setCondition(v1alpha1.ConditionPublished, nil)
		p.setCondition(v1alpha1.ConditionDrifted, nil)
	} else if report, ok := p.Reports.For(p.object); ok {
		publisher.SetNodeCounts(&report.Nodes)
		p.setCondition(v1alpha1.ConditionPublished, &metav1.Condition{Status: report.Status, Reason: report.Reason, Message: report.Message})
		p.reportDrift(report.Drift)
	}
}

func (p *pass) reportDrift(drift kinds.Drift) {
	switch {
	case drift.Message == "":
		p.setCondition(v1alpha1.ConditionDrifted, nil)
	case drift.Drifted:
		if !meta.IsStatusConditionTrue(p.state.Conditions, v1alpha1.ConditionDrifted) {
			p.notify(corev1.EventTypeWarning, v1alpha1.ReasonDrifted, "%s", drift.Message)
		}
		p.setCondition(v1alpha1.ConditionDrifted, &metav1.Condition{Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonDrifted, Message: drift.Message})
	default:
		p.setCondition(v1alpha1.ConditionDrifted, &metav1.Condition{Status: metav1.ConditionFalse, Reason: v1alpha1.ReasonAccurate, Message: drift.Message})
	}
}
