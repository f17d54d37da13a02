package training

import (
	"context"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/nodes"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

// maxHosts keeps a request within the size of an annotation. A worker that
// lands on a node beyond them reports its energy as unknown.
const maxHosts = 2000

// hosts tells a worker, which cannot read Nodes or Pods, of the nodes that it may land on.
func (p *pass) hosts(ctx context.Context, request run.Request) (map[string]run.Host, error) {
	metered, ok := p.resource.(kinds.Metered)
	if request.Step == nil && (request.Stage != run.Fit || !ok || !metered.Metered()) {
		return nil, nil
	}
	candidates, err := p.workerNodes(ctx, nil)
	if err != nil {
		return nil, err
	}
	if request.Step != nil {
		candidates = slices.DeleteFunc(candidates, func(node *corev1.Node) bool { return node.Name != request.Step.Node.Name })
	}
	agents, err := nodes.Agents(ctx, p.cached, p.Namespace)
	hosts := map[string]run.Host{}
	for _, node := range candidates[:min(len(candidates), maxHosts)] {
		host := run.Host{Agent: agents[node.Name], GPU: !node.Status.Capacity.Name(run.GPUResource, "").IsZero()}
		if watts, err := strconv.ParseFloat(node.Labels[v1alpha1.TDPLabel], 64); err == nil && watts > 0 && !math.IsInf(watts, 0) {
			host.TDPWatts = watts
		}
		hosts[run.Hash(node.Name)] = host
	}
	return hosts, err
}
