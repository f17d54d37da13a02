package kinds

import (
	"fmt"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// HardwareColumn is the column of each row's hardware type, in data that comes from nodes.
const HardwareColumn = "hardware_type"

// GroupOf returns a node's group: its hardware type for [HardwareColumn], and else its label of that name.
func GroupOf(node *corev1.Node, groupBy string) string {
	if groupBy != HardwareColumn {
		return node.Labels[groupBy]
	}
	if named := node.Labels[v1alpha1.HardwareTypeLabel]; named != "" {
		return named
	}
	// The instance type alone will not do: some distributions give all nodes the same.
	const processor = "feature.node.kubernetes.io/cpu-model." // from Node Feature Discovery
	parts := []string{
		node.Labels[corev1.LabelInstanceTypeStable], node.Labels[corev1.LabelArchStable],
		node.Labels[processor+"vendor_id"], node.Labels[processor+"family"], node.Labels[processor+"id"],
		fmt.Sprintf("%scpu-%ggi", node.Status.Capacity.Cpu(), installedGiB(node.Status.Capacity.Memory().AsApproximateFloat64())),
	}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "-")
}

// installedGiB rounds up to 1, 1.5, 2, 3, 4, 6 and so on, as the kernels of like machines keep back different amounts.
func installedGiB(bytes float64) float64 {
	gib := max(bytes/(1<<30), 1)
	power := math.Exp2(math.Ceil(math.Log2(gib)))
	if gib <= 0.75*power {
		return 0.75 * power
	}
	return power
}
