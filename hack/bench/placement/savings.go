package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"log"
	"net"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/stat"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/extender"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/test/harness"
)

// way is one way of placing pods.
type way struct {
	name, wish string
	// extender starts what the scheduler calls, if anything.
	extender func(*cluster, context.Context) (url string, stop func(), err error)
	// mistaken publishes wrong curves, and policy needs the admission policy.
	mistaken, policy bool
}

// The first is the baseline. Those with the policy come last, as it stays applied.
var ways = []way{
	{name: "Default scheduler", wish: "none"},
	{name: "Extender", wish: v1alpha1.PlacementEfficient, extender: (*cluster).StartExtender},
	{name: "Extender, curves 10% wrong", wish: v1alpha1.PlacementEfficient, extender: (*cluster).StartExtender, mistaken: true},
	{name: "PEAKS' rule", wish: v1alpha1.PlacementEfficient, extender: (*cluster).startPEAKS},
	{name: "Affinity on energy-cost", wish: v1alpha1.PlacementEfficient, policy: true},
	{name: "Affinity on energy-level", wish: v1alpha1.PlacementCoolest, policy: true},
}

type savings struct{ fleets int }

func (s *savings) flags(flags *flag.FlagSet) {
	flags.IntVar(&s.fleets, "fleets", 5, "how many random fleets to average over")
}

func (s *savings) run(ctx context.Context, c *cluster) error {
	servers, err := readServers()
	if err != nil {
		return err
	}
	fmt.Printf("Mean (least to most) of %d fleets drawn from %d servers\n\n", s.fleets, len(servers))
	fmt.Println("| Power saved | 20% load | 40% | 60% | Fullest node at each load |\n|---|---|---|---|---|")
	var baseline []readings
	for _, w := range ways {
		if w.policy {
			if err := c.ApplyAffinityPolicy(ctx); err != nil {
				return err
			}
		}
		results := make([]readings, s.fleets)
		for i := range results {
			if results[i], err = c.replay(ctx, newFleet(servers, uint64(i+1)), w); err != nil {
				return fmt.Errorf("%s, fleet %d: %w", w.name, i+1, err)
			}
			log.Printf("%s, fleet %d: %.0f", w.name, i+1, results[i])
		}
		if baseline == nil {
			baseline = results
		}
		printRow(w.name, results, baseline)
	}
	return nil
}

func printRow(name string, results, baseline []readings) {
	row, fullest := "| "+name, ""
	for load := range loads {
		var saved, peaks []float64
		for i, result := range results {
			saved, peaks = append(saved, 100*(1-result[load].watts/baseline[i][load].watts)), append(peaks, result[load].fullestPercent)
		}
		row += fmt.Sprintf(" | %.1f%% (%.0f to %.0f)", stat.Mean(saved, nil), slices.Min(saved), slices.Max(saved))
		fullest += " " + strconv.Itoa(int(slices.Max(peaks)+0.5)) + "%"
	}
	fmt.Println(row + " |" + fullest + " |")
}

// startPEAKS serves the rule of the PEAKS plugin, the fewest added watts for this
// pod, with the extender's own ceiling, weight and count of pods.
func (c *cluster) startPEAKS(ctx context.Context) (url string, stop func(), err error) {
	rule := func(candidates []*placement.Node, request int64, ceiling float64) []placement.Score {
		added := func(n *placement.Node) float64 { return n.Watts(n.Requested+request) - n.Watts(n.Requested) }
		roomy := slices.DeleteFunc(candidates, func(n *placement.Node) bool { return n.Curve == nil || request > n.Room(ceiling) })
		if len(roomy) == 0 {
			return nil
		}
		// Ties go to the fuller node, as in the extender.
		best := slices.MinFunc(roomy, func(a, b *placement.Node) int {
			return cmp.Or(cmp.Compare(float32(added(a)), float32(added(b))), cmp.Compare(b.Requested, a.Requested), cmp.Compare(a.Name, b.Name))
		})
		return []placement.Score{{Node: best, Points: placement.Best}}
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(c.Sandbox.Address(), "0"))
	if err != nil {
		return "", nil, err
	}
	ctx, stop = context.WithCancel(ctx)
	go func() {
		options := extender.Options{Rules: map[string]placement.Rule{v1alpha1.PlacementEfficient: rule}, Ceiling: placement.DefaultCeiling}
		if err := extender.Serve(ctx, listener, c.Config, options); err != nil {
			log.Fatal(err)
		}
	}()
	url = "http://" + listener.Addr().String()
	return url, stop, harness.AwaitExtender(ctx, url)
}
