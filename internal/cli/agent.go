package cli

import (
	"errors"
	"log/slog"
	"net"
	"runtime"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/internal/agent"
	"github.com/joulemap/joulemap/internal/resident"
)

func agentCommand() *cobra.Command {
	var (
		options agent.Options
		host    string
		port    int
	)
	command := &cobra.Command{
		Use:   "agent",
		Short: "Serve this node's live features and power as Prometheus metrics",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if err := checkWindow(options.Window); err != nil {
				return err
			}
			listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(port)))
			if err != nil {
				return err
			}
			// A second thread would only spin, looking for work, at each wake-up.
			runtime.GOMAXPROCS(1)
			if err := resident.ShedStartUp(); err != nil {
				slog.Warn("Cannot give back the memory of start-up", "error", err)
			}
			return agent.Serve(command.Context(), listener, options)
		},
	}
	flags := command.Flags()
	flags.StringVar(&host, "host", "127.0.0.1", "address to listen on")
	flags.IntVar(&port, "port", 9747, "port to listen on")
	sensorFlags(command, &options)
	return command
}

func sensorFlags(command *cobra.Command, options *agent.Options) {
	flags := command.Flags()
	flags.StringVar(&options.Procfs, "procfs", "/proc", "where the host's /proc is mounted")
	flags.StringVar(&options.Sysfs, "sysfs", "/sys", "where the host's /sys is mounted")
	flags.DurationVar(&options.Window, "window", 10*time.Second, "time that rates and power are averaged over")
}

func checkWindow(window time.Duration) error {
	if window < 100*time.Millisecond {
		return errors.New("--window must be at least 100ms")
	}
	return nil
}
