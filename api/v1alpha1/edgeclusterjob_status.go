package v1alpha1

// EdgeClusterJobStatus describes an EdgeClusterJob's served model, and the run that made it.
type EdgeClusterJobStatus struct {
	LifecycleStatus `json:",inline"`
	EdgeFindings    `json:",inline"`
}

// EdgeFindings are what a run found out. Distances are in standard deviations,
// or in the file's units with standardize: false.
type EdgeFindings struct {
	// With perNode, these describe the merged model.
	ClusterScores `json:",inline"`

	// centroids describe each cluster.
	// +listType=atomic
	// +optional
	Centroids []Centroid `json:"centroids,omitempty"`

	// curve is the RMSSD at each number of clusters that was tried.
	// +listType=atomic
	// +optional
	Curve []CurvePoint `json:"curve,omitempty"`

	// With perNode, the energy is the sum over the nodes.
	Computation `json:",inline"`

	// nodes lists up to 200 nodes of a perNode run: those without a result, then the rest, costliest first.
	// +listType=atomic
	// +optional
	Nodes []EdgeNode `json:"nodes,omitempty"`

	TableReport `json:",inline"`
}

// ClusterScores describe one partition.
type ClusterScores struct {
	// clusters is how many there are.
	// +optional
	Clusters int32 `json:"clusters,omitempty"`

	// rmssd is the root-mean-square standard deviation within the clusters.
	// +optional
	RMSSD *float64 `json:"rmssd,omitempty"`

	// inertia is the sum of squared distances from the rows to their centroids.
	// +optional
	Inertia *float64 `json:"inertia,omitempty"`

	// silhouette runs from -1 to 1, and higher is better. It comes from a sample
	// of about 2500 rows. A merged model has none, as it needs the rows.
	// +optional
	Silhouette *float64 `json:"silhouette,omitempty"`

	// calinskiHarabasz is the variance between the clusters over that within them. Higher is better.
	// +optional
	CalinskiHarabasz float64 `json:"calinskiHarabasz,omitempty"`
}

// Centroid describes one cluster.
type Centroid struct {
	// cluster is its number, from 0.
	Cluster int32 `json:"cluster"`

	// size is how many rows it has.
	Size int64 `json:"size"`

	// deviation is the standard deviation of its rows' positions about the centroid.
	Deviation float64 `json:"deviation"`

	// values are the centroid in the file's units, in the order of status.features.
	// They are left out above 100 features, or 8192 values in all.
	// +listType=atomic
	// +optional
	Values []float64 `json:"values,omitempty"`
}

// CurvePoint is one step of the search for the number of clusters.
type CurvePoint struct {
	// clusters is the number that was tried.
	Clusters int32 `json:"clusters"`
	// rmssd is what it gave.
	RMSSD float64 `json:"rmssd"`
}

// EnergySource says where a run's joules come from.
type EnergySource string

// The sources.
const (
	// EnergyMeasured is the node's meter, read through its agent.
	EnergyMeasured EnergySource = "Measured"
	// EnergyTDP is the time multiplied by the node's joulemap.dev/tdp-watts label.
	EnergyTDP EnergySource = "TDP"
	// EnergyUnknown has no joules.
	EnergyUnknown EnergySource = "Unknown"
	// EnergyMixed is a sum over nodes whose sources or scopes differ.
	EnergyMixed EnergySource = "Mixed"
)

// Computation says what did the work of a fit, and what that cost.
type Computation struct {
	// accelerator that ran: CPU or CUDA, or Mixed where nodes differ.
	// +optional
	Accelerator string `json:"accelerator,omitempty"`

	// acceleratorReason says why.
	// +optional
	AcceleratorReason string `json:"acceleratorReason,omitempty"`

	// kernel is AVX-512, AVX2, NEON or portable, or the name of the GPU.
	// +optional
	Kernel string `json:"kernel,omitempty"`

	// threads is how many CPU threads worked.
	// +optional
	Threads int32 `json:"threads,omitempty"`

	// energyJoules is what the whole node used during the fit.
	// +optional
	EnergyJoules float64 `json:"energyJoules,omitempty"`

	// energySource is Measured, TDP or Unknown, or Mixed where nodes differ.
	// +optional
	EnergySource EnergySource `json:"energySource,omitempty"`

	// energyScope is what the meter covers, where the energy was measured.
	// +optional
	EnergyScope string `json:"energyScope,omitempty"`

	// energyReason says how the energy was found, or why it was not.
	// +optional
	EnergyReason string `json:"energyReason,omitempty"`
}

// EdgeNode is one node's part in a perNode run.
type EdgeNode struct {
	// name of the node.
	Name string `json:"name"`

	// failure says why the node is not in the model.
	// +optional
	Failure string `json:"failure,omitempty"`

	// rows is how many rows it clustered.
	// +optional
	Rows int64 `json:"rows,omitempty"`

	// These describe the node's own partition of its rows.
	ClusterScores `json:",inline"`

	// seconds is the time of its fit.
	// +optional
	Seconds float64 `json:"seconds,omitempty"`

	// timeRatio is seconds over those of the quickest node.
	// +optional
	TimeRatio float64 `json:"timeRatio,omitempty"`

	// energyRatio is energyJoules over those of the most frugal node.
	// +optional
	EnergyRatio float64 `json:"energyRatio,omitempty"`

	Computation `json:",inline"`
}
