package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// LifecycleSpec holds the training and storage settings that all kinds share.
type LifecycleSpec struct {
	// training says where and when the model is trained.
	// +kubebuilder:default={}
	// +optional
	Training Training `json:"training,omitzero"`

	// storage says where models are kept.
	// +kubebuilder:default={}
	// +optional
	Storage Storage `json:"storage,omitzero"`

	// pin serves the stored model with this digest instead of the newest.
	// +kubebuilder:validation:Pattern=`^sha256:[0-9a-f]{64}$`
	// +optional
	Pin string `json:"pin,omitempty"`

	// suspend stops new runs. One under way finishes, and publishing goes on.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
}

// NodeClass is a value of the joulemap.dev/node-class label.
//
// +kubebuilder:validation:Enum=cpu;jetson
type NodeClass string

// The node classes.
const (
	NodeClassCPU    NodeClass = "cpu"
	NodeClassJetson NodeClass = "jetson"
)

// Training says where and when a model is trained.
type Training struct {
	// nodeClass restricts Jobs to nodes with this joulemap.dev/node-class label.
	// +optional
	NodeClass NodeClass `json:"nodeClass,omitempty"`

	// selector restricts Jobs to nodes with matching labels.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`

	// tolerations of the worker pod.
	// +kubebuilder:validation:MaxItems=64
	// +listType=atomic
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`

	// resources of the worker container. Memory and CPU that are not set here
	// default to requests of 256Mi and 250m, and a memory limit of 2Gi.
	// +optional
	Resources corev1.ResourceRequirements `json:"resources,omitzero"`

	// runtimeClassName of the worker pod.
	// +optional
	RuntimeClassName ObjectName `json:"runtimeClassName,omitempty"`

	// priorityClassName of the worker pod.
	// +optional
	PriorityClassName ObjectName `json:"priorityClassName,omitempty"`

	// labels for the Job and its pod, such as a Kueue queue name. The
	// resource's own labels are not passed on.
	// +kubebuilder:validation:MaxProperties=32
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// schedule retrains by a five-field cron expression, in UTC unless it starts
	// with CRON_TZ=Area/City. A change to the inputs or to the
	// joulemap.dev/retrain annotation always retrains.
	// +kubebuilder:validation:MaxLength=128
	// +optional
	Schedule string `json:"schedule,omitempty"`

	// timeout ends a worker that has run for this long. Time spent waiting for a node does not count.
	// +kubebuilder:default="1h"
	// +optional
	Timeout Duration `json:"timeout,omitempty"`

	// seed of all randomness: the same data, spec and seed give the same model.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:default=1
	// +optional
	Seed *int64 `json:"seed,omitempty"`
}

// Storage says where models are kept.
type Storage struct {
	// pvc keeps models as files on a claim, where they outlive the resource.
	// Without it they are kept in ConfigMaps.
	// +optional
	PVC *PVCStorage `json:"pvc,omitempty"`

	// keep is how many of the newest models are retained, besides the served and the pinned one.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=20
	// +kubebuilder:default=3
	// +optional
	Keep int32 `json:"keep,omitempty"`
}

// Claim returns the name of the claim that holds the models, or "" for ConfigMaps.
func (s Storage) Claim() string {
	if s.PVC == nil {
		return ""
	}
	return string(s.PVC.ClaimName)
}

// PVCStorage is a claim that holds model files.
type PVCStorage struct {
	// claimName is the claim to mount. Files go under NAMESPACE/KIND/NAME/.
	ClaimName ObjectName `json:"claimName"`
}

// Publish chooses the nodes that carry a model's results.
type Publish struct {
	// selector chooses the nodes. Without one, all are chosen.
	// +optional
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
}

// LifecycleStatus holds the status fields that all kinds share.
type LifecycleStatus struct {
	// observedGeneration is the generation that the conditions describe.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// conditions are Ready, Reconciling and Stalled as kstatus reads them, and
	// Published where spec.publish is set.
	// +listType=map
	// +listMapKey=type
	// +optional
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// model is the model being served.
	// +optional
	Model *StoredModel `json:"model,omitempty"`

	// history lists the retained models, newest first. spec.pin takes any of their digests.
	// +listType=atomic
	// +optional
	History []StoredModel `json:"history,omitempty"`

	// run is the training run that is under way or has failed.
	// +optional
	Run *Run `json:"run,omitempty"`

	// query is the run, under way or failed, that reads a stored model without fitting it again.
	// +optional
	Query *Run `json:"query,omitempty"`
}

// StoredModel describes one trained model.
type StoredModel struct {
	// digest is the SHA-256 of the model file.
	Digest string `json:"digest"`

	// location is configmap://NAMESPACE/NAME, pvc://CLAIM/PATH or a local file.
	// +optional
	Location string `json:"location,omitempty"`

	// bytes is the size of the model file.
	// +optional
	Bytes int64 `json:"bytes,omitempty"`

	// trainedAt is when the fit ended.
	// +optional
	TrainedAt metav1.Time `json:"trainedAt,omitzero"`

	// node is where the fit ran.
	// +optional
	Node string `json:"node,omitempty"`

	// rows is how many rows the model learnt from.
	// +optional
	Rows int64 `json:"rows,omitempty"`

	// fitSeconds is the time from parsed data to the finished model, with the validation that shapes it.
	// +optional
	FitSeconds float64 `json:"fitSeconds,omitempty"`

	// notPromoted says why it is kept but not served. spec.pin serves it all the same.
	// +optional
	NotPromoted string `json:"notPromoted,omitempty"`

	// image is the worker image that trained it.
	// +optional
	Image string `json:"image,omitempty"`

	// run is the ID of the run that produced it.
	// +optional
	Run string `json:"run,omitempty"`

	// inputs is the hash of the fields and ConfigMap content that it was fitted from.
	// +optional
	Inputs string `json:"inputs,omitempty"`

	// retrainToken is the value of the joulemap.dev/retrain annotation that it satisfies.
	// +optional
	RetrainToken string `json:"retrainToken,omitempty"`
}

// Run is work that has been started and has no result yet.
type Run struct {
	// id names the run in the joulemap.dev/run label of its Jobs.
	ID string `json:"id"`

	// goal is a hash of what the run must produce. The run ends early if the spec comes to ask for something else.
	Goal string `json:"goal"`

	// reason why the run was started.
	Reason string `json:"reason"`

	// startedAt is when the run was started.
	StartedAt metav1.Time `json:"startedAt"`

	// nodes are the nodes that per-node work runs on, as chosen at the start.
	// +listType=atomic
	// +optional
	Nodes []string `json:"nodes,omitempty"`

	// retries counts the attempts that have failed and been repeated.
	// +optional
	Retries int32 `json:"retries,omitempty"`

	// failure is why the last attempt failed.
	// +optional
	Failure *Failure `json:"failure,omitempty"`
}

// Failure is the end of an attempt that gave no result.
type Failure struct {
	// reason is the condition reason.
	Reason string `json:"reason"`

	// message names the cause.
	Message string `json:"message"`

	// generation is the one that failed. Any edit to the spec tries again.
	Generation int64 `json:"generation"`

	// retryAt is when the run is tried again without an edit, if ever.
	// +optional
	RetryAt *metav1.Time `json:"retryAt,omitempty"`
}

// NodeCounts says how far publishing reaches.
type NodeCounts struct {
	// selected is how many nodes match publish.selector.
	Selected int32 `json:"selected"`
	// published is how many of them carry this resource's marks.
	Published int32 `json:"published"`
}
