// Package cli is the joulemap command line, but for the manager.
package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/worker"
)

// ClusterGroup is the help section of the commands that the chart runs.
const ClusterGroup = "cluster"

// New returns the root command.
func New(version string) *cobra.Command {
	root := &cobra.Command{
		Use:           "joulemap",
		Short:         "Learn what a node's load costs in watts, and tell the scheduler",
		Version:       version,
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if filepath.Base(os.Args[0]) == "kubectl-joulemap" {
		root.Annotations = map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl joulemap"}
	}
	root.AddCommand(&cobra.Command{Use: "version", Short: "Print the version", Args: cobra.NoArgs, RunE: func(command *cobra.Command, _ []string) error {
		_, err := fmt.Fprintln(command.OutOrStdout(), "joulemap version", version)
		return err
	}})
	const models, fleet = "models", "fleet"
	root.AddGroup(&cobra.Group{ID: models, Title: "Working with models:"}, &cobra.Group{ID: fleet, Title: "Looking at a cluster:"}, &cobra.Group{ID: ClusterGroup, Title: "Run in the cluster:"})
	for group, commands := range map[string][]*cobra.Command{
		models:       {initCommand(), trainCommand(), predictCommand(), generateCommand(), inspectCommand(), reportCommand(), validateCommand(), pullCommand(), retrainCommand(), recordCommand()},
		fleet:        {topCommand(), savingsCommand()},
		ClusterGroup: {agentCommand(), extenderCommand(), workerCommand(), catCommand(), loadCommand()},
	} {
		for _, command := range commands {
			command.GroupID = group
			root.AddCommand(command)
		}
	}
	return root
}

// Execute runs root with the process's arguments and returns the exit code. A
// failure is one line on standard error.
func Execute(root *cobra.Command) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// A second signal ends a command that is blocked on a read.
	context.AfterFunc(ctx, stop)
	command, err := root.ExecuteContextC(ctx)
	if err == nil {
		return 0
	}
	root.PrintErrln("joulemap:", oneLine(err))
	if command.Name() == "worker" {
		return worker.ExitCode(err)
	}
	return 1
}

func oneLine(err error) string { return strings.Join(strings.Fields(err.Error()), " ") }

func warner(command *cobra.Command) func(string) {
	return func(message string) { command.PrintErrln("warning:", message) }
}

// format is the value of --output.
type format string

func (f *format) String() string { return string(*f) }
func (f *format) Type() string   { return "json|yaml" }

func (f *format) Set(value string) error {
	if value != "json" && value != "yaml" {
		return fmt.Errorf("use json or yaml, not %q", value)
	}
	*f = format(value)
	return nil
}

// printAs writes a value in a format, YAML by default.
func printAs[T any](f format, out io.Writer, value T) error {
	if f == "json" {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "  ")
		return encoder.Encode(value)
	}
	text, err := yaml.Marshal(value)
	if err != nil {
		return err
	}
	_, err = out.Write(text)
	return err
}

// statusOf returns an object's status as JSON.
func statusOf(object v1alpha1.Object) json.RawMessage {
	var parts struct {
		Status json.RawMessage `json:"status"`
	}
	_ = json.Unmarshal(run.JSON(object), &parts) // JSON of an object is an object
	return parts.Status
}
