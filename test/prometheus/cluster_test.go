//go:build e2e

package prometheus_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	promapi "github.com/prometheus/client_golang/api"
	promv1 "github.com/prometheus/client_golang/api/prometheus/v1"
	"github.com/prometheus/common/model"
	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

// fleetHistory has a metered node, named by its address, and two at 90% load without a meter.
// It runs on into the future, for the live passes.
func fleetHistory(meteredAddress string) past {
	data, busy := past{}, 0.0
	scrapes(time.Now().Add(10*time.Minute).Truncate(time.Second), 5*time.Second, 360, func(at time.Time, seconds float64) {
		share := float64(int(seconds)/5*37%100) / 100
		busy += 5 * share
		for instance, busy := range map[string]float64{meteredAddress: busy, "twin.example.org": 0.9 * seconds, "stranger": 0.9 * seconds} {
			data.add(at, busy, `node_cpu_seconds_total{cpu="0",mode="user",instance="%s:9100"}`, instance)
			data.add(at, seconds-busy, `node_cpu_seconds_total{cpu="0",mode="idle",instance="%s:9100"}`, instance)
		}
		data.add(at, 100+200*share, `ipmi_dcmi_power_consumption_current_watts{instance="%s:9290"}`, meteredAddress)
	})
	return data
}

func TestInACluster(t *testing.T) {
	t.Parallel()
	cluster, _, err := harness.StartSandbox(t.Context(), t.TempDir(), nil, map[string]map[string]string{
		"metered": nil, "twin": nil, "stranger": {corev1.LabelInstanceTypeStable: "other"},
	})
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, cluster.Sandbox.Stop()) })
	harness.Must(t, cluster.Install(t.Context()))

	var down atomic.Bool
	address := cluster.Kubectl(t, "get", "node", "metered", "-o", "jsonpath={.status.addresses[0].address}")
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(fleetHistory(address).serve(t).URL)))
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case down.Load():
			panic(http.ErrAbortHandler)
		case r.Header.Get("Authorization") != "Bearer s3cret":
			w.WriteHeader(http.StatusUnauthorized)
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(front.Close)
	cluster.Apply(t, "---\n{apiVersion: v1, kind: Secret, metadata: {name: token, namespace: joulemap-system, labels: {joulemap.dev/credential: 'true'}}, stringData: {token: s3cret}}")
	m := harness.Add[*v1alpha1.EnergyModel](t, cluster, fmt.Sprintf(`apiVersion: joulemap.dev/v1alpha1
kind: EnergyModel
metadata: {name: fleet, namespace: joulemap-system}
spec:
  data: {prometheus: {url: %[1]q, secretName: token, range: 15m, step: 5s}}
  publish: {prometheus: {url: %[1]q, secretName: token}, interval: 1s}`, front.URL))
	cluster.AwaitReady(t, m)
	if len(m.Status.Groups) != 1 || m.Status.PowerSource != "IPMI" {
		t.Errorf("the status is %+v", m.Status.EnergyFindings)
	}
	awaitMarks := func(node, marks string) {
		t.Helper()
		cluster.AwaitNode(t, node, func(node *corev1.Node) bool {
			return strings.HasPrefix(node.Annotations[v1alpha1.SourceAnnotation]+" "+node.Labels[v1alpha1.EnergyLevelKey]+".", marks)
		})
	}
	awaitMarks("metered", "measured ")
	awaitMarks("twin", "predicted 5.")
	mentions(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionPublished, v1alpha1.ReasonUnknownGroup), "stranger", "hardware type")

	t.Run("the dashboard has data", func(t *testing.T) { checkDashboard(t, cluster) })

	down.Store(true)
	awaitMarks("twin", " .")
	mentions(t, cluster.AwaitCondition(t, m, v1alpha1.ConditionPublished, v1alpha1.ReasonStaleInputs), "spec.publish.prometheus")
	down.Store(false)
	awaitMarks("twin", "predicted 5.")
}

// checkDashboard has a Prometheus scrape the manager as the ServiceMonitor would, and runs each panel's query.
func checkDashboard(t *testing.T, cluster *harness.Cluster) {
	cluster.Kubectl(t, "create", "serviceaccount", "prometheus")
	cluster.Kubectl(t, "create", "clusterrolebinding", "prometheus", "--clusterrole=joulemap-metrics-reader", "--serviceaccount="+harness.Trusted+":prometheus")
	manager := cluster.Kubectl(t, "-n", harness.System, "get", "pods", "-l", v1alpha1.ComponentLabel+"=manager", "-o", "jsonpath={.items[0].status.podIP}")
	job := func(name, token string) string {
		return fmt.Sprintf("\n- {job_name: %s, scheme: https, scrape_interval: 1s, tls_config: {insecure_skip_verify: true}, authorization: {credentials: %q}, static_configs: [{targets: ['%s:8443']}]}",
			name, strings.TrimSpace(token), manager)
	}
	server := prometheus(t, t.TempDir(), "scrape_configs:"+job("allowed", cluster.Kubectl(t, "create", "token", "prometheus"))+job("other", cluster.Kubectl(t, "create", "token", "default")))
	api := promv1.NewAPI(must(promapi.NewClient(promapi.Config{Address: server.URL})))

	var dashboard struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}
	harness.Must(t, json.Unmarshal(must(os.ReadFile(filepath.Join(harness.Root, "config", "chart", "files", "dashboard.json"))), &dashboard))
	queries := []string{`up{job="other"} == 0`, `leader_election_master_status{name="joulemap"} == 1`, `joulemap_condition{type="Published", status="False"}`}
	for _, panel := range dashboard.Panels {
		queries = append(queries, panel.Targets[0].Expr)
	}
	harness.Eventually(t, func() (failures error) {
		for _, query := range queries {
			if value, _, _, err := api.Query(t.Context(), query, time.Now()); err != nil || len(value.(model.Vector)) == 0 {
				failures = errors.Join(failures, err, fmt.Errorf("no data for %s", query))
			}
		}
		return failures
	})
}

func TestAlertRules(t *testing.T) {
	t.Parallel()
	if output, err := exec.Command("promtool", "test", "rules", "testdata/rules.yaml").CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}
