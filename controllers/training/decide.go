package training

import (
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/store"
)

// goal is what the spec asks the newest model to be.
type goal struct {
	// Inputs is the fit hash.
	Inputs string `json:"inputs"`
	Token  string `json:"token,omitempty"`
	Claim  string `json:"claim,omitempty"`
}

// whyTrain returns the reason for a run, or "" if the newest model will do.
// due is when the schedule next calls for one, or zero.
func whyTrain(want goal, newest *v1alpha1.StoredModel, due, now time.Time) string {
	switch {
	case newest == nil:
		return v1alpha1.ReasonNoModel
	case newest.Inputs != want.Inputs:
		return v1alpha1.ReasonInputsChanged
	case want.Token != "" && newest.RetrainToken != want.Token: // GitOps may remove the annotation
		return v1alpha1.ReasonRetrainRequested
	case store.Claim(newest) != want.Claim:
		return v1alpha1.ReasonStorageChanged
	case !due.IsZero() && !now.Before(due):
		return v1alpha1.ReasonScheduled
	}
	return ""
}

// retryDelay doubles from ten seconds to an hour.
func retryDelay(retries int32) time.Duration {
	return min(10*time.Second<<min(retries, 10), time.Hour)
}
