package integration

import (
	"errors"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

func TestScheduledWorkloadRunsContinue(t *testing.T) {
	t.Parallel()
	trace, grow := cluster.GrowingTrace(t, "growing-trace", "cpu-1")
	grow()
	cluster.Edit(t, trace, "spec: {training: {schedule: '@every 2s'}}")
	// One run takes in the new bins, and the next finds nothing to add.
	cluster.Await(t, trace, func() error {
		if update := trace.Status.Update; update == nil || *update != (v1alpha1.WorkloadUpdate{}) {
			return errors.New("no run has found nothing new yet")
		}
		return nil
	})
	harness.Must(t, errors.Join(equal("bins", trace.Status.TotalBins, 3600), equal("models", len(trace.Status.History), 2)))
}

func TestEditingQueueNeverRefits(t *testing.T) {
	t.Parallel()
	trace, grow := cluster.GrowingTrace(t, "asked-trace", "cpu-1")
	fitted, required := *trace.Status.Model, *trace.Status.RequiredServiceRate
	grow() // which a second fit would see
	cluster.Edit(t, trace, "spec: {queue: {targetWait: 1ms, utilizations: [0.5, 1.2]}}")
	cluster.Await(t, trace, func() error { return equal("answers", len(trace.Status.Queue), 2) })
	status := trace.Status
	if status.Model.Run != fitted.Run || status.TotalBins != 3000 || *status.RequiredServiceRate <= required || status.Queue[0].Unstable || !status.Queue[1].Unstable {
		t.Errorf("status %+v, want new answers from the model %+v", status, fitted)
	}
}
