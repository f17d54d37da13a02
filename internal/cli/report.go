package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/report"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/table"
)

type reportOptions struct {
	models                    modelFinder
	files                     []string
	decimalMark, target, only string
}

func reportCommand() *cobra.Command {
	var o reportOptions
	command := &cobra.Command{
		Use:   "report MODEL [--data FILE]",
		Short: "Print a model's pictures as one HTML page",
		Long:  "Print a model's pictures as one self-contained HTML page. Those that need rows take them from --data.\n\n" + modelHelp,
		Example: `  joulemap report rack-a.joulemap --data today.csv >rack-a.html
  joulemap report edgeclusterjob/pumps -n joulemap-system >pumps.html`,
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error { return o.run(command, args[0]) },
	}
	dataFlags(command, &o.files, &o.decimalMark)
	command.Flags().StringVar(&o.target, "target", "", "column of --data with the measured values, if it is not named as in training")
	command.Flags().StringVar(&o.only, "only", "", "EnergyModel's group or WorkloadTrace's trace to draw, where the model has several")
	o.models.addFlags(command)
	return command
}

func (o *reportOptions) run(command *cobra.Command, name string) error {
	ctx, out := command.Context(), command.OutOrStdout()
	if screen, ok := out.(*os.File); ok && term.IsTerminal(int(screen.Fd())) {
		return errors.New("the page is HTML: send it to a file with >report.html")
	}
	file, data, err := o.models.open(ctx, name)
	if err != nil {
		return err
	}
	kind, err := registry.Find(file.Kind)
	if err != nil {
		return err
	}
	heading := report.Heading{Kind: kind.Name, Name: filepath.Base(name), Digest: model.Digest(data)}
	status := file.Findings
	if _, err := os.Stat(name); err != nil {
		if status, err = o.status(ctx, name, heading.Digest); err != nil {
			return err
		}
	}
	var training v1alpha1.TableReport
	if err := json.Unmarshal(status, &training); err != nil {
		return fmt.Errorf("%s: %w: %w", name, model.ErrDamaged, err)
	}
	heading.Warnings = training.Warnings
	page, err := kind.Report(ctx, report.Request{
		File: file, Status: status, Target: o.target, Only: o.only,
		Inputs: source.Files(o.files, command.InOrStdin()), DecimalMark: table.DecimalMark(o.decimalMark),
		Warn: func(message string) {
			warner(command)(message)
			heading.Warnings = append(heading.Warnings, message)
		},
	})
	if err != nil {
		return err
	}
	return page.Write(out, heading)
}

// status returns the status of a resource that still serves the model with this digest.
func (o *reportOptions) status(ctx context.Context, reference, digest string) (json.RawMessage, error) {
	found, err := o.models.served(ctx, reference)
	if err != nil {
		return nil, err
	}
	if found.object.State().Model.Digest != digest {
		return nil, fmt.Errorf("%s got a new model while it was read: try again", reference)
	}
	return statusOf(found.object), nil
}
