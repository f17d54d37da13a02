package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// EnergyData is where an EnergyModel's knowledge of watts comes from.
type EnergyData struct {
	Data `json:",inline"`

	// calibration puts one metered node of each hardware type under idle, CPU, I/O and mixed
	// load, and learns from what its agent saw. Only a trusted namespace may set it.
	// +optional
	Calibration *Calibration `json:"calibration,omitempty"`

	// curve takes the watts from a data sheet, where there is no meter.
	// +optional
	Curve *DeclaredCurve `json:"curve,omitempty"`
}

// Calibration is a run of synthetic load on real nodes. Each training run repeats it.
type Calibration struct {
	// selector chooses the nodes that may be loaded. Without one, any may.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`

	// duration of the load, from 30s to 6h. spec.training.timeout must be longer.
	// +kubebuilder:default="10m"
	// +kubebuilder:validation:XValidation:rule="!self.contains('d') && duration(self) >= duration('30s') && duration(self) <= duration('6h')",message="must be from 30s to 6h"
	// +optional
	Duration Duration `json:"duration,omitempty"`
}

// DeclaredCurve is a machine's published power by its CPU load.
type DeclaredCurve struct {
	// watts at evenly spaced loads from idle to full, such as SPECpower's eleven.
	// +kubebuilder:validation:MinItems=2
	// +kubebuilder:validation:MaxItems=101
	// +kubebuilder:validation:items:Minimum=0.001
	// +kubebuilder:validation:items:Maximum=1000000
	// +kubebuilder:validation:XValidation:rule="self.isSorted() && self[0] < self[size(self) - 1]",message="must rise from idle to full, and never fall"
	// +listType=atomic
	Watts []float64 `json:"watts"`

	// cpus is the machine's logical CPUs. A node with fewer, such as a VM, gets its
	// share of the watts. Without it, every node is the whole machine.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=65536
	// +optional
	CPUs int32 `json:"cpus,omitempty"`
}

// Drift says when predictions count as too far from the nodes' own meters.
type Drift struct {
	// window is the time that the error is averaged over.
	// +kubebuilder:default="10m"
	// +optional
	Window Duration `json:"window,omitempty"`

	// tolerance is how many times the error in training it may be. An error
	// under a twentieth of the model's highest watts never counts.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +kubebuilder:default=2
	// +optional
	Tolerance float64 `json:"tolerance,omitempty"`

	// retrainAfter has a drifted model trained again once it is this old. Without it, drift is only reported.
	// +optional
	RetrainAfter Duration `json:"retrainAfter,omitempty"`
}
