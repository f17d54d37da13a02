// Package run is what passes between the manager and a worker: the request
// for a task, its result, and the names and hashes that tie them together.
//
// A run is tasks in stages. Collect tasks gather a part on each node, a fit
// task trains and stores a model, and an answer task reads a stored one. A
// task is done when its result exists; its Job's state only explains failures.
package run

import (
	"encoding/json"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// Stage is the job of a task.
type Stage string

// The stages.
const (
	Collect Stage = "collect"
	Fit     Stage = "fit"
	Answer  Stage = "answer"
)

// Exit codes of a worker, beside 0 and 1, which is for faults that may pass.
const (
	// ExitInvalid says that the data or the spec must change.
	ExitInvalid = 3
	// ExitDamaged says that Request.Model could not be read.
	ExitDamaged = 4
)

// Request is all that a worker is told.
type Request struct {
	Stage Stage `json:"stage"`
	// Run is the ID of the run, and Task that of this task. They are equal but for collect tasks.
	Run  string `json:"run"`
	Task string `json:"task"`
	// Object is the resource, with its identity and spec only.
	Object json.RawMessage `json:"object"`
	// DataKey and DataSHA256 are the ConfigMap content that the run was started for.
	DataKey    string `json:"dataKey,omitempty"`
	DataSHA256 string `json:"dataSHA256,omitempty"`
	// Questions are put to the model in the fit and answer stages.
	Questions json.RawMessage `json:"questions,omitempty"`
	// Model is the model to continue from in the fit stage, or to read in the answer stage.
	Model *v1alpha1.StoredModel `json:"model,omitempty"`
	// Protected are the digests that pruning a volume must leave.
	Protected []string `json:"protected,omitempty"`
	// Step is the work of a collect task.
	Step *Step `json:"step,omitempty"`
	// Hosts are the nodes that the task may land on, by the [Hash] of their names.
	Hosts map[string]Host `json:"hosts,omitempty"`
}

// GPUResource is what NVIDIA's device plugin calls a GPU.
const GPUResource corev1.ResourceName = "nvidia.com/gpu"

// Host is how a worker can learn the power of its node, and what that has. Any field may be empty.
type Host struct {
	// Agent is the host:port of the node's agent.
	Agent string `json:"agent,omitempty"`
	// TDPWatts is the node's joulemap.dev/tdp-watts label.
	TDPWatts float64 `json:"tdp,omitempty"`
	// GPU is set if the node offers [GPUResource].
	GPU bool `json:"gpu,omitempty"`
}

// Essence returns a resource as a request carries it.
func Essence(object v1alpha1.Object) json.RawMessage {
	var essence struct {
		metav1.TypeMeta `json:",inline"`
		Metadata        metav1.ObjectMeta `json:"metadata"`
		Spec            json.RawMessage   `json:"spec"`
	}
	_ = json.Unmarshal(JSON(object), &essence) // JSON of an object is an object
	essence.TypeMeta = metav1.TypeMeta{APIVersion: v1alpha1.GroupVersion.String(), Kind: KindOf(object)}
	essence.Metadata = metav1.ObjectMeta{Namespace: object.GetNamespace(), Name: object.GetName(), UID: object.GetUID()}
	return JSON(essence)
}

// Step is one piece of per-node work.
type Step struct {
	// Index counts the steps on one node from 0.
	Index int  `json:"index"`
	Node  Node `json:"node"`
}

// StepID names the task of one step.
func StepID(runID, node string, index int) string { return fmt.Sprintf("%s/%s/%d", runID, node, index) }

// Node is what a worker, which cannot read Nodes, is told of one.
type Node struct {
	Name     string                `json:"name"`
	Labels   map[string]string     `json:"labels,omitempty"`
	Capacity corev1.ResourceList   `json:"capacity,omitempty"`
	Info     corev1.NodeSystemInfo `json:"info,omitzero"`
}

// NodeOf describes a Node.
func NodeOf(node *corev1.Node) Node {
	return Node{Name: node.Name, Labels: node.Labels, Capacity: node.Status.Capacity, Info: node.Status.NodeInfo}
}

// Result is the outcome of a task.
type Result struct {
	// Model is the model that was stored or read.
	Model *v1alpha1.StoredModel `json:"model,omitempty"`
	// Findings are status fields that describe the model.
	Findings json.RawMessage `json:"findings,omitempty"`
	// Measured are status fields that describe the fit, and so are not in the model.
	Measured json.RawMessage `json:"measured,omitempty"`
	// Questions is the hash of the questions that Answers or Refusal replies to.
	Questions string `json:"questions,omitempty"`
	// Answers are status fields.
	Answers json.RawMessage `json:"answers,omitempty"`
	// Refusal says what is wrong with the questions. The model stands all the same.
	Refusal string `json:"refusal,omitempty"`
	// Fleet is the Nodes that a fit from Prometheus may learn from. The manager writes it.
	Fleet json.RawMessage `json:"fleet,omitempty"`
	// Part is the outcome of a collect task.
	Part *Part `json:"part,omitempty"`
}

// Part is what one step on one node gave.
type Part struct {
	Node string `json:"node"`
	Step int    `json:"step"`
	// Data is in a form of the kind's choosing, and under 700 KiB.
	Data []byte `json:"data,omitempty"`
	// Failure says why there is no data.
	Failure string `json:"failure,omitempty"`
}

// Summary describes a model in a few words, for the Ready condition.
func Summary(stored *v1alpha1.StoredModel) string {
	return fmt.Sprintf("Model %.19s, from %d rows", stored.Digest, stored.Rows)
}
