package main

import (
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// leanCache holds only Joulemap's own Jobs and Pods, and only what the
// controllers read of those, of Nodes and of ConfigMaps.
func leanCache() cache.Options {
	hasComponent, _ := labels.NewRequirement(v1alpha1.ComponentLabel, selection.Exists, nil) // the key is a valid constant
	own := cache.ByObject{Label: labels.NewSelector().Add(*hasComponent)}
	return cache.Options{
		ReaderFailOnMissingInformer: true,
		DefaultTransform:            strip,
		ByObject:                    map[client.Object]cache.ByObject{&batchv1.Job{}: own, &corev1.Pod{}: own},
	}
}

func strip(item any) (any, error) {
	if object, ok := item.(metav1.Object); ok {
		object.SetManagedFields(nil)
		maps.DeleteFunc(object.GetAnnotations(), func(key, _ string) bool {
			return !strings.HasPrefix(key, v1alpha1.GroupVersion.Group+"/")
		})
	}
	switch object := item.(type) {
	case *corev1.Node:
		object.Spec = corev1.NodeSpec{}
		object.Status = corev1.NodeStatus{
			Addresses: object.Status.Addresses,
			Capacity:  object.Status.Capacity,
			NodeInfo:  object.Status.NodeInfo,
			Conditions: slices.Clone(slices.DeleteFunc(object.Status.Conditions, func(c corev1.NodeCondition) bool {
				return c.Type != corev1.NodeReady
			})),
		}
	case *corev1.Pod:
		object.Annotations = nil
		object.Spec = corev1.PodSpec{
			NodeName:              object.Spec.NodeName,
			ActiveDeadlineSeconds: object.Spec.ActiveDeadlineSeconds,
			Containers:            []corev1.Container{{Ports: object.Spec.Containers[0].Ports}},
		}
	case *batchv1.Job:
		object.Spec.Template.Annotations = nil
	}
	return item, nil
}
