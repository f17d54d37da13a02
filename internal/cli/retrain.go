package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/run"
)

func retrainCommand() *cobra.Command {
	var (
		target  cluster
		await   bool
		timeout time.Duration
	)
	command := &cobra.Command{
		Use:   "retrain KIND/NAME",
		Short: "Have a resource train again now",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			found, err := target.find(ctx, args[0])
			if err != nil {
				return err
			}
			if found.object.Lifecycle().Suspend {
				return fmt.Errorf("%s is suspended: unset spec.suspend first", args[0])
			}
			token, earlier := time.Now().UTC().Format(time.RFC3339Nano), found.object.State().Run.DeepCopy()
			patch := fmt.Appendf(nil, `{"metadata": {"annotations": {%q: %q}}}`, v1alpha1.RetrainAnnotation, token)
			if err := found.client.Patch(ctx, found.object, client.RawPatch("application/merge-patch+json", patch)); err != nil {
				return err
			}
			outcome := "retraining requested"
			if await {
				ctx, cancel := context.WithTimeout(ctx, timeout)
				defer cancel()
				if outcome, err = awaitRun(ctx, found, token, earlier, command.PrintErrln); err != nil {
					return fmt.Errorf("%s: %w", args[0], err)
				}
			}
			_, err = fmt.Fprintf(command.OutOrStdout(), "%s: %s\n", args[0], outcome)
			return err
		},
	}
	command.Flags().BoolVar(&await, "wait", false, "wait for the new model, and fail if the run does")
	command.Flags().DurationVar(&timeout, "timeout", time.Hour, "how long to wait")
	target.addFlags(command)
	return command
}

// awaitRun follows the run for a token. earlier is the run, if any, that the status held before it.
func awaitRun(ctx context.Context, found *remote, token string, earlier *v1alpha1.Run, tell func(...any)) (outcome string, err error) {
	var told string
	err = wait.PollUntilContextCancel(ctx, 250*time.Millisecond, false, func(ctx context.Context) (bool, error) {
		if err := found.client.Get(ctx, client.ObjectKeyFromObject(found.object), found.object); err != nil {
			return false, err
		}
		state := found.object.State()
		if len(state.History) > 0 && state.History[0].RetrainToken == token {
			if outcome = run.Summary(&state.History[0]); state.History[0].NotPromoted != "" {
				outcome += ", is kept but not promoted: " + state.History[0].NotPromoted
			}
			return true, nil
		}
		if found.object.GetAnnotations()[v1alpha1.RetrainAnnotation] != token {
			return false, errors.New("something else has changed the retrain annotation")
		}
		if current := state.Run; current != nil && current.Failure != nil && (earlier == nil || current.ID != earlier.ID) {
			return false, errors.New(current.Failure.Message)
		}
		if message := readyMessage(found.object); message != told && !meta.IsStatusConditionTrue(state.Conditions, v1alpha1.ConditionReady) {
			told = message
			tell(message)
		}
		return false, nil
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("no new model within --timeout: %s", readyMessage(found.object))
	}
	return outcome, err
}
