package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/manifest"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/store"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/worker"
)

type trainOptions struct {
	manifest, model, decimalMark string
	data                         []string
	output                       format
}

func trainCommand() *cobra.Command {
	var o trainOptions
	command := &cobra.Command{
		Use:   "train -f MANIFEST [--data FILE]... [--model OUT]",
		Short: "Train a manifest's model on this machine, as its Job would",
		Example: `  joulemap train -f energymodel.yaml --data rack-a.csv --model rack-a.joulemap
  joulemap train -f energymodel.yaml --data rack-a.csv.gz -o json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error { return o.run(command) },
	}
	flags := command.Flags()
	flags.StringVarP(&o.manifest, "filename", "f", "", "manifest with one Joulemap resource, or - for standard input")
	flags.StringVar(&o.model, "model", "", "file to write the model to")
	flags.VarP(&o.output, "output", "o", "print the whole resource, not just its status")
	dataFlags(command, &o.data, &o.decimalMark)
	cobra.CheckErr(command.MarkFlagRequired("filename"))
	return command
}

func (o *trainOptions) run(command *cobra.Command) error {
	ctx := command.Context()
	resource, err := o.resource(ctx, command.InOrStdin())
	if err != nil {
		return err
	}
	object := resource.Object()
	if o.decimalMark != "" {
		object.Source().DecimalMark = o.decimalMark
	}
	env, err := o.env(command, resource)
	if err != nil {
		return err
	}
	var questions json.RawMessage
	if answerer, ok := resource.(kinds.Answerer); ok {
		questions = answerer.Questions(nil)
	}
	progress, wipe := progressBar(command.ErrOrStderr())
	env.Progress = progress
	trained, err := worker.Train(ctx, resource, env, questions)
	wipe()
	if err != nil {
		return err
	}
	result := trained.Result
	if o.model != "" {
		if err := store.WriteFile(o.model, store.Bytes(trained.Data)); err != nil {
			return fmt.Errorf("writing the model to %s: %w", o.model, err)
		}
		result.Model.Location = o.model
	}
	if result.Refusal != "" {
		return errors.New(result.Refusal)
	}
	if err := resource.SetFindings(result.Findings, result.Measured, result.Answers); err != nil {
		return err
	}
	state := object.State()
	state.Model, state.ObservedGeneration = result.Model, object.GetGeneration()
	meta.SetStatusCondition(&state.Conditions, metav1.Condition{
		Type: v1alpha1.ConditionReady, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonTrained, Message: run.Summary(result.Model),
	})
	return o.print(command, object)
}

func (o *trainOptions) print(command *cobra.Command, object v1alpha1.Object) error {
	var report v1alpha1.TableReport
	if err := json.Unmarshal(statusOf(object), &report); err != nil {
		return err
	}
	warn := warner(command)
	table.Tally(report.DroppedRows).Tell("left out: ", warn)
	for _, warning := range report.Warnings {
		warn(warning)
	}
	if o.output == "" {
		return printAs(o.output, command.OutOrStdout(), statusOf(object))
	}
	return printAs(o.output, command.OutOrStdout(), object)
}

func (o *trainOptions) resource(ctx context.Context, stdin io.Reader) (kinds.Resource, error) {
	text, err := readManifest(o.manifest, stdin)
	if err != nil {
		return nil, err
	}
	resources, err := manifest.Read(ctx, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", o.manifest, err)
	}
	if len(resources) != 1 {
		return nil, fmt.Errorf("%s: found %d Joulemap resources; train takes one", o.manifest, len(resources))
	}
	return resources[0], nil
}

func (o *trainOptions) env(command *cobra.Command, resource kinds.Resource) (env kinds.Env, err error) {
	if target, err := os.Stat(o.model); err == nil && slices.ContainsFunc(append([]string{o.manifest}, o.data...), func(name string) bool {
		input, err := os.Stat(name)
		return err == nil && os.SameFile(input, target)
	}) {
		return env, fmt.Errorf("--model %s would overwrite an input", o.model)
	}
	switch data := resource.Object().Source(); {
	case len(o.data) > 0:
		env.Inputs = source.Files(o.data, command.InOrStdin())
	case data.HTTP != nil && data.HTTP.SecretName == "", data.Prometheus != nil && data.Prometheus.SecretName == "":
		if err = worker.Download(command.Context(), resource, source.Credentials{}, nil, &env); env.Origin != "" {
			command.PrintErrln("power from", env.Origin)
		}
	case declared(resource):
	default:
		err = errors.New("name the training file with --data: without a cluster, only a public spec.data.http or spec.data.prometheus can be read")
	}
	return env, err
}

// declared reports whether a resource has its data in its spec.
func declared(resource kinds.Resource) bool {
	model, ok := resource.Object().(*v1alpha1.EnergyModel)
	return ok && model.Spec.Data.Curve != nil
}
