package training

import (
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

func TestFailureOf(t *testing.T) {
	const (
		terminating = "metadata: {deletionTimestamp: '2026-01-01T00:00:00Z'}, "
		going       = "containerStatuses: [{name: worker, state: {running: {}}}]"
		failedJob   = "status: {conditions: [{type: Failed, status: 'True'}]}"
	)
	ended := func(state string) string {
		return "status: {containerStatuses: [{name: worker, state: {terminated: {" + state + "}}}]}"
	}
	for name, c := range map[string]struct{ job, pod, reason, message string }{
		"no pod yet":           {},
		"at work":              {pod: "status: {" + going + "}"},
		"taken back by Kueue":  {job: "spec: {suspend: true}", pod: terminating + ended("exitCode: 1")},
		"bad input":            {"", ended("exitCode: 3, message: 'a.csv line 2'"), v1alpha1.ReasonInvalidInput, "a.csv line 2"},
		"a damaged model":      {"", ended("exitCode: 4, message: cut"), v1alpha1.ReasonModelDamaged, "cut"},
		"killed":               {"", ended("exitCode: 137, message: 'fitting, 40%'"), v1alpha1.ReasonRunFailed, "was killed"},
		"no result":            {"", ended("exitCode: 0"), v1alpha1.ReasonRunFailed, "left no result"},
		"late":                 {"", "status: {phase: Failed, reason: DeadlineExceeded}", v1alpha1.ReasonTimedOut, "spec.training.timeout"},
		"short of disk":        {"", "status: {phase: Failed, reason: Evicted, message: low on storage}", v1alpha1.ReasonRunFailed, "low on storage"},
		"deleted":              {"", terminating + ended("exitCode: 1, message: context canceled"), v1alpha1.ReasonRunFailed, "was deleted"},
		"gone without a trace": {failedJob, "", v1alpha1.ReasonRunFailed, "its pod is gone"},
		"on a dead node": {
			"", terminating + "status: {phase: Running, conditions: [{type: DisruptionTarget, status: 'True', reason: DeletionByTaintManager}], " + going + "}",
			v1alpha1.ReasonRunFailed, "evicted (DeletionByTaintManager)",
		},
	} {
		var job batchv1.Job
		var pod *corev1.Pod
		err := yaml.UnmarshalStrict([]byte("{"+c.job+"}"), &job)
		if err == nil && c.pod != "" {
			err = yaml.UnmarshalStrict([]byte("{"+c.pod+"}"), &pod)
		}
		if err != nil {
			t.Fatal(name, err)
		}
		got := failureOf(&job, pod, v1alpha1.Training{})
		if (got == nil) != (c.reason == "") || got != nil && (got.reason != c.reason || !strings.Contains(got.message, c.message)) {
			t.Errorf("%s: got %#v, want %s: %s", name, got, c.reason, c.message)
		}
	}
}
