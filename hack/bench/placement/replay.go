package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/placement"
)

// readings holds a fleet's true power, and its fullest node, at each load.
type readings [len(loads)]struct{ watts, fullestPercent float64 }

// replay sends a fleet's history through a new scheduler, and leaves the cluster empty.
func (c *cluster) replay(ctx context.Context, f *fleet, w way) (result readings, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	nodes, truth := f.nodes(w.mistaken)
	if err := c.addNodes(ctx, nodes); err != nil {
		return result, err
	}
	defer func() {
		err = errors.Join(err, c.DeleteAllOf(ctx, &corev1.Pod{}, client.InNamespace(metav1.NamespaceDefault)), c.DeleteAllOf(ctx, &corev1.Node{}))
	}()
	url := ""
	if w.extender != nil {
		var stop func()
		if url, stop, err = w.extender(c, ctx); err != nil {
			return result, err
		}
		defer stop()
	}
	stop, err := c.StartScheduler(url)
	if err != nil {
		return result, err
	}
	defer stop()
	bound, err := c.bindings(ctx, len(f.cpu))
	if err != nil {
		return result, err
	}

	homes := make([]*placement.Node, len(f.cpu))
	for _, s := range f.steps {
		if w.wish == v1alpha1.PlacementCoolest {
			if err := c.relabel(ctx, nodes, truth); err != nil {
				return result, err
			}
		}
		if err := errors.Join(
			each(len(s.leave), func(i int) error { return c.deletePod(ctx, strconv.Itoa(s.leave[i])) }),
			each(len(s.arrive), func(i int) error { return c.Create(ctx, newPod(strconv.Itoa(s.arrive[i]), f.cpu[s.arrive[i]], w.wish)) }),
		); err != nil {
			return result, err
		}
		arrived, err := await(ctx, bound, len(s.arrive))
		if err != nil {
			return result, err
		}
		for _, pod := range s.leave {
			homes[pod].Requested -= f.cpu[pod]
		}
		for _, b := range arrived {
			pod, _ := strconv.Atoi(b.pod) // named above
			homes[pod] = truth[b.node]
			homes[pod].Requested += f.cpu[pod]
		}
		if s.measures < 0 {
			continue
		}
		reading := &result[s.measures]
		for _, node := range truth {
			reading.watts += node.Watts(node.Requested) / measuredRounds
			reading.fullestPercent = max(reading.fullestPercent, 100*float64(node.Requested)/float64(node.Capacity))
		}
	}
	return result, nil
}

// nodes returns the Nodes as the manager would mark them, and what they really are, by name.
func (f *fleet) nodes(mistaken bool) (nodes []*corev1.Node, truth map[string]*placement.Node) {
	published := f.types
	if mistaken {
		published = f.mistaken
	}
	truth = map[string]*placement.Node{}
	var believed []*placement.Node
	for i := range fleetNodes {
		node, actual := published[i%fleetTypes].node(fmt.Sprintf("node-%03d", i)), &f.types[i%fleetTypes]
		nodes, believed = append(nodes, node), append(believed, placement.NewNode(node, node.Annotations))
		truth[node.Name] = &placement.Node{Capacity: 1000 * actual.threads, Curve: &actual.curve}
	}
	ranks := placement.Ranks(believed)
	for _, node := range nodes {
		node.Labels[v1alpha1.EnergyCostLabel] = strconv.Itoa(ranks[node.Name])
	}
	return nodes, truth
}

// relabel gives each node its true level: one of five equal steps from its idle to its full power.
func (c *cluster) relabel(ctx context.Context, nodes []*corev1.Node, truth map[string]*placement.Node) error {
	return each(len(nodes), func(i int) error {
		n := truth[nodes[i].Name]
		level := strconv.Itoa(min(5, 1+int(5*(n.Watts(n.Requested)-n.Watts(0))/(n.Watts(n.Capacity)-n.Watts(0)))))
		if nodes[i].Labels[v1alpha1.EnergyLevelKey] == level {
			return nil
		}
		nodes[i].Labels[v1alpha1.EnergyLevelKey] = level
		return c.Update(ctx, nodes[i])
	})
}
