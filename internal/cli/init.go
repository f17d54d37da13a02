package cli

import (
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/starter"
	"github.com/joulemap/joulemap/internal/table"
)

func initCommand() *cobra.Command {
	var (
		files       []string
		decimalMark string
	)
	command := &cobra.Command{
		Use:     "init KIND --data FILE",
		Short:   "Read a data file and print a manifest to start from",
		Example: "  joulemap init energymodel --data rack-a.csv > rack-a.yaml",
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			kind, err := registry.Find(args[0])
			if err != nil {
				return err
			}
			if len(files) != 1 {
				return errors.New("name one file with --data")
			}
			manifest, err := starter.Manifest(command.Context(), kind.Name, source.Files(files, command.InOrStdin())[0], table.DecimalMark(decimalMark))
			if err == nil {
				_, err = io.WriteString(command.OutOrStdout(), manifest)
			}
			return err
		},
	}
	for _, kind := range registry.All {
		command.ValidArgs = append(command.ValidArgs, kind.Name)
	}
	dataFlags(command, &files, &decimalMark)
	return command
}
