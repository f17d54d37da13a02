package integration

import (
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

// The tests of this file watch the whole manager, so they do not run in parallel.

func managerMetrics(t *testing.T) string {
	t.Helper()
	host := cluster.Kubectl(t, "-n", harness.System, "get", "pods", "-l", v1alpha1.ComponentLabel+"=manager", "-o", "jsonpath={.items[0].status.podIP}")
	administrator, err := rest.HTTPClientFor(&rest.Config{BearerToken: cluster.Config.BearerToken, TLSClientConfig: rest.TLSClientConfig{Insecure: true}})
	harness.Must(t, err)
	response, err := administrator.Get("https://" + host + ":8443/metrics")
	harness.Must(t, err)
	text, err := io.ReadAll(response.Body)
	harness.Must(t, errors.Join(err, response.Body.Close()))
	return string(text)
}

func heapMiB(t *testing.T) float64 {
	t.Helper()
	bytes, err := strconv.ParseFloat(regexp.MustCompile(`(?m)^go_memstats_heap_alloc_bytes (.+)$`).FindStringSubmatch(managerMetrics(t))[1], 64)
	harness.Must(t, err)
	return bytes / (1 << 20)
}

func TestWhatComesAndGoesLeavesNothingInTheManager(t *testing.T) {
	const nodes = 30
	m := addEnergyModel(t, "churn", "curve: {watts: [100, 200]}", publishTo("churn"))
	cluster.AwaitReady(t, m)
	before, pool := heapMiB(t), client.MatchingLabels{"pool": "churn"}
	began := time.Now()
	await := func(selected int32) {
		cluster.Await(t, m, func() error {
			if m.Status.Nodes == nil {
				return errors.New("no counts yet")
			}
			return equal("selected nodes", m.Status.Nodes.Selected, selected)
		})
	}
	// These are 18 MB that the cache must let go of, and 18 MB that it must never hold.
	for round := range 3 {
		for i := range nodes {
			harness.Must(t, cluster.Create(t.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{
				Name: fmt.Sprintf("churn-%d-%d", round, i), Labels: pool, Annotations: map[string]string{"joulemap.dev/ballast": fmt.Sprintf("%0200000d", round*nodes+i)},
			}}))
		}
		await(nodes)
		harness.Must(t, cluster.DeleteAllOf(t.Context(), &corev1.Node{}, pool))
		await(0)
	}
	for i := range 20 {
		harness.Must(t, cluster.Create(t.Context(), &corev1.ConfigMap{
			ObjectMeta: metav1.ObjectMeta{Namespace: harness.Tenant, Name: fmt.Sprint("unrelated-", i), Labels: pool}, BinaryData: map[string][]byte{"data": make([]byte, 900e3)},
		}))
	}
	addPoolNode(t, "churn-last", "churn", lightLoad)
	cluster.AwaitNode(t, "churn-last", atLevel("1"))
	mention(t, managerMetrics(t), `joulemap_node_watts{model="trusted/churn",node="churn-last"}`)
	requests, err := cluster.ManagerRequests(began, time.Now())
	harness.Must(t, err)
	if len(requests) == 0 || strings.Contains(fmt.Sprint(requests), "list ") {
		t.Errorf("as nodes came and went, the manager asked %v", requests)
	}

	harness.Must(t, cluster.Delete(t.Context(), m))
	harness.Eventually(t, func() error {
		if grown := heapMiB(t) - before; grown > 10 {
			return fmt.Errorf("the heap has grown by %.0f MiB", grown)
		}
		return equal("series of the resource and its nodes", strings.Count(managerMetrics(t), "churn"), 0)
	})
	harness.Must(t, cluster.DeleteAllOf(t.Context(), &corev1.ConfigMap{}, client.InNamespace(harness.Tenant), pool))
}

func TestWhenNothingChangesNothingIsAsked(t *testing.T) {
	addPoolNode(t, "still-1", "still", lightLoad)
	m := addEnergyModel(t, "still", sampleData, publishTo("still"))
	cluster.AwaitCondition(t, m, v1alpha1.ConditionPublished, v1alpha1.ReasonPublished)
	harness.Eventually(t, func() error {
		began := time.Now()
		time.Sleep(3 * time.Second) // three passes over the nodes
		requests, err := cluster.ManagerRequests(began, time.Now())
		if len(requests) > 0 {
			return fmt.Errorf("the manager asked %v", requests)
		}
		return err
	})
}
