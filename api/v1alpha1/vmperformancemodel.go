package v1alpha1

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// VMPerformanceModel learns a machine's performance from its hardware,
// software, configuration and load, and predicts it for others.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=joulemap
// +kubebuilder:metadata:annotations="helm.sh/resource-policy=keep"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="MAPE",type=number,JSONPath=`.status.mape`
// +kubebuilder:printcolumn:name="Nodes",type=integer,JSONPath=`.status.nodes.published`
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type VMPerformanceModel struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// spec says what to learn from, what to predict, and where to publish.
	Spec VMPerformanceModelSpec `json:"spec"`

	// status describes the served model and holds its predictions.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status VMPerformanceModelStatus `json:"status,omitzero"`
}

// VMPerformanceModelList is a list of VMPerformanceModels.
//
// +kubebuilder:object:root=true
type VMPerformanceModelList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	// items are the resources.
	Items []VMPerformanceModel `json:"items"`
}

func init() { knownTypes = append(knownTypes, &VMPerformanceModel{}, &VMPerformanceModelList{}) }

// Source implements Object.
func (m *VMPerformanceModel) Source() *Data { return &m.Spec.Data.Data }

// Lifecycle implements Object.
func (m *VMPerformanceModel) Lifecycle() *LifecycleSpec { return &m.Spec.LifecycleSpec }

// State implements Object.
func (m *VMPerformanceModel) State() *LifecycleStatus { return &m.Status.LifecycleStatus }

// VMPerformanceModelSpec says what a VMPerformanceModel learns from and is asked.
//
// +kubebuilder:validation:XValidation:rule="has(self.target) || has(self.data) && has(self.data.benchmark)",message="target is required, except with data.benchmark"
// +kubebuilder:validation:XValidation:rule="!has(self.publish) || has(self.better)",message="publish needs better: Higher or Lower"
// +kubebuilder:validation:XValidation:rule="!has(self.features) || !has(self.ignore)",message="set features or ignore, not both"
type VMPerformanceModelSpec struct {
	// data is a table with one row for each measurement of a machine, or a benchmark that collects one.
	// +required
	Data PerformanceData `json:"data,omitzero"`

	PerformanceFit `json:",inline"`
	LifecycleSpec  `json:",inline"`

	// better says which way the target improves. publish needs it.
	// +optional
	Better Direction `json:"better,omitempty"`

	// predict lists machines to predict for, in status.predictions. Editing it does not retrain.
	// +kubebuilder:validation:MaxItems=100
	// +listType=map
	// +listMapKey=name
	// +optional
	Predict []PerformanceQuestion `json:"predict,omitempty"`

	// publish annotates nodes with their predicted performance.
	// +optional
	Publish *PerformancePublish `json:"publish,omitempty"`
}

// Direction is the way in which a figure improves.
//
// +kubebuilder:validation:Enum=Higher;Lower
type Direction string

// The directions.
const (
	BetterHigher Direction = "Higher"
	BetterLower  Direction = "Lower"
)

// PerformanceFit holds the fields that shape a VMPerformanceModel's model.
type PerformanceFit struct {
	// target is the column to predict. With data.benchmark it is score by default.
	// +optional
	Target ColumnName `json:"target,omitempty"`

	ColumnSelection `json:",inline"`

	// validation sets what is held out for the scores and the intervals. Without
	// groupBy, rows that look like repeats are kept together: see status.validatedBy.
	// +kubebuilder:default={}
	// +optional
	Validation Validation `json:"validation,omitzero"`

	// forest tunes the random forest.
	// +kubebuilder:default={}
	// +optional
	Forest PerformanceForest `json:"forest,omitzero"`
}

// Transform is what the trees learn in place of the target.
//
// +kubebuilder:validation:Enum=Auto;None;Log
type Transform string

// The transforms.
const (
	TransformAuto Transform = "Auto"
	TransformNone Transform = "None"
	TransformLog  Transform = "Log"
)

// PerformanceForest holds the parameters of the random forest.
type PerformanceForest struct {
	// trees is the number of trees.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=5000
	// +kubebuilder:default=100
	// +optional
	Trees int32 `json:"trees,omitempty"`

	// sampleFraction sizes each tree's bootstrap sample as a share of the rows, 1 by default.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:ExclusiveMinimum=true
	// +kubebuilder:validation:Maximum=1
	// +optional
	SampleFraction float64 `json:"sampleFraction,omitempty"`

	// maxDepth is the depth at which a node is a leaf; the root has depth 1. By default there is no limit.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxDepth int32 `json:"maxDepth,omitempty"`

	// minSamplesSplit is the fewest rows that a node needs in order to split, 2 by default.
	// +kubebuilder:validation:Minimum=2
	// +kubebuilder:validation:Maximum=1000000
	// +optional
	MinSamplesSplit int32 `json:"minSamplesSplit,omitempty"`

	// featuresPerSplit is how many features a node draws, a third of them by default.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=10000
	// +optional
	FeaturesPerSplit int32 `json:"featuresPerSplit,omitempty"`

	// splitPoints is how many cuts a node tries on each drawn feature. By
	// default it tries 8, and then up to 24 more around the best.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1024
	// +optional
	SplitPoints int32 `json:"splitPoints,omitempty"`

	// minVariance ends growth below a split that leaves less than this share of the target's variance, 0 by default.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=0.01
	// +optional
	MinVariance float64 `json:"minVariance,omitempty"`

	// maxMiB bounds the stored trees, which then keep their most useful splits. By default there is no bound.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MaxMiB int32 `json:"maxMiB,omitempty"`

	// transform is what the trees learn. None is the plain forest on the raw
	// target, and Log learns its logarithm. Auto tries both, and the logarithm per
	// unit of a size column, and keeps the one with the least error on held-out rows.
	// +kubebuilder:default=Auto
	// +optional
	Transform Transform `json:"transform,omitempty"`
}

// Cells give columns a value each: a number, or text for a category.
//
// +kubebuilder:validation:MaxProperties=256
type Cells map[string]apiextensionsv1.JSON

// PerformanceQuestion describes a machine to predict for, by like, features or both.
type PerformanceQuestion struct {
	// name of the answer in status.predictions.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=100
	Name string `json:"name"`

	// like starts from the first training row with these values. It may name any column, not just features.
	// +optional
	Like Cells `json:"like,omitempty"`

	// features sets the values of features, over those of the row in like.
	// +optional
	Features Cells `json:"features,omitempty"`
}

// PerformancePublish says which nodes are annotated, and how they map to features.
type PerformancePublish struct {
	Publish `json:",inline"`

	// labels maps a feature to the node label that holds its value.
	// +kubebuilder:validation:MaxProperties=16
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// constants give features the same value on every node, such as the load to predict at.
	// +optional
	Constants Cells `json:"constants,omitempty"`
}
