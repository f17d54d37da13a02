package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/duration"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/placement"
)

func topCommand() *cobra.Command {
	var (
		target nodeFinder
		output wideFormat
	)
	command := &cobra.Command{
		Use:   "top",
		Short: "Show each node's energy level, watts, cost and their source",
		Long: `Show each node's energy level, watts, cost and their source.

Nodes are written only when a level changes, so the watts are those of that
moment. The manager's metrics have the live figures.`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			_, nodes, err := target.nodes(command.Context())
			if err != nil {
				return err
			}
			all := make([]nodeMarks, len(nodes))
			for i := range nodes {
				all[i] = readMarks(&nodes[i])
			}
			if output.format == "" || output.format == wide {
				return printColumns(command.OutOrStdout(), topRows(all, output.format == wide))
			}
			return printAs(output.format, command.OutOrStdout(), all)
		},
	}
	command.Flags().VarP(&output, "output", "o", "output format (default a table)")
	target.addFlags(command)
	return command
}

// wideFormat is the value of --output for a table that has more columns to show.
type wideFormat struct{ format }

const wide = "wide"

func (f *wideFormat) Type() string { return "json|yaml|wide" }

func (f *wideFormat) Set(value string) error {
	if value == wide {
		f.format = wide
	} else if f.format.Set(value) != nil {
		return fmt.Errorf("use json, yaml or wide, not %q", value)
	}
	return nil
}

// nodeMarks is what Joulemap has written to a node. Whatever is missing or unreadable is left out.
type nodeMarks struct {
	Name       string           `json:"name"`
	Level      int              `json:"level,omitempty"`
	Watts      float64          `json:"watts,omitempty"`
	Cost       int              `json:"cost,omitempty"`
	Source     string           `json:"source,omitempty"`
	Confidence float64          `json:"confidence,omitempty"`
	Scope      string           `json:"powerScope,omitempty"`
	Curve      *placement.Curve `json:"powerCurve,omitempty"`
	Updated    time.Time        `json:"updated,omitzero"`
	Model      string           `json:"model,omitempty"`
}

func readMarks(object *corev1.Node) nodeMarks {
	node, annotations := placement.NewNode(object, object.Annotations), object.Annotations
	number := func(key string) float64 {
		if value, err := strconv.ParseFloat(annotations[key], 64); err == nil && value > 0 && !math.IsInf(value, 0) {
			return value
		}
		return 0
	}
	updated, _ := time.Parse(time.RFC3339, annotations[v1alpha1.UpdatedAnnotation]) // zero unless it is a time
	return nodeMarks{
		Name: node.Name, Level: node.Level, Cost: node.Rank, Scope: node.Scope, Curve: node.Curve, Updated: updated.UTC(),
		Watts: number(v1alpha1.WattsAnnotation), Confidence: number(v1alpha1.ConfidenceAnnotation),
		Source: annotations[v1alpha1.SourceAnnotation], Model: annotations[v1alpha1.ModelAnnotation],
	}
}

func topRows(nodes []nodeMarks, wide bool) [][]string {
	rows := [][]string{{"NAME", "LEVEL", "WATTS", "COST", "SOURCE", "CONFIDENCE", "SCOPE", "IDLE-FULL", "UPDATED", "MODEL"}}
	for _, n := range nodes {
		var span, age string
		if n.Curve != nil {
			span = fmt.Sprintf("%.0f-%.0f W", n.Curve.Watts(0), n.Curve.Watts(1))
		}
		if !n.Updated.IsZero() {
			age = duration.HumanDuration(time.Since(n.Updated)) + " ago"
		}
		rows = append(rows, []string{n.Name, unlessZero(n.Level), unlessZero(n.Watts), unlessZero(n.Cost), n.Source, unlessZero(n.Confidence), n.Scope, span, age, n.Model})
	}
	if !wide {
		for i := range rows {
			rows[i] = rows[i][:5]
		}
	}
	return rows
}

func unlessZero[Number int | float64](value Number) string {
	if value == 0 {
		return ""
	}
	return fmt.Sprint(value)
}

// printColumns aligns rows as kubectl does. Annotations are anyone's text, so control characters are dropped.
func printColumns(out io.Writer, rows [][]string) error {
	var text bytes.Buffer
	columns := tabwriter.NewWriter(&text, 0, 0, 3, ' ', 0)
	for _, row := range rows {
		for i, cell := range row {
			row[i] = cmp.Or(strings.Join(strings.FieldsFunc(cell, unicode.IsControl), " "), "<none>")
		}
		_, _ = fmt.Fprintln(columns, strings.Join(row, "\t")) // a buffer takes everything
	}
	_ = columns.Flush()
	_, err := text.WriteTo(out)
	return err
}

// nodeFinder reads the nodes that --selector names.
type nodeFinder struct {
	cluster
	selector string
}

func (n *nodeFinder) addFlags(command *cobra.Command) {
	n.cluster.addFlags(command)
	command.Flag("namespace").Hidden = true // accepted and of no use, as in kubectl's commands on nodes
	command.Flags().StringVarP(&n.selector, "selector", "l", "", "label selector for the nodes")
}

func (n *nodeFinder) nodes(ctx context.Context) (client.Client, []corev1.Node, error) {
	selector, err := labels.Parse(n.selector)
	if err != nil {
		return nil, nil, fmt.Errorf("--selector: %w", err)
	}
	connection, _, err := n.connect()
	if err != nil {
		return nil, nil, err
	}
	var nodes corev1.NodeList
	if err = connection.List(ctx, &nodes, client.MatchingLabelsSelector{Selector: selector}); err == nil && len(nodes.Items) == 0 {
		err = errors.New("no nodes found")
	}
	return connection, nodes.Items, err
}
