package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// EdgeClusterJob groups the rows of a table by adaptive k-means, on one node or
// on each of many, and reports the energy that this took.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:categories=joulemap
// +kubebuilder:metadata:annotations="helm.sh/resource-policy=keep"
// +kubebuilder:subresource:status
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Clusters",type=integer,JSONPath=`.status.clusters`
// +kubebuilder:printcolumn:name="Joules",type=number,JSONPath=`.status.energyJoules`
// +kubebuilder:printcolumn:name="Energy Source",type=string,JSONPath=`.status.energySource`,priority=1
// +kubebuilder:printcolumn:name="Accelerator",type=string,JSONPath=`.status.accelerator`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type EdgeClusterJob struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// spec says what to cluster, and where.
	Spec EdgeClusterJobSpec `json:"spec"`

	// status describes the served model, and the run that made it.
	// +kubebuilder:default={"observedGeneration":-1}
	// +optional
	Status EdgeClusterJobStatus `json:"status,omitzero"`
}

// EdgeClusterJobList is a list of EdgeClusterJobs.
//
// +kubebuilder:object:root=true
type EdgeClusterJobList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	// items are the resources.
	Items []EdgeClusterJob `json:"items"`
}

func init() { knownTypes = append(knownTypes, &EdgeClusterJob{}, &EdgeClusterJobList{}) }

// Source implements Object.
func (j *EdgeClusterJob) Source() *Data { return &j.Spec.Data }

// Lifecycle implements Object.
func (j *EdgeClusterJob) Lifecycle() *LifecycleSpec { return &j.Spec.LifecycleSpec }

// State implements Object.
func (j *EdgeClusterJob) State() *LifecycleStatus { return &j.Status.LifecycleStatus }

// EdgeClusterJobSpec says what an EdgeClusterJob clusters, and where.
//
// +kubebuilder:validation:XValidation:rule="!has(self.features) || !has(self.ignore)",message="set features or ignore, not both"
// +kubebuilder:validation:XValidation:rule="has(self.perNode) && self.perNode || !has(self.data) || !has(self.data.pvc) || !self.data.pvc.claimName.contains('$(NODE)')",message="$(NODE) in data.pvc.claimName needs perNode: true"
// +kubebuilder:validation:XValidation:rule="!has(self.gpu) || self.accelerator != 'CPU'",message="gpu has no use with accelerator: CPU"
type EdgeClusterJobSpec struct {
	// data is a table with one row for each thing to cluster. With perNode,
	// $(NODE) in pvc.claimName stands for each node's name.
	// +kubebuilder:validation:XValidation:rule="!has(self.prometheus)",message="only EnergyModel and WorkloadTrace read Prometheus"
	// +kubebuilder:validation:XValidation:rule="[has(self.configMap), has(self.pvc), has(self.http)].exists_one(set, set)",message="set exactly one of configMap, pvc and http"
	// +kubebuilder:validation:XValidation:rule="!has(self.pvc) || !self.pvc.path.contains('$(NODE)')",message="$(NODE) belongs in pvc.claimName, not in pvc.path"
	// +required
	Data Data `json:"data,omitzero"`

	EdgeFit       `json:",inline"`
	LifecycleSpec `json:",inline"`
}

// Accelerator says where distances are computed.
//
// +kubebuilder:validation:Enum=Auto;CPU;CUDA
type Accelerator string

// The accelerators.
const (
	AcceleratorAuto Accelerator = "Auto"
	AcceleratorCPU  Accelerator = "CPU"
	AcceleratorCUDA Accelerator = "CUDA"
)

// EdgeFit holds the fields that shape an EdgeClusterJob's model or its energy
// bill. A change to any of them starts a run.
type EdgeFit struct {
	// clusters says how the number of clusters is found.
	// +kubebuilder:default={}
	// +optional
	Clusters ClusterSearch `json:"clusters,omitzero"`

	ColumnSelection `json:",inline"`

	// standardize divides each feature by its standard deviation, so that all
	// count alike whatever their units.
	// +kubebuilder:default=true
	// +optional
	Standardize *bool `json:"standardize,omitempty"`

	// accelerator computes the distances. Auto uses a GPU only where one is present,
	// passes a self-check and is faster; CUDA fails without one. The model is the same.
	// +kubebuilder:default=Auto
	// +optional
	Accelerator Accelerator `json:"accelerator,omitempty"`

	// gpu says how a pod gets its GPU. With it, Auto looks for one on any node, not only on Jetsons.
	// +optional
	GPU *GPUAccess `json:"gpu,omitempty"`

	// image of the workers, in place of the installation's. Only a trusted namespace may set it.
	// +kubebuilder:validation:MaxLength=512
	// +kubebuilder:validation:Pattern=`^\S+$`
	// +optional
	Image string `json:"image,omitempty"`

	// perNode clusters on each node that spec.training allows, and merges their
	// centroids into one model. Only a trusted namespace may set it.
	// +optional
	PerNode bool `json:"perNode,omitempty"`
}

// ClusterSearch says how the number of clusters is found: it grows by one split
// at a time, until three in a row gain too little.
//
// +kubebuilder:validation:XValidation:rule="!has(self.min) || !has(self.max) || self.min <= self.max",message="min must not be above max"
type ClusterSearch struct {
	// min is the fewest clusters, 2 by default. Equal to max, it gives exactly that many.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1024
	// +optional
	Min int32 `json:"min,omitempty"`

	// max is the most clusters: by default 64, or min if that is more.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1024
	// +optional
	Max int32 `json:"max,omitempty"`

	// minImprovement is the fraction by which a split must lower the RMSSD. Unset,
	// it is 0.01 until a split gains 0.15 or more, and then a third of that gain.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=0.9
	// +optional
	MinImprovement *float64 `json:"minImprovement,omitempty"`

	// split chooses the cluster to split next: the one with the largest sum of
	// squares, or with the largest standard deviation, which favours outliers.
	// +kubebuilder:validation:Enum=SumOfSquares;StdDev
	// +kubebuilder:default=SumOfSquares
	// +optional
	Split string `json:"split,omitempty"`
}

// GPUAccess says how a pod gets its GPU. It does not touch pods that use none.
type GPUAccess struct {
	// runtimeClassName of those pods: by default nvidia on Jetsons and none
	// elsewhere. "" is none. spec.training.runtimeClassName comes first.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?$`
	// +optional
	RuntimeClassName *string `json:"runtimeClassName,omitempty"`

	// resourceName is the resource to ask for one of, nvidia.com/gpu by default. "" is for nodes without
	// a device plugin: the pod takes the GPU unasked, which only a trusted namespace may do.
	// +kubebuilder:validation:MaxLength=317
	// +kubebuilder:validation:Pattern=`^([-.a-z0-9]+/[-._A-Za-z0-9]+)?$`
	// +optional
	ResourceName *string `json:"resourceName,omitempty"`
}
