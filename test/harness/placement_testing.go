package harness

import (
	"context"
	"fmt"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/placement"
)

// PublishCurve has an EnergyModel tell a node that it draws 100 W idle and this
// much more for each percent of CPU. It waits until the node has an energy cost.
func (c *Cluster) PublishCurve(t testing.TB, node string, wattsPerPercent float64) {
	t.Helper()
	var data strings.Builder
	data.WriteString("cpu_busy_percent,power_w\n")
	for row := range 303 {
		load := float64(row * 37 % 101)
		fmt.Fprintf(&data, "%v,%.1f\n", load, 100+wattsPerPercent*load)
	}
	name := "curve-" + node
	c.PutFiles(t, name, map[string]string{"data.csv": data.String()})
	c.AwaitReady(t, Add[*v1alpha1.EnergyModel](t, c, fmt.Sprintf(`
apiVersion: joulemap.dev/v1alpha1
kind: EnergyModel
metadata: {name: %[1]s}
spec:
  data: {configMap: {name: %[1]s, key: data.csv}}
  algorithm: Forest
  publish: {selector: {matchLabels: {kubernetes.io/hostname: %[2]s}}, interval: 1s}
`, name, node)))
	c.AwaitNode(t, node, func(n *corev1.Node) bool {
		return strings.Contains(n.Annotations[v1alpha1.ModelAnnotation], name) && n.Labels[v1alpha1.EnergyCostLabel] != ""
	})
}

// Place runs a Deployment in the namespace default, and returns how many of its pods
// each node was given. wish is the placement label's value. It is gone on return.
func (c *Cluster) Place(t testing.TB, replicas int32, wish string, spec corev1.PodSpec) map[string]int {
	t.Helper()
	pods, remove := c.Deploy(t, replicas, wish, spec)
	defer remove()
	counts := map[string]int{}
	for _, pod := range pods {
		counts[pod.Spec.NodeName]++
	}
	return counts
}

// Deploy is Place for pods that stay until remove is called.
func (c *Cluster) Deploy(t testing.TB, replicas int32, wish string, spec corev1.PodSpec) (bound []corev1.Pod, remove func()) {
	t.Helper()
	labels := map[string]string{"app": "placed", v1alpha1.PlacementLabel: wish}
	spec.TerminationGracePeriodSeconds = new(int64(0))
	deployment := &appsv1.Deployment{
		ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, GenerateName: "placed-"},
		Spec: appsv1.DeploymentSpec{
			Replicas: &replicas, Selector: &metav1.LabelSelector{MatchLabels: labels},
			Template: corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labels}, Spec: spec},
		},
	}
	Must(t, c.Create(t.Context(), deployment))
	t.Cleanup(func() { _ = c.Delete(context.Background(), deployment) })
	await := func(count int32, options ...client.ListOption) []corev1.Pod {
		var pods corev1.PodList
		Eventually(t, func() error {
			err := c.List(t.Context(), &pods, append(options, client.InNamespace(metav1.NamespaceDefault), client.MatchingLabels(labels))...)
			if err == nil && len(pods.Items) != int(count) {
				err = fmt.Errorf("%d pods, want %d", len(pods.Items), count)
			}
			return err
		})
		return pods.Items
	}
	return await(replicas, client.MatchingFieldsSelector{Selector: placement.BoundPods}), func() {
		Must(t, c.Delete(t.Context(), deployment))
		await(0)
	}
}
