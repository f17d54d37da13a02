package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/internal/placement"
)

func savingsCommand() *cobra.Command {
	var (
		target nodeFinder
		output format
		fill   = ceiling(placement.DefaultCeiling)
	)
	command := &cobra.Command{
		Use:   "savings",
		Short: "Estimate the watts that better placement would save",
		Long: `Estimate the watts that better placement would save, from the nodes' power
curves and the CPU that pods request. Nothing in the cluster is changed.

Pods keep to their node selectors and taints, and to each node's memory. Those
of DaemonSets, and those with volume claims, devices, host ports or hard rules
about other pods, stay where they are and are counted as pinned.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			connection, nodes, err := target.nodes(command.Context())
			if err != nil {
				return err
			}
			survey := placement.NewSurvey(nodes)
			if survey.Nodes() == 0 {
				return errors.New("no node has a power curve: publish an EnergyModel that predicts watts")
			}
			if missing := len(nodes) - survey.Nodes(); missing > 0 {
				warner(command)(fmt.Sprintf("left out %d of %d nodes, which have no power curve", missing, len(nodes)))
			}
			if err := eachBoundPod(command.Context(), connection, survey.Add); err != nil {
				return err
			}
			scopes := survey.Estimate(float64(fill))
			if output != "" {
				return printAs(output, command.OutOrStdout(), scopes)
			}
			rows := [][]string{{"SCOPE", "NODES", "PODS", "PINNED", "MOVED", "NOW", "WITH JOULEMAP", "SAVED", "FULLEST NODE"}}
			for _, s := range scopes {
				rows = append(rows, []string{
					s.Scope, fmt.Sprint(s.Nodes), fmt.Sprint(s.Pods), fmt.Sprint(s.PinnedPods), fmt.Sprint(s.MovedPods),
					fmt.Sprintf("%.0f W", s.Now.Watts), fmt.Sprintf("%.0f W", s.Placed.Watts), fmt.Sprintf("%.0f W (%.1f%%)", s.SavedWatts, s.SavedPercent),
					fmt.Sprintf("%.0f%% -> %.0f%%", s.Now.FullestPercent, s.Placed.FullestPercent),
				})
			}
			return printColumns(command.OutOrStdout(), rows)
		},
	}
	command.Flags().VarP(&output, "output", "o", "output format (default a table)")
	fill.addFlag(command)
	target.addFlags(command)
	return command
}

// eachBoundPod reads a page at a time, since a large cluster's pods take gigabytes.
func eachBoundPod(ctx context.Context, reader client.Reader, visit func(*corev1.Pod)) error {
	for next := ""; ; {
		var page corev1.PodList
		if err := reader.List(ctx, &page, client.MatchingFieldsSelector{Selector: placement.BoundPods}, client.Limit(2000), client.Continue(next)); err != nil {
			return err
		}
		for i := range page.Items {
			visit(&page.Items[i])
		}
		if next = page.Continue; next == "" {
			return nil
		}
	}
}
