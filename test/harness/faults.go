package harness

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/store"
)

// Evict asks for a pod's eviction, as a drain does. The pod may be gone already.
func (c *Cluster) Evict(t testing.TB, pod *corev1.Pod) {
	t.Helper()
	Must(t, client.IgnoreNotFound(c.SubResource("eviction").Create(t.Context(), pod, &policyv1.Eviction{})))
}

// Spoil deletes a ConfigMap, which may be gone already, and with alter puts it back with one byte changed.
func (c *Cluster) Spoil(t testing.TB, name string, alter bool) {
	t.Helper()
	var configMap corev1.ConfigMap
	err := c.Get(t.Context(), client.ObjectKey{Namespace: Trusted, Name: name}, &configMap)
	if err == nil {
		err = c.Delete(t.Context(), &configMap)
	}
	if err == nil && alter {
		configMap.ResourceVersion = ""
		configMap.BinaryData[store.Key][0]++
		err = client.IgnoreAlreadyExists(c.Create(t.Context(), &configMap))
	}
	Must(t, client.IgnoreNotFound(err))
}

// DeleteNode deletes a Node. The function that it returns registers it again, with its labels but none of Joulemap's marks.
func (c *Cluster) DeleteNode(t testing.TB, name string) (restore func()) {
	t.Helper()
	node := c.AwaitNode(t, name, func(*corev1.Node) bool { return true })
	Must(t, c.Delete(t.Context(), node))
	maps.DeleteFunc(node.Labels, func(key, _ string) bool {
		return strings.HasPrefix(key, v1alpha1.GroupVersion.Group) && key != v1alpha1.NodeClassLabel
	})
	return func() {
		Must(t, c.Create(t.Context(), &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: node.Labels}, Status: node.Status}))
		c.AwaitNode(t, name, func(node *corev1.Node) bool { return len(node.Spec.Taints) == 0 })
	}
}

func lease() *coordinationv1.Lease {
	return &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{Namespace: System, Name: "joulemap"}}
}

// Leader waits until a manager holds the lease, and returns its pod. That is found by its
// host name, so this is not for a sandbox, whose pods share one.
func (c *Cluster) Leader(t testing.TB) *corev1.Pod {
	t.Helper()
	held, pod := lease(), &corev1.Pod{}
	c.Await(t, held, func() error {
		if holder := held.Spec.HolderIdentity; holder != nil && *holder != "" {
			name, _, _ := strings.Cut(*holder, "_")
			return c.Get(t.Context(), client.ObjectKey{Namespace: System, Name: name}, pod)
		}
		return fmt.Errorf("nobody holds the lease: %+v", held.Spec)
	})
	return pod
}

// EndLease spares a test the wait for a killed manager's lease to run out.
func (c *Cluster) EndLease(t testing.TB) {
	t.Helper()
	Must(t, client.IgnoreNotFound(c.Delete(t.Context(), lease())))
}

// ScaleManager sets the number of managers, and waits until just so many are ready.
func (c *Cluster) ScaleManager(t testing.TB, replicas int) {
	t.Helper()
	c.Kubectl(t, "-n", System, "scale", "deployment/joulemap-manager", fmt.Sprint("--replicas=", replicas))
	Eventually(t, func() error {
		ready := c.Kubectl(t, "-n", System, "get", "pods", "-l", v1alpha1.ComponentLabel+"=manager", "-o", `jsonpath={range .items[*]}{.status.containerStatuses[0].ready},{end}`)
		if ready != strings.Repeat("true,", replicas) {
			return fmt.Errorf("the managers' readiness is %s", ready)
		}
		return nil
	})
}
