package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// PerformanceData is a table of measurements, or a way to collect one.
//
// +kubebuilder:validation:XValidation:rule="!has(self.prometheus)",message="only EnergyModel and WorkloadTrace read Prometheus"
// +kubebuilder:validation:XValidation:rule="[has(self.configMap), has(self.pvc), has(self.http), has(self.benchmark)].exists_one(set, set)",message="set exactly one of configMap, pvc, http and benchmark"
type PerformanceData struct {
	Data `json:",inline"`

	// benchmark collects the table by running benchmarks on nodes. It needs a trusted namespace.
	// +optional
	Benchmark *Benchmark `json:"benchmark,omitempty"`
}

// Benchmark is a grid of configurations to measure. Each combination of cpus,
// memory and neighbours is one Job on each node, and a node runs one at a time.
//
// +kubebuilder:validation:XValidation:rule="has(self.image) == has(self.command)",message="set image and command together"
// +kubebuilder:validation:XValidation:rule="!has(self.image) || !has(self.suite)",message="set suite or image, not both"
type Benchmark struct {
	// selector chooses the nodes to measure. Without one, all are chosen.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`

	// cpus are the CPU limits to try.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=0.1
	// +kubebuilder:validation:items:Maximum=1024
	// +kubebuilder:default={1,2}
	// +listType=atomic
	// +optional
	CPUs []float64 `json:"cpus,omitempty"`

	// memory are the memory limits to try, 256Mi or more.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:default={"1Gi"}
	// +listType=atomic
	// +optional
	Memory []MemorySize `json:"memory,omitempty"`

	// neighbours are the numbers of busy threads to run on the node, outside the benchmark's limits.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:Maximum=1024
	// +kubebuilder:default={0,1}
	// +listType=atomic
	// +optional
	Neighbours []int32 `json:"neighbours,omitempty"`

	// suite lists the built-in benchmarks to run, all three by default. The
	// column score is the geometric mean of their results.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=3
	// +kubebuilder:validation:items:Enum=cpu;memory;disk
	// +listType=set
	// +optional
	Suite []string `json:"suite,omitempty"`

	// duration of each built-in benchmark.
	// +kubebuilder:default="3s"
	// +optional
	Duration Duration `json:"duration,omitempty"`

	// repeats is how many rows each configuration gives on each node.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +kubebuilder:default=3
	// +optional
	Repeats int32 `json:"repeats,omitempty"`

	// image holds a benchmark of your own, to run in place of the suite.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	// +optional
	Image string `json:"image,omitempty"`

	// command runs that benchmark, without a shell. The last line that it prints
	// must be one number, which becomes the column score. It can write to /tmp.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:MaxLength=8192
	// +listType=atomic
	// +optional
	Command []string `json:"command,omitempty"`
}

// MemorySize is an amount of memory such as 512Mi or 1.5Gi. It is kept as text
// so that no stored value can fail to decode.
//
// +kubebuilder:validation:MaxLength=12
// +kubebuilder:validation:Pattern=`^[0-9]{1,6}(\.[0-9]{1,3})?[MG]i?$`
// +kubebuilder:validation:XValidation:rule="!isQuantity(self) || !quantity(self).isLessThan(quantity('256Mi'))",message="must be at least 256Mi"
type MemorySize string
