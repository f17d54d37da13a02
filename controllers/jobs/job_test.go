package jobs

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/internal/run"
)

var settings Settings

func task(t *testing.T, stage run.Stage, spec string) Task {
	t.Helper()
	manifest, err := yaml.YAMLToJSONStrict([]byte("{kind: EdgeClusterJob, metadata: {namespace: team, name: a, uid: one}, spec: {accelerator: CPU, " + spec + "}}"))
	if err != nil {
		t.Fatal(err)
	}
	kind, resource, err := registry.Decode(manifest)
	if err != nil {
		t.Fatal(err)
	}
	built := Task{Kind: kind, Resource: resource, Request: run.Request{Stage: stage, Run: "r", Task: "r"}}
	switch stage {
	case run.Collect:
		built.Request.Step = &run.Step{Node: run.Node{Name: "n1"}}
	case run.Answer:
		built.Request.Model = &v1alpha1.StoredModel{Bytes: 2 << 20}
	case run.Fit:
	}
	return built
}

func TestWhatAWorkerMounts(t *testing.T) {
	const secret = "data: {http: {url: 'http://example.org', secretName: token}}"
	for name, c := range map[string]struct {
		stage      run.Stage
		spec, want string
	}{
		"a ConfigMap":         {run.Fit, "data: {configMap: {name: d}}", "data"},
		"a Secret":            {run.Fit, secret, "credentials"},
		"no Secret to answer": {run.Answer, secret, "model(3 chunks)"},
		"two claims":          {run.Fit, "data: {pvc: {claimName: d}}, storage: {pvc: {claimName: s}}", "data(d) storage(s, writable)"},
		"one claim, once":     {run.Fit, "data: {pvc: {claimName: d}}, storage: {pvc: {claimName: d}}", "data(d, writable)"},
		"a node's own claim":  {run.Collect, "data: {pvc: {claimName: 'd-$(NODE)'}}, storage: {pvc: {claimName: s}}", "data(d-n1) scratch"},
	} {
		pod := settings.Job(task(t, c.stage, c.spec)).Spec.Template.Spec
		var volumes []string
		for _, volume := range pod.Volumes[1:] { // after the request
			switch claim := volume.PersistentVolumeClaim; {
			case claim != nil && claim.ReadOnly:
				volume.Name += "(" + claim.ClaimName + ")"
			case claim != nil:
				volume.Name += "(" + claim.ClaimName + ", writable)"
			case volume.Projected != nil:
				volume.Name += fmt.Sprintf("(%d chunks)", len(volume.Projected.Sources))
			}
			volumes = append(volumes, volume.Name)
		}
		if got := strings.Join(volumes, " "); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
		if writes := strings.Contains(c.want, "writable"); writes != (pod.SecurityContext.FSGroup != nil) {
			t.Errorf("%s: fsGroup is %v", name, pod.SecurityContext.FSGroup)
		}
	}
}

func TestDefaultResourcesYieldToTheUsers(t *testing.T) {
	for set, want := range map[string]string{
		"":                        "250m 256Mi 2Gi",
		"limits: {memory: 64Mi}":  "250m 0 64Mi",
		"requests: {memory: 8Gi}": "250m 8Gi 0",
		"limits: {cpu: 100m}":     "0 256Mi 2Gi",
	} {
		r := settings.Job(task(t, run.Fit, "training: {resources: {"+set+"}}")).Spec.Template.Spec.Containers[0].Resources
		if got := fmt.Sprint(r.Requests.Cpu(), r.Requests.Memory(), r.Limits.Memory()); got != want {
			t.Errorf("%q: requests and memory limit are %s, want %s", set, got, want)
		}
	}
}

func TestOnlyEditsThatShapeThePodReplaceAJob(t *testing.T) {
	plain := settings.Name(task(t, run.Fit, ""))
	for spec, replaces := range map[string]bool{
		"training: {nodeClass: cpu}": true, "data: {configMap: {name: other}}": true,
		"training: {schedule: '@daily'}": false, "storage: {keep: 5}": false,
	} {
		if got := settings.Name(task(t, run.Fit, spec)) != plain; got != replaces {
			t.Errorf("%s: replaces the Job: %v", spec, got)
		}
	}
}

func TestUsersLabelsCannotPassForJoulemaps(t *testing.T) {
	built := task(t, run.Collect, fmt.Sprintf("training: {labels: {team: a, %s: agent, %s: two}}", v1alpha1.ComponentLabel, v1alpha1.OwnerLabel))
	built.Resource.Object().SetName(strings.Repeat("long.", 50) + "one")
	job := settings.Job(built)
	if labels := job.Spec.Template.Labels; labels["team"] != "a" || labels[v1alpha1.ComponentLabel] != v1alpha1.ComponentWorker || labels[v1alpha1.OwnerLabel] != "one" {
		t.Errorf("the labels are %v", labels)
	}
	if problems := validation.IsDNS1123Label(job.Name); problems != nil {
		t.Errorf("%s: %s", job.Name, problems)
	}
}
