package v1alpha1

// VMPerformanceModelStatus describes a VMPerformanceModel's served model.
type VMPerformanceModelStatus struct {
	LifecycleStatus     `json:",inline"`
	PerformanceFindings `json:",inline"`

	// nodes counts the nodes that publishing reaches.
	// +optional
	Nodes *NodeCounts `json:"nodes,omitempty"`
}

// PerformanceFindings are what training found out, and the model's answers.
type PerformanceFindings struct {
	// target is the column that the model predicts.
	// +optional
	Target string `json:"target,omitempty"`

	// mape is the mean absolute error on held-out rows as a fraction of the true value: 0.1 is 10%.
	// +optional
	MAPE *float64 `json:"mape,omitempty"`

	// mae is the mean absolute error on held-out rows, in the target's unit.
	// +optional
	MAE *float64 `json:"mae,omitempty"`

	// outOfBagMAPE is like mape, for each training row by the trees that did not draw it. Repeats flatter it.
	// +optional
	OutOfBagMAPE *float64 `json:"outOfBagMAPE,omitempty"`

	// heldOutRows is how many rows mape and mae come from.
	// +optional
	HeldOutRows int64 `json:"heldOutRows,omitempty"`

	// validatedBy says which rows were held out together.
	// +optional
	ValidatedBy string `json:"validatedBy,omitempty"`

	// The transform of the served model.
	TargetTransform `json:",inline"`

	// transformsTried are the candidates of transform Auto.
	// +listType=atomic
	// +optional
	TransformsTried []TransformScore `json:"transformsTried,omitempty"`

	// importances are the features that matter most, up to 20 of them.
	// +listType=atomic
	// +optional
	Importances []FeatureImportance `json:"importances,omitempty"`

	// benchmark describes the collection of the table.
	// +optional
	Benchmark *BenchmarkReport `json:"benchmark,omitempty"`

	PerformanceAnswers `json:",inline"`
	TableReport        `json:",inline"`
}

// TargetTransform says what the trees learn.
type TargetTransform struct {
	// transform is None or Log.
	// +optional
	Transform Transform `json:"transform,omitempty"`

	// sizeColumn is the feature that the target is divided by first, if any.
	// +optional
	SizeColumn string `json:"sizeColumn,omitempty"`
}

// TransformScore is one candidate's result.
type TransformScore struct {
	TargetTransform `json:",inline"`

	// mape is its error in a small forest, on the held-out rows that all candidates shared.
	MAPE float64 `json:"mape"`
}

// FeatureImportance says how much a model leans on a feature.
type FeatureImportance struct {
	// feature is the column's name.
	Feature string `json:"feature"`

	// importance is its share of the rise in held-out error when each feature in turn is shuffled.
	Importance float64 `json:"importance"`
}

// BenchmarkReport says how the Jobs of data.benchmark went.
type BenchmarkReport struct {
	// nodes is how many nodes gave rows.
	Nodes int32 `json:"nodes"`

	// jobs is how many Jobs there were.
	Jobs int32 `json:"jobs"`

	// failed is how many of them gave no rows.
	// +optional
	Failed int32 `json:"failed,omitempty"`

	// failures are the first ten causes.
	// +listType=atomic
	// +optional
	Failures []string `json:"failures,omitempty"`
}

// PerformanceAnswers are a model's replies to the spec.
type PerformanceAnswers struct {
	// predictions answer spec.predict.
	// +listType=atomic
	// +optional
	Predictions []PerformancePrediction `json:"predictions,omitempty"`

	// nodeShapes are the predictions that are published, one for each set of like nodes.
	// +listType=atomic
	// +optional
	NodeShapes []NodeShape `json:"nodeShapes,omitempty"`

	// blankShapes are the IDs of the shapes that give none of the model's features, and so have no prediction.
	// +listType=atomic
	// +optional
	BlankShapes []string `json:"blankShapes,omitempty"`
}

// PerformancePrediction is the predicted target for one machine.
type PerformancePrediction struct {
	// name says which machine.
	Name string `json:"name"`

	// value is the prediction.
	Value float64 `json:"value"`

	// low is the start of the 90% prediction interval.
	Low float64 `json:"low"`

	// high is its end.
	High float64 `json:"high"`

	// unknownValues are categories that no training row had, as feature=value, up to 20. They widen the interval.
	// +listType=atomic
	// +optional
	UnknownValues []string `json:"unknownValues,omitempty"`

	// missingFeatures are the features without a value, up to 20.
	// +listType=atomic
	// +optional
	MissingFeatures []string `json:"missingFeatures,omitempty"`

	// outOfRange are numbers beyond all those in training, as feature=value, up to 20. The interval does not allow for them.
	// +listType=atomic
	// +optional
	OutOfRange []string `json:"outOfRange,omitempty"`
}

// NodeShape is the prediction for nodes of one type, size and software.
type NodeShape struct {
	// id is a hash of what the nodes have in common.
	ID string `json:"id"`

	PerformancePrediction `json:",inline"`
}
