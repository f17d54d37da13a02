package v1alpha1

// WorkloadTraceStatus describes a WorkloadTrace's served model.
type WorkloadTraceStatus struct {
	LifecycleStatus  `json:",inline"`
	WorkloadFindings `json:",inline"`
}

// WorkloadFindings are what training and the questions found out.
type WorkloadFindings struct {
	// states is the number of hidden states; with many traces, the most that any has.
	// +optional
	States int32 `json:"states,omitempty"`

	// binSeconds is the length of a bin.
	// +optional
	BinSeconds float64 `json:"binSeconds,omitempty"`

	// totalBins counts the bins of all traces over all runs, each once.
	// model.rows counts those that are still in the window.
	// +optional
	TotalBins int64 `json:"totalBins,omitempty"`

	// update says how the model went on from the one before. It is absent after a first fit.
	// +optional
	Update *WorkloadUpdate `json:"update,omitempty"`

	// traceCount is the number of traces.
	// +optional
	TraceCount int32 `json:"traceCount,omitempty"`

	// traces describe the busiest traces, up to 20 of them.
	// +listType=atomic
	// +optional
	Traces []TraceSummary `json:"traces,omitempty"`

	// fidelity compares synthetic load with the real, for each column of those traces and for their total.
	// +listType=atomic
	// +optional
	Fidelity []TraceFidelity `json:"fidelity,omitempty"`

	QueueAnswers `json:",inline"`
	TableReport  `json:",inline"`
}

// WorkloadUpdate says how a run went on from the model before.
type WorkloadUpdate struct {
	// newBins is how many bins that model had not counted.
	NewBins int64 `json:"newBins"`

	// refitReason is why the window was fitted anew. Without one, the model slid over the new bins.
	// +optional
	RefitReason string `json:"refitReason,omitempty"`
}

// TraceSummary describes one trace.
type TraceSummary struct {
	// name is that of its file, without folder and extension where that tells it
	// from the others; or node/device from Prometheus.
	Name string `json:"name"`
	// format that the file was read in.
	Format TraceFormat `json:"format"`
	// counted says what was taken for a request.
	Counted string `json:"counted"`
	// bins is how many bins its window holds.
	Bins int64 `json:"bins"`
	// gapBins is how many bins the file lacks because of gaps in collection.
	// +optional
	GapBins int64 `json:"gapBins,omitempty"`
	// requestsPerSecond is the mean over the window.
	RequestsPerSecond float64 `json:"requestsPerSecond"`
	// group that it was fitted in, from 0.
	Group int32 `json:"group"`
	// states is its number of hidden states.
	States int32 `json:"states"`
}

// TraceFidelity compares synthetic counts with the real ones.
type TraceFidelity struct {
	// trace is the trace's name.
	Trace string `json:"trace"`
	// column is one of its counts, or total for their sum.
	Column string `json:"column"`
	// real describes the window's counts in a bin.
	Real Moments `json:"real"`
	// synthetic describes those of several generated traces of the same length, pooled.
	Synthetic Moments `json:"synthetic"`
	// autocorrelationError is the mean absolute difference in autocorrelation over lags 1 to 100.
	AutocorrelationError float64 `json:"autocorrelationError"`
}

// Moments describe a distribution of counts.
type Moments struct {
	// mean count.
	Mean float64 `json:"mean"`
	// deviation is the standard deviation.
	Deviation float64 `json:"deviation"`
	// skewness is the third standardised moment.
	Skewness float64 `json:"skewness"`
}

// QueueAnswers reply to spec.queue.
type QueueAnswers struct {
	// queueTrace is the trace that queue and requiredServiceRate are about.
	// +optional
	QueueTrace string `json:"queueTrace,omitempty"`

	// queue has an entry for each utilization, and then for each service rate.
	// +listType=atomic
	// +optional
	Queue []QueueAnswer `json:"queue,omitempty"`

	// requiredServiceRate is the fewest requests a second at which the mean wait is
	// at most targetWait, both in the model and in a replay.
	// +optional
	RequiredServiceRate *float64 `json:"requiredServiceRate,omitempty"`
}

// QueueAnswer is how a server of one speed copes. A wait ends when service begins.
type QueueAnswer struct {
	// utilization is the mean arrival rate over the service rate.
	Utilization float64 `json:"utilization"`
	// serviceRate is in requests a second.
	ServiceRate float64 `json:"serviceRate"`
	// unstable says that requests arrive at least as fast as they are served, so that waits grow without bound.
	// +optional
	Unstable bool `json:"unstable,omitempty"`
	// meanWaitSeconds is the model's mean wait. An unstable queue has none.
	// +optional
	MeanWaitSeconds *float64 `json:"meanWaitSeconds,omitempty"`
	// replayMeanWaitSeconds is the mean wait in a simulated replay of the real window.
	ReplayMeanWaitSeconds float64 `json:"replayMeanWaitSeconds"`
	// replayP99WaitSeconds is the wait that 99% of that replay's requests did not exceed.
	ReplayP99WaitSeconds float64 `json:"replayP99WaitSeconds"`
}
