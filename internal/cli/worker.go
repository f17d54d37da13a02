package cli

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/internal/worker"
)

func workerCommand() *cobra.Command {
	var (
		options        worker.Options
		terminationLog string
	)
	command := &cobra.Command{
		Use:   "worker",
		Short: "Do one task of a run; the manager's Jobs call this",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			connection, _, err := new(cluster).connect()
			if err == nil {
				err = worker.Run(command.Context(), connection, options)
			}
			if err != nil {
				// The kubelet keeps the last 4 KiB, and the cause comes first.
				message := oneLine(err)
				return errors.Join(err, os.WriteFile(terminationLog, []byte(message[:min(len(message), 4000)]), 0o600))
			}
			command.PrintErrln("done")
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVar(&options.Request, "request", "", "file with the task's request")
	flags.StringVar(&options.Data, "data", "", "mount point of spec.data")
	flags.StringVar(&options.Credentials, "credentials", "", "mount point of the data's Secret")
	flags.StringVar(&options.Storage, "storage", "", "mount point of spec.storage.pvc")
	flags.StringVar(&options.Model, "model", "", "glob for the file or chunks of the model to read")
	flags.StringVar(&options.Parts, "parts", "", "glob for the results of per-node work")
	flags.StringVar(&options.Fleet, "fleet", "", "file with the nodes that series are matched to")
	flags.StringVar(&options.Scratch, "scratch", "", "empty directory to work in")
	flags.StringVar(&options.Node, "node", "", "name of this node")
	flags.StringVar(&terminationLog, "termination-log", "/dev/termination-log", "file to write the cause of a failure to")
	return command
}
