//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/joulemap/joulemap/api/v1alpha1"
	jobrun "github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/store"
	"github.com/joulemap/joulemap/test/harness"
)

// serveWebhook serves on loopback, which the API server of hack/cluster.sh shares with the tests.
func serveWebhook(t *testing.T, handler http.HandlerFunc) (admissionv1.WebhookClientConfig, *httptest.Server) {
	t.Helper()
	server := httptest.NewTLSServer(handler)
	t.Cleanup(func() { server.CloseClientConnections(); server.Close() })
	authority, err := cert.EncodeCertificates(server.Certificate())
	harness.Must(t, err)
	return admissionv1.WebhookClientConfig{URL: &server.URL, CABundle: authority}, server
}

func onCreate(resource string) []admissionv1.RuleWithOperations {
	return []admissionv1.RuleWithOperations{{
		Operations: []admissionv1.OperationType{admissionv1.Create},
		Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{resource}},
	}}
}

func TestASidecarThatNeverExitsHoldsNothingUp(t *testing.T) {
	needOwnCluster(t)
	t.Parallel()
	var injected atomic.Int32
	mesh := &admission.Webhook{Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
		injected.Add(1)
		proxy := corev1.Container{Name: "proxy", Image: "local/busybox:1", SecurityContext: jobrun.ContainerSecurity()}
		return admission.Patched("", webhook.JSONPatchOp{Operation: "add", Path: "/spec/containers/-", Value: proxy})
	})}
	config, _ := serveWebhook(t, mesh.ServeHTTP)
	injector := &admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "mesh"}, Webhooks: []admissionv1.MutatingWebhook{{
		Name: "mesh.example.org", AdmissionReviewVersions: []string{"v1"}, SideEffects: new(admissionv1.SideEffectClassNone),
		ClientConfig: config, ObjectSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"mesh": "on"}}, Rules: onCreate("pods"),
	}}}
	harness.Must(t, cluster.Create(t.Context(), injector))
	t.Cleanup(func() { _ = cluster.Delete(context.Background(), injector) })

	m := harness.Add[*v1alpha1.VMPerformanceModel](t, cluster, fmt.Sprintf(performanceModel, "meshed",
		"data: {configMap: {name: joulemap-samples, key: machines.csv}}, target: absent, forest: {trees: 10}, training: {labels: {mesh: 'on'}}"))
	if message := cluster.AwaitCondition(t, m, v1alpha1.ConditionStalled, v1alpha1.ReasonInvalidInput); !strings.Contains(message, `no column "absent"`) {
		t.Errorf("the worker's failure reads %q", message)
	}
	cluster.Edit(t, m, "spec: {target: ops_s}")
	cluster.AwaitReady(t, m)
	harness.Eventually(t, func() error {
		if pods := cluster.Workers(t, m); len(pods) > 0 {
			return fmt.Errorf("pod %s runs on", pods[0].Name)
		}
		return nil
	})
	if injected.Load() != 2 {
		t.Errorf("%d pods were given a sidecar, want 2", injected.Load())
	}
}

func TestTwoResourcesShareOneClaimForDataAndModels(t *testing.T) {
	t.Parallel()
	volume := cluster.Claim(t, "shared", edgeNode)
	harness.Must(t, os.WriteFile(filepath.Join(volume, "machines.csv"), []byte(harness.Sample(t, "data/machines.csv")), 0o644))
	var models []*v1alpha1.VMPerformanceModel
	for _, name := range []string{"shared-a", "shared-b"} {
		models = append(models, harness.Add[*v1alpha1.VMPerformanceModel](t, cluster, fmt.Sprintf(performanceModel, name,
			"data: {pvc: {claimName: shared, path: machines.csv}}, storage: {pvc: {claimName: shared}}, target: ops_s, forest: {trees: 10}")))
	}
	for _, m := range models {
		cluster.AwaitReady(t, m)
		_, err := store.ReadMounted(filepath.Join(volume, store.Path(m, m.Status.Model.Digest, store.ModelSuffix)), m.Status.Model.Digest)
		harness.Must(t, err)
	}
}
