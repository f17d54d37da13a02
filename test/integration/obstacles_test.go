package integration

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

func TestObstaclesAreNamedAndHeal(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		data, spec, reason, named string
		mend                      func(t *testing.T)
	}{
		"configmap": {"configMap: {name: late}", "", v1alpha1.ReasonDataNotFound, "ConfigMap late", func(t *testing.T) {
			cluster.PutFiles(t, "late", map[string]string{"a.csv": energyCSV(t)})
		}},
		"node": {sampleData, "training: {selector: {matchLabels: {late: here}}}", v1alpha1.ReasonUnschedulable, "selector", func(t *testing.T) {
			cluster.Kubectl(t, "label", "node", "cpu-1", "late=here")
		}},
		"claim": {sampleData, "storage: {pvc: {claimName: late}}", v1alpha1.ReasonUnschedulable, `"late" not found`, func(t *testing.T) {
			cluster.Claim(t, "late", "")
		}},
		"runtimeclass": {sampleData, "training: {runtimeClassName: late}", v1alpha1.ReasonPodRefused, `RuntimeClass "late" not found`, func(t *testing.T) {
			cluster.Apply(t, "---\n{apiVersion: node.k8s.io/v1, kind: RuntimeClass, metadata: {name: late}, handler: runc}")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := addEnergyModel(t, "no-"+name, c.data, c.spec)
			mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, c.reason), c.named)
			c.mend(t)
			cluster.AwaitReady(t, m)
		})
	}
}

func TestQuotaIsNamedAndHeals(t *testing.T) {
	t.Parallel()
	cluster.Kubectl(t, "create", "namespace", "rationed")
	cluster.Kubectl(t, "-n", "rationed", "create", "quota", "none", "--hard=pods=0")
	cluster.Kubectl(t, "-n", "rationed", "wait", "--for=jsonpath={.status.hard.pods}=0", "quota/none")
	m := harness.Add[*v1alpha1.EnergyModel](t, cluster, inNamespace("rationed", energyModel("rationed", serveEnergyCSV(t).data("/"), "")))
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, v1alpha1.ReasonPodRefused), "exceeded quota: none")
	cluster.Kubectl(t, "-n", "rationed", "delete", "quota", "none")
	cluster.AwaitReady(t, m)
}

func inNamespace(namespace, manifest string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {namespace: "+namespace+", ", 1)
}

func TestChildrenAreDistinctAndInheritNothing(t *testing.T) {
	t.Parallel()
	prefix := strings.Repeat("long.", 50)
	names := map[string]bool{}
	for _, suffix := range []string{"one", "two"} {
		manifest := strings.Replace(energyModel(prefix+suffix, sampleData, "training: {labels: {kueue.x-k8s.io/queue-name: night}}"), "metadata: {",
			"metadata: {labels: {app.kubernetes.io/instance: app}, annotations: {argocd.argoproj.io/tracking-id: app}, ", 1)
		m := harness.Add[*v1alpha1.EnergyModel](t, cluster, manifest)
		cluster.AwaitReady(t, m)
		job := cluster.Jobs(t, m)[0]
		harness.Must(t, equal("the Job's queue", job.Labels["kueue.x-k8s.io/queue-name"], "night"))
		children := []metav1.ObjectMeta{job.ObjectMeta, job.Spec.Template.ObjectMeta}
		for _, configMap := range configMaps(t, m, "") {
			children = append(children, configMap.ObjectMeta)
		}
		for _, child := range children {
			if child.Labels["app.kubernetes.io/instance"] != "" || child.Annotations["argocd.argoproj.io/tracking-id"] != "" {
				t.Errorf("%s has inherited: %v %v", child.Name, child.Labels, child.Annotations)
			}
			names[child.Name] = true
		}
	}
	harness.Must(t, equal("distinct names, with the pod template's empty one,", len(names), 7))
}

func TestOnlyALabelledSecretIsSent(t *testing.T) {
	t.Parallel()
	server := serveEnergyCSV(t)
	data := fmt.Sprintf("http: {url: %q, secretName: token}", server.URL+"/private")
	add := func(namespace string) *v1alpha1.EnergyModel {
		cluster.Kubectl(t, "-n", namespace, "create", "secret", "generic", "token", "--from-literal=token=s3cret")
		return harness.Add[*v1alpha1.EnergyModel](t, cluster, inNamespace(namespace, energyModel("private", data, "")))
	}
	own, tenants := add(harness.System), add(harness.Tenant)
	mention(t, cluster.AwaitCondition(t, own, v1alpha1.ConditionReady, v1alpha1.ReasonCredentialRefused), v1alpha1.CredentialLabel)
	mention(t, cluster.AwaitCondition(t, tenants, v1alpha1.ConditionReady, v1alpha1.ReasonCredentialRefused), "credentialNamespaces")
	harness.Must(t, equal("downloads", server.downloads.Load(), 0))

	cluster.Kubectl(t, "-n", harness.System, "label", "secret", "token", v1alpha1.CredentialLabel+"=true")
	cluster.AwaitReady(t, own)
	if shown := cluster.Kubectl(t, "-n", harness.System, "get", "energymodels,events,jobs", "-o", "yaml") + cluster.ManagerLog(t.Context()); strings.Contains(shown, "s3cret") {
		t.Error("the token shows in a status, an event, a Job or the log")
	}
}

func TestManagerCanChangeOnlyItsOwnNodeKeys(t *testing.T) {
	t.Parallel()
	as := func(args ...string) error {
		_, err := cluster.Run(t.Context(), "", append(args, "--as=system:serviceaccount:"+harness.System+":joulemap-manager")...)
		return err
	}
	patch := func(patch string) error {
		config := *cluster.Config
		config.Impersonate.UserName = "system:serviceaccount:" + harness.System + ":joulemap-manager"
		manager, err := client.New(&config, client.Options{})
		harness.Must(t, err)
		node := cluster.AwaitNode(t, "cpu-1", anyNode)
		return manager.Patch(t.Context(), node, client.RawPatch("application/merge-patch+json", []byte(patch)), client.DryRunAll)
	}
	harness.Must(t, patch(`{"metadata": {"labels": {"joulemap.dev/energy-level": "1"}}}`))
	for _, forbidden := range []string{
		`{"metadata": {"labels": {"pool": "gpu"}}}`,
		`{"metadata": {"labels": {"kubernetes.io/arch": null}}}`,
		`{"metadata": {"annotations": {"example.org/a": "b"}}}`,
		`{"spec": {"unschedulable": true}}`,
	} {
		mention(t, fmt.Sprint(patch(forbidden)), "may change only joulemap.dev/")
	}
	if err := errors.Join(as("auth", "can-i", "get", "secrets", "-n", harness.System), as("auth", "can-i", "list", "pods", "-A")); err != nil {
		t.Error(err)
	}
	for _, right := range []string{"get secrets -A", "list secrets -n " + harness.System, "create nodes", "delete nodes", "create pods -A"} {
		if as(append([]string{"auth", "can-i"}, strings.Fields(right)...)...) == nil {
			t.Errorf("the manager may %s", right)
		}
	}
}
