package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/edge"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/store"
)

type pullOptions struct {
	models             modelFinder
	to, node           string
	table, assignments bool
}

func pullCommand() *cobra.Command {
	var o pullOptions
	command := &cobra.Command{
		Use:   "pull KIND/NAME",
		Short: "Copy the model that a resource serves to a file",
		Example: `  joulemap pull energymodel/rack-a -n joulemap-system
  joulemap pull edgeclusterjob/pumps --node jetson-3 --to jetson-3.joulemap
  joulemap pull vmperformancemodel/fleet --table --to -`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			found, err := o.models.served(command.Context(), args[0])
			if err != nil {
				return err
			}
			content := func(out io.Writer) error { return o.copy(command.Context(), found, out) }
			if o.to == "-" {
				return content(command.OutOrStdout())
			}
			name := cmp.Or(o.to, o.defaultName(found))
			if err := store.WriteFile(name, content); err != nil {
				return err
			}
			command.PrintErrln("wrote", name)
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&o.to, "to", "", "file to write, or - for standard output (default: NAME-DIGEST.joulemap or .csv)")
	flags.StringVar(&o.node, "node", "", "take this node's own model of a perNode EdgeClusterJob")
	flags.BoolVar(&o.table, "table", false, "take the table that a VMPerformanceModel's benchmark collected")
	flags.BoolVar(&o.assignments, "assignments", false, "take each row's cluster, which an EdgeClusterJob writes beside a model on a volume")
	command.MarkFlagsMutuallyExclusive("node", "table", "assignments")
	o.models.addFlags(command)
	return command
}

// defaultName has the digest in it, so that it replaces no other file.
func (o *pullOptions) defaultName(found *remote) string {
	stem := fmt.Sprintf("%.100s-%.12s", found.object.GetName(), strings.TrimPrefix(found.object.State().Model.Digest, "sha256:"))
	switch {
	case o.table || o.assignments:
		return stem + ".csv"
	case o.node != "":
		return stem + "-" + o.node + store.ModelSuffix
	}
	return stem + store.ModelSuffix
}

func (o *pullOptions) copy(ctx context.Context, found *remote, out io.Writer) (err error) {
	var data []byte
	switch {
	case o.assignments:
		return o.models.copyFromVolume(ctx, found, edge.AssignmentsSuffix, out)
	case o.node != "":
		data, err = o.nodeModel(ctx, found)
	case o.table:
		data, err = o.collected(ctx, found)
	default:
		data, err = o.models.fetch(ctx, found)
	}
	if err == nil {
		_, err = out.Write(data)
	}
	return err
}

func (o *pullOptions) collected(ctx context.Context, found *remote) ([]byte, error) {
	if found.kind.Collected == nil {
		return nil, fmt.Errorf("--table: a model of kind %s has none", found.kind.Name)
	}
	data, err := o.models.fetch(ctx, found)
	if err != nil {
		return nil, err
	}
	file, err := model.Decode(data)
	if err != nil {
		return nil, err
	}
	return found.kind.Collected(file)
}

// nodeModel fits what one node contributed, as if it were the only one.
func (o *pullOptions) nodeModel(ctx context.Context, found *remote) ([]byte, error) {
	configMaps := store.ConfigMaps{Reader: found.client, Writer: found.client, Owner: found.object}
	result, err := configMaps.Result(ctx, run.StepID(found.object.State().Model.Run, o.node, 0))
	switch {
	case err != nil:
		return nil, err
	case result == nil || result.Part == nil:
		return nil, fmt.Errorf("--node: %s had no part in the served model", o.node)
	case result.Part.Failure != "":
		return nil, fmt.Errorf("--node: %s gave no model: %s", o.node, result.Part.Failure)
	}
	fitted, err := found.kind.Wrap(found.object).Fit(ctx, kinds.Env{Parts: []run.Part{*result.Part}, Progress: func(string, int, int) {}})
	if err != nil {
		return nil, err
	}
	return fitted.File.Encode()
}
