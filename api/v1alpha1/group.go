// Package v1alpha1 defines Joulemap's custom resources and the keys that it
// reads from and writes to Nodes.
//
// +kubebuilder:object:generate=true
// +groupName=joulemap.dev
package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of every kind in this package.
var GroupVersion = schema.GroupVersion{Group: "joulemap.dev", Version: "v1alpha1"}

// knownTypes gains each kind and its list from the file that defines them.
var knownTypes []runtime.Object

// AddToScheme registers every kind in this package.
func AddToScheme(scheme *runtime.Scheme) error {
	scheme.AddKnownTypes(GroupVersion, knownTypes...)
	metav1.AddToGroupVersion(scheme, GroupVersion)
	return nil
}

// Object is a resource of any Joulemap kind, seen through the parts that the
// kinds share.
//
// +kubebuilder:object:generate=false
type Object interface {
	metav1.Object
	runtime.Object
	// Source returns where the training files come from.
	Source() *Data
	// Lifecycle returns the settings for training and storage.
	Lifecycle() *LifecycleSpec
	// State returns the status fields that the lifecycle maintains.
	State() *LifecycleStatus
}

// SecretName returns the Secret that the source sends to its URL, or "".
func (d *Data) SecretName() ObjectName {
	switch {
	case d.HTTP != nil:
		return d.HTTP.SecretName
	case d.Prometheus != nil:
		return d.Prometheus.SecretName
	}
	return ""
}
