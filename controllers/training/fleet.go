package training

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/jobs"
	"github.com/joulemap/joulemap/controllers/nodes"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// readsFleet reports whether the fit matches series from Prometheus to Nodes. A tenant's is not told of them.
func (p *pass) readsFleet() bool {
	_, historian := p.resource.(kinds.Historian)
	return historian && p.object.Source().Prometheus != nil && p.Trusted.Covers(p.object)
}

// saveFleet stores the list of Nodes where a task's Job mounts it. It is too long for the request.
func (p *pass) saveFleet(ctx context.Context, task jobs.Task) error {
	if task.Fleet == "" {
		return nil
	}
	all, err := nodes.All(ctx, p.cached)
	if err != nil {
		return err
	}
	groupBy := cmp.Or(p.resource.(kinds.Historian).History().GroupColumn, kinds.HardwareColumn)
	return p.configMaps.SaveResult(ctx, task.Request.Run, task.Fleet, &run.Result{Fleet: run.JSON(nodes.Identities(all, groupBy))})
}

// firstMetered returns the first ready node of each group whose agent has a meter.
func (p *pass) firstMetered(ctx context.Context, candidates []*corev1.Node, groupBy string) ([]*corev1.Node, error) {
	agents, err := nodes.Agents(ctx, p.cached, p.Namespace)
	if err != nil {
		return nil, err
	}
	var group errgroup.Group
	group.SetLimit(64)
	unmetered := slices.Repeat([]error{nodes.ErrNoAgent}, len(candidates))
	for i, node := range candidates {
		if agent := agents[node.Name]; agent != "" && nodes.Ready(node) {
			group.Go(func() error {
				// A node whose agent does not answer counts as one without an agent.
				if _, err := telemetry.ReadEnergy(ctx, agent); err == nil || errors.Is(err, telemetry.ErrNoMeter) {
					unmetered[i] = err
				}
				return nil
			})
		}
	}
	_ = group.Wait() // each outcome is in unmetered
	var chosen []*corev1.Node
	seen := map[string]bool{}
	for i, node := range candidates {
		if name := kinds.GroupOf(node, groupBy); unmetered[i] == nil && name != "" && !seen[name] {
			chosen, seen[name] = append(chosen, node), true
		}
	}
	if len(chosen) == 0 {
		return nil, p.poll(v1alpha1.ReasonNoMeter, "none of the %d selected nodes has a meter and a group; %s: %v",
			len(candidates), candidates[0].Name, cmp.Or(unmetered[0], nodes.ErrNoAgent))
	}
	return chosen, nil
}
