package integration

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

func TestATenantsSpecStaysInItsNamespace(t *testing.T) {
	t.Parallel()
	cluster.Kubectl(t, "-n", harness.Tenant, "create", "rolebinding", "analyst", "--clusterrole=joulemap-edit", "--user=analyst")
	apply := func(namespace, data, spec string) error {
		_, err := cluster.Run(t.Context(), inNamespace(namespace, energyModel("analyst", data, spec)), "apply", "--as=analyst", "--dry-run=server", "-f", "-")
		return err
	}
	harness.Eventually(t, func() error { return apply(harness.Tenant, sampleData, "") })
	mention(t, fmt.Sprint(apply(harness.Trusted, sampleData, "")), "forbidden")
	for _, c := range []struct{ data, spec, refusal string }{
		{"configMap: {name: joulemap-samples, namespace: trusted}", "", `unknown field "spec.data.configMap.namespace"`},
		{"configMap: {name: trusted/joulemap-samples}", "", "spec.data.configMap.name"},
		{"pvc: {claimName: data, path: a/../../b.csv}", "", "must stay inside the volume"},
		{"http: {url: 'file:///b.csv'}", "", "must be an http or https URL"},
		{sampleData, "training: {serviceAccountName: default}", `unknown field "spec.training.serviceAccountName"`},
	} {
		mention(t, fmt.Sprint(apply(harness.Tenant, c.data, c.spec)), c.refusal)
	}
	// The status says what the manager serves, so a tenant may not write it.
	if _, err := cluster.Run(t.Context(), "", "-n", harness.Tenant, "auth", "can-i", "patch", "energymodels", "--subresource=status", "--as=analyst"); err == nil {
		t.Error("a tenant may write a status")
	}

	m := harness.Add[*v1alpha1.EnergyModel](t, cluster, inNamespace(harness.Tenant, energyModel("neighbour", sampleData, "")))
	mention(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionReady, v1alpha1.ReasonDataNotFound), "there is no ConfigMap joulemap-samples")
}

func TestATenantCannotMakeTheManagerCallAURL(t *testing.T) {
	t.Parallel()
	addPoolNode(t, "called-1", "called", lightLoad)
	prometheus := serveEnergyCSV(t) // it only counts
	publish := fmt.Sprintf("publish: {selector: {matchLabels: {pool: called}}, interval: 1s, prometheus: {url: %q}}", prometheus.URL)
	m := harness.Add[*v1alpha1.EnergyModel](t, cluster, inNamespace(harness.Tenant, energyModel("caller", serveEnergyCSV(t).data("/"), publish)))
	cluster.AwaitReady(t, m)
	cluster.AwaitCondition(t, m, v1alpha1.ConditionPublished, v1alpha1.ReasonUntrustedNamespace)
	harness.Must(t, errors.Join(equal("calls", prometheus.downloads.Load(), 0), equal("whether the node is clean", unmarked(cluster.AwaitNode(t, "called-1", anyNode)), true)))

	addEnergyModel(t, "caller", sampleData, publish)
	harness.Eventually(t, func() error {
		return equal("whether a trusted resource's calls are counted", prometheus.downloads.Load() > 0, true)
	})

	// A worker may create ConfigMaps there, and no more.
	account := "--as=system:serviceaccount:" + harness.Tenant + ":" + cluster.Jobs(t, m)[0].Spec.Template.Spec.ServiceAccountName
	for right, allowed := range map[string]bool{
		"create configmaps -n tenant": true, "get configmaps -n tenant": false, "get secrets -n tenant": false, "create configmaps -n trusted": false, "get nodes": false,
	} {
		_, err := cluster.Run(t.Context(), "", append([]string{"auth", "can-i", account}, strings.Fields(right)...)...)
		harness.Must(t, equal("whether a worker may "+right, err == nil, allowed))
	}
}

func TestATenantRunsNoImageOfItsOwn(t *testing.T) {
	t.Parallel()
	// A pin to a model on a volume calls for a Job even though nothing is trained.
	pin := fmt.Sprintf("pin: 'sha256:%064d', storage: {pvc: {claimName: models}}, ", 0)
	for name, spec := range map[string]string{"own-image": "", "own-image-pinned": pin} {
		job := addEdgeJob(t, "namespace: tenant, name: "+name, pumpsData+spec+"image: 'own:1'")
		mention(t, cluster.AwaitCondition(t, job, v1alpha1.ConditionStalled, v1alpha1.ReasonUntrustedNamespace), "run its own image")
		if job.Status.Run != nil || job.Status.Query != nil || len(cluster.Jobs(t, job)) > 0 {
			t.Errorf("%s has work under way: %+v", name, job.Status.LifecycleStatus)
		}
	}
	benchmark := harness.Add[*v1alpha1.VMPerformanceModel](t, cluster, `apiVersion: joulemap.dev/v1alpha1
kind: VMPerformanceModel
metadata: {namespace: tenant, name: own-image}
spec: {data: {benchmark: {image: 'own:1', command: [measure]}}}`)
	cluster.AwaitCondition(t, benchmark, v1alpha1.ConditionStalled, v1alpha1.ReasonUntrustedNamespace)
	harness.Must(t, equal("Jobs", len(cluster.Jobs(t, benchmark)), 0))
}

func TestNoRoleHasAWildcard(t *testing.T) {
	t.Parallel()
	var roles rbacv1.ClusterRoleList
	harness.Must(t, cluster.List(t.Context(), &roles))
	own, broad := 0, regexp.MustCompile(`\*|escalate|bind\b|impersonate`)
	for _, role := range roles.Items {
		if strings.HasPrefix(role.Name, "joulemap-") {
			own++
			harness.Must(t, equal("what is too broad in "+role.Name, broad.FindString(fmt.Sprint(role.Rules)), ""))
		}
	}
	if own < 3 {
		t.Errorf("found only %d roles", own)
	}
}
