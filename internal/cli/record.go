package cli

import (
	"errors"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/joulemap/joulemap/internal/agent"
	"github.com/joulemap/joulemap/internal/sensor"
	"github.com/joulemap/joulemap/internal/telemetry"
)

func recordCommand() *cobra.Command {
	var (
		options  agent.Options
		duration time.Duration
	)
	command := &cobra.Command{
		Use:     "record [--duration TIME]",
		Short:   "Print this machine's features and power as training CSV",
		Example: "  sudo joulemap record --duration 1h >rack-a.csv",
		Args:    cobra.NoArgs,
		RunE:    func(command *cobra.Command, _ []string) error { return record(command, options, duration) },
	}
	sensorFlags(command, &options)
	command.Flags().DurationVar(&duration, "duration", 0, "stop after this time, not only when interrupted")
	return command
}

func record(command *cobra.Command, options agent.Options, duration time.Duration) error {
	if err := checkWindow(options.Window); err != nil {
		return err
	}
	if duration < 0 {
		return errors.New("--duration must not be negative")
	}
	node, err := os.Hostname()
	if err != nil {
		return err
	}
	write, start, told := telemetry.RowWriter(command.OutOrStdout(), "", telemetry.Names()), time.Now(), ""
	for seen, err := range telemetry.Watch(command.Context(), options.Procfs, sensor.NewMeter(options.Sysfs), options.Window) {
		if err != nil {
			return err
		}
		if state := seen.MeterState(); state != told {
			if told = state; seen.MeterErr != nil {
				warner(command)(oneLine(seen.MeterErr) + "; " + telemetry.PowerColumn + " is left empty")
			} else {
				command.PrintErrln(state)
			}
		}
		if err := write(telemetry.Row{Time: seen.Time, Node: node, Sample: seen.Sample}); err != nil {
			return err
		}
		if duration > 0 && time.Since(start) >= duration {
			break
		}
	}
	return nil
}
