package placement

import (
	"encoding/json"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// DefaultCeiling is the share of a node's CPUs that placement fills.
const DefaultCeiling = 0.8

// Node is what placement knows of a node.
type Node struct {
	Name string
	// Capacity is its CPU, and Requested what its pods ask for, in thousandths.
	Capacity, Requested int64
	// Curve is nil for a node with no model.
	Curve *Curve
	// Scope is what Curve measures. Curves of different scopes are never compared.
	Scope string
	// Work is what the whole node gets done, in units of Benchmark, or 0 if unknown.
	Work      float64
	Benchmark string
	// Level and Rank are its energy-level and energy-cost labels, or 0.
	Level, Rank int
}

// NewNode describes a node by its own annotations, or by those that it is about
// to get. A mark that cannot be read counts as missing.
func NewNode(node *corev1.Node, annotations map[string]string) *Node {
	n := &Node{
		Name:     node.Name,
		Capacity: node.Status.Capacity.Cpu().MilliValue(),
		Scope:    annotations[v1alpha1.PowerScopeAnnotation],
		Level:    positive(node.Labels[v1alpha1.EnergyLevelKey]),
		Rank:     positive(node.Labels[v1alpha1.EnergyCostLabel]),
	}
	if n.Capacity > 0 {
		n.Curve = ParseCurve(annotations[v1alpha1.PowerCurveAnnotation])
	}
	const least, most = 1e-100, 1e100 // so that ratios stay finite
	var performance v1alpha1.Performance
	if json.Unmarshal([]byte(annotations[v1alpha1.PerformanceAnnotation]), &performance) == nil && performance.Value > least && performance.Value < most {
		n.Work, n.Benchmark = performance.Value, performance.Target
		if performance.Better == string(v1alpha1.BetterLower) {
			n.Work = 1 / performance.Value
		}
	}
	return n
}

func positive(label string) int {
	value, _ := strconv.Atoi(label) // 0 unless it is a number
	return max(value, 0)
}

// Watts returns the node's power with this much of its CPU in use.
func (n *Node) Watts(used int64) float64 {
	return n.Curve.Watts(float64(used) / float64(n.Capacity))
}

// Room returns the CPU that is left under the ceiling.
func (n *Node) Room(ceiling float64) int64 {
	return n.limit(ceiling) - n.Requested
}

func (n *Node) limit(ceiling float64) int64 {
	return max(int64(ceiling*float64(n.Capacity)+0.5), 1)
}

// cost returns the watts that a unit of work adds, on average, from idle to the ceiling.
func (n *Node) cost(ceiling, speed float64) float64 {
	limit := n.limit(ceiling)
	return 1000 * (n.Watts(limit) - n.Curve[0]) / float64(limit) / speed
}

// stretch looks ahead from a load, by at least request and at most to the ceiling.
// It returns the fewest watts per CPU that can be had, and the load that gives them.
//
// Curves are often steepest at the start, so the watts of the next pod alone would
// keep work off the nodes that do it best. Some steepen again towards full load.
func (n *Node) stretch(from, request int64, ceiling float64) (slope float64, to int64) {
	nearest := from + max(request, 1)
	to = max(n.limit(ceiling), nearest)
	start := n.Watts(from)
	slope = (n.Watts(to) - start) / float64(to-from)
	consider := func(end int64, watts float64) {
		if shorter := (watts - start) / float64(end-from); coarse(shorter) < coarse(slope) {
			slope, to = shorter, end
		}
	}
	// Between the curve's points it is straight, so only they and the two ends can be least.
	for tenth := min(10*(to-1)/n.Capacity, 10); n.Capacity*tenth/10 > nearest; tenth-- {
		consider(n.Capacity*tenth/10, n.Curve[tenth])
	}
	consider(nearest, n.Watts(nearest))
	return 1000 * slope, to
}

// coarse keeps rounding from deciding between the points of one straight line.
func coarse(cost float64) float32 { return float32(cost) }

// byScope returns the nodes that have a curve, in groups that may be compared.
func byScope(nodes []*Node) (groups [][]*Node) {
	for _, node := range nodes {
		if node.Curve == nil {
			continue
		}
		i := slices.IndexFunc(groups, func(group []*Node) bool { return group[0].Scope == node.Scope })
		if i < 0 {
			i, groups = len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], node)
	}
	return groups
}

// speeds returns the work that one CPU of each node does, where the median is 1.
// Only the benchmark that covers most nodes counts. The other nodes get 1.
func speeds(nodes []*Node) []float64 {
	covered, common := map[string]int{}, ""
	for _, node := range nodes {
		if node.Work == 0 {
			continue
		}
		covered[node.Benchmark]++
		if lead := covered[node.Benchmark] - covered[common]; lead > 0 || lead == 0 && node.Benchmark < common {
			common = node.Benchmark
		}
	}
	result, known := make([]float64, len(nodes)), make([]float64, 0, covered[common])
	for i, node := range nodes {
		if node.Work > 0 && node.Benchmark == common {
			result[i] = node.Work / float64(node.Capacity)
			known = append(known, result[i])
		}
	}
	typical := median(known)
	for i, speed := range result {
		if result[i] = 1; speed > 0 {
			result[i] = speed / typical
		}
	}
	return result
}

// median sorts values, and returns the lower middle one, or 0 if there are none.
func median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[(len(values)-1)/2]
}
