package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/joulemap/joulemap/internal/kinds/workload"
)

type generateOptions struct {
	models                  modelFinder
	bins                    int
	seed                    uint64
	trace, format, target   string
	targetSize, requestSize resource.QuantityValue
}

func generateCommand() *cobra.Command {
	var o generateOptions
	o.targetSize.Quantity, o.requestSize.Quantity = resource.MustParse("1Gi"), resource.MustParse("4Ki")
	command := &cobra.Command{
		Use:   "generate MODEL --bins N [--seed S] [--trace NAME] [--format csv|fio]",
		Short: "Print synthetic load from a WorkloadTrace's model, as CSV or for fio",
		Long:  "Print synthetic load from a WorkloadTrace's model: the counts of each bin as CSV,\nor an iolog that fio 3.31 or later replays.\n\n" + modelHelp,
		Example: `  joulemap generate workloadtrace/db --bins 3600 >load.csv
  joulemap generate db.joulemap --bins 600 --format fio --target /mnt/scratch/test.dat >load.iolog
  fio --name=fill --filename=/mnt/scratch/test.dat --size=1G --rw=write --bs=1M
  fio --name=replay --read_iolog=load.iolog --direct=1`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return o.run(command, args[0]) },
	}
	flags := command.Flags()
	flags.IntVar(&o.bins, "bins", 0, "number of bins to generate")
	flags.Uint64Var(&o.seed, "seed", 1, "the same seed gives the same load")
	flags.StringVar(&o.trace, "trace", "", "trace to imitate, where the model has several")
	flags.StringVar(&o.format, "format", "csv", "`csv|fio`: counts for each bin, or an iolog of single requests")
	flags.StringVar(&o.target, "target", "", "for fio: the file that it will read and OVERWRITE")
	flags.Var(&o.targetSize, "target-size", "for fio: how much of that file the requests fall in")
	flags.Var(&o.requestSize, "request-size", "for fio: the size of requests where the trace shows none")
	o.models.addFlags(command)
	cobra.CheckErr(command.MarkFlagRequired("bins"))
	return command
}

func (o *generateOptions) run(command *cobra.Command, name string) error {
	if o.format != "csv" && o.format != "fio" {
		return fmt.Errorf("--format: use csv or fio, not %q", o.format)
	}
	if o.format == "csv" && slices.ContainsFunc([]string{"target", "target-size", "request-size"}, command.Flags().Changed) {
		return errors.New("--target, --target-size and --request-size need --format fio")
	}
	ctx, out := command.Context(), command.OutOrStdout()
	file, _, err := o.models.open(ctx, name)
	if err != nil {
		return err
	}
	load, err := workload.NewLoad(file, o.trace, o.bins, o.seed)
	if err != nil {
		return err
	}
	if o.format == "csv" {
		return load.WriteCSV(ctx, out)
	}
	return load.WriteIOLog(ctx, out, workload.Target{Path: o.target, Bytes: o.targetSize.Value(), RequestBytes: o.requestSize.Value()})
}
