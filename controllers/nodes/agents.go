package nodes

import (
	"context"
	"errors"
	"net"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// ErrNoAgent is why a node without a ready agent has no features.
var ErrNoAgent = errors.New("no agent is ready on it")

// Agents returns the address of each node's agent, among the pods of the installation's namespace.
func Agents(ctx context.Context, cache client.Reader, namespace string) (map[string]string, error) {
	var pods corev1.PodList
	err := cache.List(ctx, &pods, client.InNamespace(namespace),
		client.MatchingLabels{v1alpha1.ComponentLabel: v1alpha1.ComponentAgent}, client.UnsafeDisableDeepCopy)
	addresses := map[string]string{}
	for i := range pods.Items {
		pod := &pods.Items[i]
		if ports := pod.Spec.Containers[0].Ports; len(ports) > 0 && Serving(pod) {
			addresses[pod.Spec.NodeName] = net.JoinHostPort(pod.Status.PodIP, strconv.Itoa(int(ports[0].ContainerPort)))
		}
	}
	return addresses, err
}

// Serving reports whether a pod is ready, and not on its way out.
func Serving(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
		return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
	})
}
