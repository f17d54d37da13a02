package worker

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// outage is how long a worker holds on to finished work while the API server is away.
	outage = 5 * time.Minute
	// refusals is how many it takes to believe one. A server that has just started knows no roles yet.
	refusals = 10
)

// patient waits for the API server, so that its restart does not cost a fit.
type patient struct{ client.Writer }

func (p patient) Create(ctx context.Context, object client.Object, options ...client.CreateOption) (err error) {
	refused := 0
	_ = wait.PollUntilContextTimeout(ctx, time.Second, outage, true, func(ctx context.Context) (bool, error) { // err says more
		if err = p.Writer.Create(ctx, object, options...); err == nil {
			return true, nil
		}
		if apierrors.IsUnauthorized(err) || apierrors.IsForbidden(err) {
			refused++
			return refused >= refusals, nil
		}
		status, answered := errors.AsType[*apierrors.StatusError](err)
		if answered && status.ErrStatus.Code < http.StatusInternalServerError && !apierrors.IsTooManyRequests(err) {
			return true, nil
		}
		slog.Warn("Waiting for the API server", "error", err)
		return false, nil
	})
	return err
}
