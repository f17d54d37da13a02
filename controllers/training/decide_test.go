package training

import (
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

func TestWhyTrain(t *testing.T) {
	now := time.Now()
	newest := &v1alpha1.StoredModel{Inputs: "a", RetrainToken: "1", Location: "configmap://team/rack"}
	for name, c := range map[string]struct {
		want   goal
		newest *v1alpha1.StoredModel
		due    time.Time
		reason string
	}{
		"no model":      {goal{Inputs: "a"}, nil, time.Time{}, v1alpha1.ReasonNoModel},
		"up to date":    {goal{Inputs: "a", Token: "1"}, newest, now.Add(time.Second), ""},
		"token removed": {goal{Inputs: "a"}, newest, time.Time{}, ""},
		"new token":     {goal{Inputs: "a", Token: "2"}, newest, time.Time{}, v1alpha1.ReasonRetrainRequested},
		"new inputs":    {goal{Inputs: "b", Token: "2"}, newest, now, v1alpha1.ReasonInputsChanged},
		"new claim":     {goal{Inputs: "a", Claim: "models"}, newest, time.Time{}, v1alpha1.ReasonStorageChanged},
		"due":           {goal{Inputs: "a"}, newest, now, v1alpha1.ReasonScheduled},
	} {
		if got := whyTrain(c.want, c.newest, c.due, now); got != c.reason {
			t.Errorf("%s: got %q, want %q", name, got, c.reason)
		}
	}
}

func TestOnlyASidecarOutlivesTheWorker(t *testing.T) {
	ended, going := corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}, corev1.ContainerState{Running: &corev1.ContainerStateRunning{}}
	for want, states := range map[bool][2]corev1.ContainerState{true: {ended, going}, false: {going, ended}} {
		pod := &corev1.Pod{Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{{Name: "worker", State: states[0]}, {Name: "proxy", State: states[1]}}}}
		if outlivesWorker(pod) != want {
			t.Errorf("%+v: want %v", states, want)
		}
	}
}
