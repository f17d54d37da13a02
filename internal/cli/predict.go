package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/table"
)

// dataFlags adds the flags of a command that reads data files.
func dataFlags(command *cobra.Command, files *[]string, decimalMark *string) {
	command.Flags().StringArrayVar(files, "data", nil, "data file, plain or gzip, or - for standard input; may be repeated")
	command.Flags().Func("decimal-mark", "`Point|Comma`: how to read 1,234 in a file that gives no other hint", func(value string) error {
		for _, mark := range []table.DecimalMark{table.Point, table.Comma} {
			if strings.EqualFold(value, string(mark)) {
				*decimalMark = string(mark)
				return nil
			}
		}
		return fmt.Errorf("use Point or Comma, not %q", value)
	})
}

func predictCommand() *cobra.Command {
	var (
		models      modelFinder
		files, keep []string
		decimalMark string
	)
	command := &cobra.Command{
		Use:   "predict MODEL --data FILE [--keep COLUMNS]",
		Short: "Print a model's answer for each row of a file, as CSV",
		Long:  "Print a model's answer for each row of a file, in order, as CSV.\n\n" + modelHelp,
		Example: `  joulemap predict rack-a.joulemap --data today.csv --keep timestamp,power_w
  joulemap predict energymodel/rack-a -n joulemap-system --data today.csv`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file, _, err := models.open(command.Context(), args[0])
			if err != nil {
				return err
			}
			kind, err := registry.Find(file.Kind)
			if err != nil {
				return err
			}
			return kind.Predict(command.Context(), file, table.Stream{
				Inputs:      source.Files(files, command.InOrStdin()),
				DecimalMark: table.DecimalMark(decimalMark),
				Keep:        keep,
				Out:         command.OutOrStdout(),
				Warn:        warner(command),
			})
		},
	}
	dataFlags(command, &files, &decimalMark)
	command.Flags().StringSliceVar(&keep, "keep", nil, "input columns to copy in front of the answers")
	models.addFlags(command)
	cobra.CheckErr(command.MarkFlagRequired("data"))
	return command
}
