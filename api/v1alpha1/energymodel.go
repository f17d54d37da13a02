package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// EnergyModel learns a node's energy level from its load, and can label nodes with it.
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
	Items           []EnergyModel `json:"items"`
}

func init() { knownTypes = append(knownTypes, &EnergyModel{}, &EnergyModelList{}) }

// Source implements Object.
func (m *EnergyModel) Source() *Data { return &m.Spec.Data }

// Lifecycle implements Object.
func (m *EnergyModel) Lifecycle() *LifecycleSpec { return &m.Spec.LifecycleSpec }

// State implements Object.
func (m *EnergyModel) State() *LifecycleStatus { return &m.Status.LifecycleStatus }

// EnergyModelSpec says what an EnergyModel learns from, and where it publishes.
//
// +kubebuilder:validation:XValidation:rule="!has(self.classColumn) || !has(self.target) && !has(self.levels)",message="classColumn takes the place of target and levels"
// +kubebuilder:validation:XValidation:rule="!has(self.features) || !has(self.ignore)",message="set features or ignore, not both"
type EnergyModelSpec struct {
	// data is a table with one row for each sample of a node's load and power.
	// +kubebuilder:validation:XValidation:rule="[has(self.configMap), has(self.pvc), has(self.http)].exists_one(set, set)",message="set exactly one of configMap, pvc and http"
	Data Data `json:"data,omitzero"`

	EnergyFit     `json:",inline"`
	LifecycleSpec `json:",inline"`

	// columns say which live feature each of the file's columns is. A column that
	// has a live feature's name needs no entry. Editing them does not retrain.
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
// +kubebuilder:validation:Enum=Auto;DPMMSPFA
type EnergyAlgorithm string

// The algorithms.
const (
	AlgorithmAuto     EnergyAlgorithm = "Auto"
	AlgorithmDPMMSPFA EnergyAlgorithm = "DPMMSPFA"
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

	// algorithm to learn with.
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

	// classes are the values of classColumn, in the order of the confusion matrix.
	// +listType=atomic
	// +optional
	Classes []string `json:"classes,omitempty"`

	// confusion counts held-out rows by true level (rows) and predicted level (columns).
	// +listType=atomic
	// +optional
	Confusion [][]int64 `json:"confusion,omitempty"`

	// groups describe each model of spec.groupBy.
	// +listType=atomic
	// +optional
	Groups []EnergyGroup `json:"groups,omitempty"`

	TableReport `json:",inline"`
}

// EnergyScores describe one model.
type EnergyScores struct {
	// algorithm that predicts.
	// +optional
	Algorithm string `json:"algorithm,omitempty"`

	// accuracy is the fraction of held-out rows whose level was right.
	// +optional
	Accuracy *float64 `json:"accuracy,omitempty"`

	// heldOutRows is how many rows the scores come from.
	// +optional
	HeldOutRows int64 `json:"heldOutRows,omitempty"`

	// thresholdsWatts are where each level after the first begins.
	// +listType=atomic
	// +optional
	ThresholdsWatts []float64 `json:"thresholdsWatts,omitempty"`
}

// EnergyGroup describes the model for one value of spec.groupBy.
type EnergyGroup struct {
	// name is that value.
	Name string `json:"name"`
	// rows is how many rows it learnt from.
	Rows int64 `json:"rows"`

	EnergyScores `json:",inline"`
}
