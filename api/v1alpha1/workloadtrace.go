package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// WorkloadTrace learns a hidden Markov model of I/O traces, to generate load
// like theirs and to tell how fast a disk must be.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=joulemap
// +kubebuilder:metadata:annotations="helm.sh/resource-policy=keep"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="States",type=integer,JSONPath=`.status.states`
// +kubebuilder:printcolumn:name="Required-Rate",type=number,JSONPath=`.status.requiredServiceRate`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type WorkloadTrace struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// spec says what to learn from, and what to ask of the model.
	Spec WorkloadTraceSpec `json:"spec"`

	// status describes the served model.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status WorkloadTraceStatus `json:"status,omitzero"`
}

// WorkloadTraceList is a list of WorkloadTraces.
//
// +kubebuilder:object:root=true
type WorkloadTraceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	// items are the resources.
	Items []WorkloadTrace `json:"items"`
}

func init() { knownTypes = append(knownTypes, &WorkloadTrace{}, &WorkloadTraceList{}) }

// Source implements Object.
func (w *WorkloadTrace) Source() *Data { return &w.Spec.Data }

// Lifecycle implements Object.
func (w *WorkloadTrace) Lifecycle() *LifecycleSpec { return &w.Spec.LifecycleSpec }

// State implements Object.
func (w *WorkloadTrace) State() *LifecycleStatus { return &w.Status.LifecycleStatus }

// WorkloadTraceSpec says what a WorkloadTrace learns from, and what it asks of the model.
type WorkloadTraceSpec struct {
	// data holds the traces, one in each file, or one for each node and disk that Prometheus knows.
	// +kubebuilder:validation:XValidation:rule="[has(self.configMap), has(self.pvc), has(self.http), has(self.prometheus)].exists_one(set, set)",message="set exactly one of configMap, pvc, http and prometheus"
	// +required
	Data Data `json:"data,omitzero"`

	WorkloadFit   `json:",inline"`
	LifecycleSpec `json:",inline"`

	// queue asks how long requests would wait for a disk of some speed. Editing it does not retrain.
	// +optional
	Queue *QueueQuestions `json:"queue,omitempty"`
}

// TraceFormat is the form of a trace file.
//
// +kubebuilder:validation:Enum=Counts;Events;MSR;Blkparse;FioLog;FioIOLog;Iostat
type TraceFormat string

// The trace formats.
const (
	FormatCounts   TraceFormat = "Counts"
	FormatEvents   TraceFormat = "Events"
	FormatMSR      TraceFormat = "MSR"
	FormatBlkparse TraceFormat = "Blkparse"
	FormatFioLog   TraceFormat = "FioLog"
	FormatFioIOLog TraceFormat = "FioIOLog"
	FormatIostat   TraceFormat = "Iostat"
)

// TraceReading says how files become bins of counts.
type TraceReading struct {
	// format of the files. Unset, each file's content decides. Counts is a table
	// with a row for each step of time, and Events one with a row for each request.
	// +optional
	Format TraceFormat `json:"format,omitempty"`

	// disk picks one from a file that holds several: nvme0n1 for iostat and Prometheus, "8,0" for
	// blkparse, hm_0 for MSR, a path for an iolog, or a value of a table's disk or device column.
	// +kubebuilder:validation:MaxLength=256
	// +optional
	Disk string `json:"disk,omitempty"`

	// timeColumn holds a table's times. Unset, it is found by its name or its dates.
	// +optional
	TimeColumn ColumnName `json:"timeColumn,omitempty"`

	// timeUnit of a table's numeric times. Unset, it follows from the column's name
	// or the size of a Unix time, and is otherwise seconds.
	// +kubebuilder:validation:Enum=s;ms;us;ns
	// +optional
	TimeUnit string `json:"timeUnit,omitempty"`

	// columns of a Counts table that hold counts. Unset, they are reads and writes,
	// or else requests, or else all that hold numbers.
	// +kubebuilder:validation:MaxItems=16
	// +listType=set
	// +optional
	Columns []ColumnName `json:"columns,omitempty"`

	// interval between the rows of a Counts table, an averaged fio log or iostat's
	// reports. Unset, it is taken from their times.
	// +optional
	Interval Duration `json:"interval,omitempty"`

	// bin is the stretch of time that requests are counted over: by default 1s, or
	// the interval if that is longer.
	// +kubebuilder:validation:XValidation:rule="self.contains('d') || duration(self) >= duration('1ms')",message="must be at least 1ms"
	// +optional
	Bin Duration `json:"bin,omitempty"`

	// maxIdle is the longest stretch without a record that counts as idle. A longer
	// one is a gap in collection, and is cut out. By default every missing row of
	// Counts or Iostat is a gap, and other formats are idle for up to 24h.
	// +optional
	MaxIdle Duration `json:"maxIdle,omitempty"`

	// joinFiles reads all files as one trace on one clock, such as a rotated log
	// or the logs of parallel fio jobs.
	// +optional
	JoinFiles bool `json:"joinFiles,omitempty"`
}

// UpdateMode is how a run takes in the bins that have come since the last.
//
// +kubebuilder:validation:Enum=Smoothed;Filtered;Refit
type UpdateMode string

// The update modes.
const (
	UpdateSmoothed UpdateMode = "Smoothed"
	UpdateFiltered UpdateMode = "Filtered"
	UpdateRefit    UpdateMode = "Refit"
)

// TraceWeight is a trace's share in its group's model.
//
// +kubebuilder:validation:Minimum=0
// +kubebuilder:validation:ExclusiveMinimum=true
// +kubebuilder:validation:Maximum=1000000
type TraceWeight float64

// WorkloadFit holds the fields that shape a WorkloadTrace's model.
type WorkloadFit struct {
	TraceReading `json:",inline"`

	// symbols is how many kinds of bin the model tells apart.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=64
	// +kubebuilder:default=11
	// +optional
	Symbols int32 `json:"symbols,omitempty"`

	// states is the number of hidden states. Unset, it is chosen from the data, from 2 to 16.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=32
	// +optional
	States int32 `json:"states,omitempty"`

	// windowBins is how many of a trace's latest bins the model describes.
	// +kubebuilder:validation:Minimum=10
	// +kubebuilder:validation:Maximum=1000000
	// +kubebuilder:default=100000
	// +optional
	WindowBins int32 `json:"windowBins,omitempty"`

	// update is how a later run takes in new bins. Smoothed slides the model over them
	// and fits anew now and then, Filtered slides as the paper does, and Refit always fits anew.
	// +kubebuilder:default=Smoothed
	// +optional
	Update UpdateMode `json:"update,omitempty"`

	// traceGroups is the most groups that similar traces are fitted in. With no
	// more traces than this, each is fitted alone.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +kubebuilder:default=8
	// +optional
	TraceGroups int32 `json:"traceGroups,omitempty"`

	// weights give traces, by name, a share other than 1 in their group's model.
	// +kubebuilder:validation:MaxProperties=1000
	// +optional
	Weights map[string]TraceWeight `json:"weights,omitempty"`
}

// QueueQuestions ask about one first-come, first-served server with exponential service times.
type QueueQuestions struct {
	// utilizations are shares of the time that the server is busy. If nothing else is asked, they are 0.3, 0.6 and 0.9.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:ExclusiveMinimum=true
	// +kubebuilder:validation:items:Maximum=2
	// +listType=atomic
	// +optional
	Utilizations []float64 `json:"utilizations,omitempty"`

	// serviceRates are speeds of the server, in requests a second.
	// +kubebuilder:validation:MaxItems=20
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:ExclusiveMinimum=true
	// +kubebuilder:validation:items:Maximum=1000000000000
	// +listType=atomic
	// +optional
	ServiceRates []float64 `json:"serviceRates,omitempty"`

	// targetWait asks for the lowest service rate at which the mean wait is no longer than this.
	// +optional
	TargetWait Duration `json:"targetWait,omitempty"`

	// trace to ask about. Unset, it is the one with the most requests a second.
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Trace string `json:"trace,omitempty"`
}
