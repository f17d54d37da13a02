package v1alpha1

// Keys that users set.
const (
	// NodeClassLabel marks a Node as "cpu" or "jetson" for training.nodeClass.
	NodeClassLabel = "joulemap.dev/node-class"
	// HardwareTypeLabel names a Node's hardware type, in place of the one derived from its instance type, CPUs and memory.
	HardwareTypeLabel = "joulemap.dev/hardware-type"
	// TDPLabel holds a Node's power limit in watts, from which a run's energy is estimated where there is no meter.
	TDPLabel = "joulemap.dev/tdp-watts"
	// RetrainAnnotation starts a run whenever its value changes.
	RetrainAnnotation = "joulemap.dev/retrain"
	// CredentialLabel, set to "true", allows a Secret to be sent to a URL.
	CredentialLabel = "joulemap.dev/credential"
)

// Keys that Joulemap writes to Nodes.
const (
	// EnergyLevelKey is a label and an annotation: 1 is the lowest level of the node's model.
	EnergyLevelKey = "joulemap.dev/energy-level"
	// WattsAnnotation is the node's power at the last write.
	WattsAnnotation = "joulemap.dev/watts"
	// ConfidenceAnnotation is the probability that the level was right when it was written.
	ConfidenceAnnotation = "joulemap.dev/confidence"
	// UpdatedAnnotation is the time of the last write.
	UpdatedAnnotation = "joulemap.dev/updated"
	// SourceAnnotation says how the level was obtained.
	SourceAnnotation = "joulemap.dev/source"
	// ModelAnnotation names the EnergyModel behind the level, as namespace/name@digest.
	ModelAnnotation = "joulemap.dev/model"
	// PowerCurveAnnotation holds the node's watts at 0, 10, ... 100% CPU, separated by commas.
	PowerCurveAnnotation = "joulemap.dev/power-curve"
	// PowerScopeAnnotation says what the node's watts and power curve cover.
	PowerScopeAnnotation = "joulemap.dev/power-scope"
	// EnergyCostLabel ranks the nodes of one power scope from 1 to 5: 1 adds the fewest watts per unit of work.
	EnergyCostLabel = "joulemap.dev/energy-cost"
	// PerformanceAnnotation holds a [Performance].
	PerformanceAnnotation = "joulemap.dev/performance"
)

// Performance is what a VMPerformanceModel predicts for a whole node, as JSON.
//
// +kubebuilder:object:generate=false
type Performance struct {
	// Value is the prediction for the whole node.
	Value float64 `json:"value"`
	// Target is the name of the column that Value is a prediction of.
	Target string `json:"target"`
	// Better is Higher or Lower.
	Better string `json:"better"`
}

// Labels on the objects that Joulemap creates.
const (
	// ComponentLabel is ComponentWorker or ComponentAgent.
	ComponentLabel = "joulemap.dev/component"
	// OwnerLabel holds the UID of the resource that an object belongs to.
	OwnerLabel = "joulemap.dev/owner"
	// StageLabel holds a worker's stage: collect, fit or answer.
	StageLabel = "joulemap.dev/stage"
	// RunLabel holds the ID of the run that a Job or result belongs to.
	RunLabel = "joulemap.dev/run"
)

// ProgressAnnotation is how far a worker has come, on the ConfigMaps that it reports with.
const ProgressAnnotation = "joulemap.dev/progress"

// Values of ComponentLabel.
const (
	ComponentWorker = "worker"
	ComponentAgent  = "agent"
)
