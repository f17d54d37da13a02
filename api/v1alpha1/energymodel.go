package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// EnergyModel learns a node's watts and energy level from its load, and can label nodes with them.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=joulemap
// +kubebuilder:metadata:annotations="helm.sh/resource-policy=keep"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Accuracy",type=number,JSONPath=`.status.accuracy`
// +kubebuilder:printcolumn:name="Nodes",type=integer,JSONPath=`.status.nodes.published`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type EnergyModel struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// spec says what to learn from, and where to publish.
	Spec EnergyModelSpec `json:"spec"`

	// status describes the served model.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status EnergyModelStatus `json:"status,omitzero"`
}

// EnergyModelList is a list of EnergyModels.
//
// +kubebuilder:object:root=true
type EnergyModelList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	// items are the resources.
	Items []EnergyModel `json:"items"`
}

func init() { knownTypes = append(knownTypes, &EnergyModel{}, &EnergyModelList{}) }

// Source implements Object.
func (m *EnergyModel) Source() *Data { return &m.Spec.Data.Data }

// Lifecycle implements Object.
func (m *EnergyModel) Lifecycle() *LifecycleSpec { return &m.Spec.LifecycleSpec }

// State implements Object.
func (m *EnergyModel) State() *LifecycleStatus { return &m.Status.LifecycleStatus }

// EnergyModelSpec says what an EnergyModel learns from, and where it publishes.
//
// +kubebuilder:validation:XValidation:rule="!has(self.classColumn) || !has(self.target) && !has(self.levels)",message="classColumn takes the place of target and levels"
// +kubebuilder:validation:XValidation:rule="!has(self.features) || !has(self.ignore)",message="set features or ignore, not both"
// +kubebuilder:validation:XValidation:rule="!has(self.data) || !has(self.data.curve) && !has(self.data.calibration) || !has(self.classColumn) && !has(self.target)",message="a curve or a calibration has no target or classColumn to choose"
// +kubebuilder:validation:XValidation:rule="!has(self.data) || !has(self.data.curve) || !has(self.groupBy)",message="a curve has no groups: use one resource for each, with publish.selector"
type EnergyModelSpec struct {
	// data is a table with one row for each sample of a node's load and power, a way to get one, or a curve.
	// +kubebuilder:validation:XValidation:rule="[has(self.configMap), has(self.pvc), has(self.http), has(self.prometheus), has(self.calibration), has(self.curve)].exists_one(set, set)",message="set exactly one of configMap, pvc, http, prometheus, calibration and curve"
	// +required
	Data EnergyData `json:"data,omitzero"`

	EnergyFit     `json:",inline"`
	LifecycleSpec `json:",inline"`

	// columns say which live feature each of the file's columns is. A column that
	// has a live feature's name needs no entry. Editing them retrains only if it
	// changes the features, or the CPU load that the power curve is drawn along.
	// +kubebuilder:validation:MaxItems=256
	// +listType=map
	// +listMapKey=name
	// +optional
	Columns []ColumnMapping `json:"columns,omitempty"`

	// publish labels nodes with their level. Without it the model is only trained.
	// +optional
	Publish *EnergyPublish `json:"publish,omitempty"`
}

// EnergyAlgorithm is a way to learn levels.
//
// +kubebuilder:validation:Enum=Auto;DPMMSPFA;Forest
type EnergyAlgorithm string

// The algorithms.
const (
	AlgorithmAuto     EnergyAlgorithm = "Auto"
	AlgorithmDPMMSPFA EnergyAlgorithm = "DPMMSPFA"
	AlgorithmForest   EnergyAlgorithm = "Forest"
)

// Algorithms that only a status names.
const (
	// AlgorithmBlend is a weighted vote of Forest and DPMMSPFA, which Auto may choose.
	AlgorithmBlend = "Blend"
	// AlgorithmDeclared reads spec.data.curve.
	AlgorithmDeclared = "Declared"
	// AlgorithmMixed says that the groups of spec.groupBy use different algorithms.
	AlgorithmMixed = "Mixed"
)

// PowerScope is what a power figure covers.
//
// +kubebuilder:validation:Enum=Wall;CPUPackage;GPU
type PowerScope string

// The power scopes.
const (
	ScopeWall       PowerScope = "Wall"
	ScopeCPUPackage PowerScope = "CPUPackage"
	ScopeGPU        PowerScope = "GPU"
)

// EnergyFit holds the fields that shape an EnergyModel's model.
type EnergyFit struct {
	// target is the column of watts, power_w by default.
	// +optional
	Target ColumnName `json:"target,omitempty"`

	// classColumn is a column of ready-made classes, to learn in place of levels of watts.
	// +optional
	ClassColumn ColumnName `json:"classColumn,omitempty"`

	// powerScope is what the watts cover, Wall by default.
	// +optional
	PowerScope PowerScope `json:"powerScope,omitempty"`

	// groupBy trains one model for each value of this column. A node is given
	// the model that its label of the same name, or publish.groupLabel, names.
	// Data from Prometheus or a calibration is grouped by hardware type unless this names a node label.
	// +optional
	GroupBy ColumnName `json:"groupBy,omitempty"`

	// levels says how watts are cut into levels: five of equal width by default.
	// +optional
	Levels *Levels `json:"levels,omitempty"`

	ColumnSelection `json:",inline"`

	// validation sets what is held out for the scores and the confidence.
	// +kubebuilder:default={}
	// +optional
	Validation Validation `json:"validation,omitzero"`

	// maxRows is the most rows that one group learns from; more are sampled at
	// random. By default the groups share 250,000, and each may have 10,000.
	// +kubebuilder:validation:Minimum=100
	// +kubebuilder:validation:Maximum=50000000
	// +optional
	MaxRows int32 `json:"maxRows,omitempty"`

	// algorithm that predicts the level. Auto scores Forest, DPMMSPFA and a blend
	// of the two on the held-out rows, and takes Forest unless another is clearly better.
	// +kubebuilder:default=Auto
	// +optional
	Algorithm EnergyAlgorithm `json:"algorithm,omitempty"`

	// dpmmspfa tunes that algorithm.
	// +optional
	DPMMSPFA DPMMSPFA `json:"dpmmspfa,omitzero"`
}

// Levels says how watts are cut into levels.
//
// +kubebuilder:validation:XValidation:rule="!has(self.count) || !has(self.thresholdsWatts)",message="set count or thresholdsWatts, not both"
type Levels struct {
	// count of levels, of equal width between the 1st and 99th percentile of the watts.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=20
	// +optional
	Count int32 `json:"count,omitempty"`

	// thresholdsWatts are where each level after the first begins, in rising order.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=19
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:Maximum=1000000
	// +kubebuilder:validation:XValidation:rule="self.isSorted() && self.all(a, self.exists_one(b, b == a))",message="must rise strictly"
	// +listType=atomic
	// +optional
	ThresholdsWatts []float64 `json:"thresholdsWatts,omitempty"`
}

// ColumnMapping says which live feature a column of the training file is.
type ColumnMapping struct {
	// name of the column in the file.
	Name ColumnName `json:"name"`

	// as is the live feature, such as cpu_user_percent.
	As ColumnName `json:"as"`

	// scale turns the file's unit into the live feature's: 1024 for a column of KiB, 100 for a fraction.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:ExclusiveMinimum=true
	// +kubebuilder:default=1
	// +optional
	Scale float64 `json:"scale,omitempty"`
}

// EnergyPublish says which nodes are labelled, and from what.
type EnergyPublish struct {
	Publish `json:",inline"`

	// interval between readings of each node. A level is removed after three intervals without one.
	// +kubebuilder:default="30s"
	// +kubebuilder:validation:XValidation:rule="self.contains('d') || duration(self) >= duration('1s')",message="must be at least 1s"
	// +optional
	Interval Duration `json:"interval,omitempty"`

	// prometheus supplies the live features, and power where it has any, in place of the agents.
	// +optional
	Prometheus *PrometheusServer `json:"prometheus,omitempty"`

	// drift compares predictions with the meters of the nodes that have one.
	// +kubebuilder:default={}
	// +optional
	Drift Drift `json:"drift,omitzero"`

	// constants give fixed values, in the file's units, to features that nodes do not supply.
	// +kubebuilder:validation:MaxProperties=256
	// +optional
	Constants map[string]float64 `json:"constants,omitempty"`

	// groupLabel is the node label that holds a node's group, if it is not called as spec.groupBy is.
	// +kubebuilder:validation:MaxLength=317
	// +optional
	GroupLabel string `json:"groupLabel,omitempty"`
}

// EnergyModelStatus describes an EnergyModel's served model.
type EnergyModelStatus struct {
	LifecycleStatus `json:",inline"`
	EnergyFindings  `json:",inline"`

	// nodes counts the nodes that publishing reaches.
	// +optional
	Nodes *NodeCounts `json:"nodes,omitempty"`
}

// EnergyFindings are what training found out.
type EnergyFindings struct {
	// With groups, these are the scores over all of them.
	EnergyScores `json:",inline"`

	// powerScope is what the model's watts cover.
	// +optional
	PowerScope PowerScope `json:"powerScope,omitempty"`

	// powerSource names the exporters that the watts came from, for data from Prometheus.
	// +optional
	PowerSource string `json:"powerSource,omitempty"`

	// classes are the values of classColumn.
	// +listType=atomic
	// +optional
	Classes []string `json:"classes,omitempty"`

	// confusion says, for each true level, what was predicted for its held-out rows.
	// +listType=atomic
	// +optional
	Confusion []ConfusionRow `json:"confusion,omitempty"`

	// groups describe each model of spec.groupBy.
	// +listType=atomic
	// +optional
	Groups []EnergyGroup `json:"groups,omitempty"`

	TableReport `json:",inline"`
}

// ConfusionRow is one row of a confusion matrix.
type ConfusionRow struct {
	// actual is the true level or class.
	Actual string `json:"actual"`
	// rows is how many held-out rows had it.
	Rows int64 `json:"rows"`
	// predicted counts those rows by the answer that they got, for the ten commonest answers.
	Predicted map[string]int64 `json:"predicted"`
}

// EnergyScores describe one model.
type EnergyScores struct {
	// algorithm that predicts the level: Forest, DPMMSPFA, Blend, Declared, or Mixed if the groups differ.
	// +optional
	Algorithm string `json:"algorithm,omitempty"`

	// accuracy is the fraction of held-out rows whose level was right.
	// +optional
	Accuracy *float64 `json:"accuracy,omitempty"`

	// maeWatts is the mean absolute error of the watts on those rows.
	// +optional
	MAEWatts *float64 `json:"maeWatts,omitempty"`

	// candidates are the algorithms that Auto compared.
	// +listType=atomic
	// +optional
	Candidates []EnergyCandidate `json:"candidates,omitempty"`

	// sampledRows is how many rows were drawn to learn from, if spec.maxRows did not admit all.
	// +optional
	SampledRows int64 `json:"sampledRows,omitempty"`

	// heldOutRows is how many rows the scores come from.
	// +optional
	HeldOutRows int64 `json:"heldOutRows,omitempty"`

	// thresholdsWatts are where each level after the first begins.
	// +listType=atomic
	// +optional
	ThresholdsWatts []float64 `json:"thresholdsWatts,omitempty"`

	// powerCurve is present if the data has watts and a column of CPU load.
	// +optional
	PowerCurve *PowerCurve `json:"powerCurve,omitempty"`
}

// EnergyCandidate is how one algorithm did on the held-out rows.
type EnergyCandidate struct {
	// algorithm is Forest, DPMMSPFA or Blend.
	Algorithm string `json:"algorithm"`
	// accuracy is the fraction of rows whose level was right.
	Accuracy float64 `json:"accuracy"`
	// maeWatts is the mean absolute error of the watts.
	// +optional
	MAEWatts *float64 `json:"maeWatts,omitempty"`
}

// PowerCurve is a node's power by its CPU load.
type PowerCurve struct {
	// watts at 0, 10, ... 100% CPU. They never fall.
	// +listType=atomic
	Watts []float64 `json:"watts"`
	// observedFromPercent is the lowest load in the data. Below it the curve is extrapolated.
	ObservedFromPercent int32 `json:"observedFromPercent"`
	// observedToPercent is the highest load in the data. Above it the curve is extrapolated.
	ObservedToPercent int32 `json:"observedToPercent"`
}

// EnergyGroup describes the model for one value of spec.groupBy.
type EnergyGroup struct {
	// name is that value.
	Name string `json:"name"`
	// rows is how many rows it learnt from.
	Rows int64 `json:"rows"`

	EnergyScores `json:",inline"`
}
