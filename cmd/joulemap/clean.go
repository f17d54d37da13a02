package main

import (
	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/controllers/nodes"
	"github.com/joulemap/joulemap/internal/cli"
)

func cleanCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "clean",
		Short: "Remove Joulemap's marks from every Node, after an uninstall",
		Long: `Remove Joulemap's marks from every Node, after an uninstall.

The labels that users set, such as node-class, stay. A manager that is still running puts its marks back.`,
		Args: cobra.NoArgs,
	}
	connect := cli.ClusterFlags(command)
	command.RunE = func(command *cobra.Command, _ []string) error {
		connection, _, err := connect()
		if err != nil {
			return err
		}
		return nodes.Clear(command.Context(), connection)
	}
	return command
}
