package cli

import (
	"errors"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/internal/load"
)

func loadCommand() *cobra.Command {
	var (
		dir   string
		count int
	)
	neighbours := &cobra.Command{
		Use:   "neighbours --count N --dir DIR",
		Short: "Keep threads busy for as long as a benchmark runs",
		Args:  cobra.NoArgs,
		RunE:  func(command *cobra.Command, _ []string) error { return load.Neighbours(command.Context(), dir, count) },
	}
	neighbours.Flags().IntVar(&count, "count", 1, "number of busy threads")
	neighbours.Flags().StringVar(&dir, "dir", "", "directory that is shared with the benchmark's worker")
	cobra.CheckErr(neighbours.MarkFlagRequired("dir"))
	command := &cobra.Command{Use: "load", Short: "Assist a benchmark; the manager's Jobs call this", Hidden: true}
	command.AddCommand(neighbours, &cobra.Command{
		Use:   "copy FILE",
		Short: "Copy this program to a new file, for another image to run",
		Args:  cobra.ExactArgs(1),
		RunE:  func(_ *cobra.Command, args []string) error { return copySelf(args[0]) },
	})
	return command
}

func copySelf(name string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	from, err := os.Open(self)
	if err != nil {
		return err
	}
	to, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o500)
	if err != nil {
		return errors.Join(err, from.Close())
	}
	_, err = io.Copy(to, from)
	// Unsynced, the copy would be written out during the benchmark.
	return errors.Join(err, to.Sync(), to.Close(), from.Close())
}
