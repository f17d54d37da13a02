package edge

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
)

const (
	maxListedNodes = 200
	mixed          = string(v1alpha1.EnergyMixed)
)

// measured returns the status fields that name nodes. warnings are the model's own.
func (f *fleet) measured(warnings []string) v1alpha1.EdgeFindings {
	nodes := make([]v1alpha1.EdgeNode, len(f.members))
	for i, s := range f.members {
		nodes[i] = s.Node
	}
	rank(nodes)
	findings := v1alpha1.EdgeFindings{Computation: total(nodes)}
	all := slices.Concat(f.failed, nodes)
	if len(f.failed) > 0 {
		warnings = append(warnings, fmt.Sprintf("%d of %d nodes are not in the model; %s: %s", len(f.failed), len(all), f.failed[0].Name, f.failed[0].Failure))
	}
	if len(all) > maxListedNodes {
		warnings = append(warnings, fmt.Sprintf("status.nodes lists %d of %d nodes", maxListedNodes, len(all)))
	}
	dropped, notes := f.notes()
	findings.Nodes, findings.DroppedRows, findings.Warnings = all[:min(len(all), maxListedNodes)], dropped, slices.Concat(warnings, notes)
	return findings
}

// rank sets each node's ratios to the best, and puts the costliest first.
func rank(nodes []v1alpha1.EdgeNode) {
	seconds, joules := math.Inf(1), math.Inf(1)
	for _, node := range nodes {
		seconds, joules = min(seconds, cmp.Or(node.Seconds, seconds)), min(joules, cmp.Or(node.EnergyJoules, joules))
	}
	for i := range nodes {
		nodes[i].TimeRatio, nodes[i].EnergyRatio = kinds.Round(nodes[i].Seconds/seconds, 3), kinds.Round(nodes[i].EnergyJoules/joules, 3)
	}
	slices.SortStableFunc(nodes, func(a, b v1alpha1.EdgeNode) int {
		return cmp.Or(cmp.Compare(b.EnergyJoules, a.EnergyJoules), cmp.Compare(b.Seconds, a.Seconds))
	})
}

// total adds up the energy of ranked nodes, and says what they have in common.
func total(nodes []v1alpha1.EdgeNode) v1alpha1.Computation {
	first := nodes[0]
	sum := v1alpha1.Computation{Accelerator: first.Accelerator, EnergySource: first.EnergySource, EnergyScope: first.EnergyScope}
	sources := map[v1alpha1.EnergySource]int{}
	for _, node := range nodes {
		sum.EnergyJoules += node.EnergyJoules
		sources[node.EnergySource]++
		if node.Accelerator != first.Accelerator {
			sum.Accelerator = mixed
		}
		if node.EnergySource != first.EnergySource || node.EnergyScope != first.EnergyScope {
			sum.EnergySource, sum.EnergyScope = v1alpha1.EnergyMixed, ""
		}
	}
	sum.EnergyJoules = kinds.Round(sum.EnergyJoules, 4)
	sum.EnergyReason = fmt.Sprintf("the sum over %d nodes: %d measured, %d by TDP, %d unknown and not counted",
		len(nodes), sources[v1alpha1.EnergyMeasured], sources[v1alpha1.EnergyTDP], sources[v1alpha1.EnergyUnknown])
	return sum
}
