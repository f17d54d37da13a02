package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/internal/model"
)

func inspectCommand() *cobra.Command {
	var (
		models modelFinder
		output format
	)
	command := &cobra.Command{
		Use:   "inspect MODEL",
		Short: "Print a model's kind, columns and scores",
		Long:  "Print a model's kind, columns and scores.\n\n" + modelHelp,
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			file, data, err := models.open(command.Context(), args[0])
			if err != nil {
				return err
			}
			return printAs(output, command.OutOrStdout(), struct {
				Kind     string          `json:"kind"`
				Digest   string          `json:"digest"`
				Bytes    int             `json:"bytes"`
				Rows     int64           `json:"rows"`
				Findings json.RawMessage `json:"status"`
			}{file.Kind, model.Digest(data), len(data), file.Rows, file.Findings})
		},
	}
	command.Flags().VarP(&output, "output", "o", "output format (default yaml)")
	models.addFlags(command)
	return command
}
