package main

import (
	"strings"
	"unique"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/controllers/nodes"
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
		object.SetLabels(shared(object.GetLabels(), ""))
		object.SetAnnotations(shared(object.GetAnnotations(), v1alpha1.GroupVersion.Group+"/"))
	}
	switch object := item.(type) {
	case *corev1.Node:
		stripNode(object)
	case *corev1.Pod:
		stripPod(object)
	case *batchv1.Job:
		object.Spec.Template.Annotations = nil
	}
	return item, nil
}

// shared copies the entries whose keys have a prefix. Most are the same on
// thousands of objects, which then share their text.
func shared(entries map[string]string, prefix string) (kept map[string]string) {
	for key, value := range entries {
		if strings.HasPrefix(key, prefix) {
			if kept == nil {
				kept = map[string]string{}
			}
			kept[unique.Make(key).Value()] = unique.Make(value).Value()
		}
	}
	return kept
}

func stripNode(node *corev1.Node) {
	status := node.Status
	status.NodeInfo.MachineID, status.NodeInfo.SystemUUID, status.NodeInfo.BootID = "", "", ""
	node.Spec, node.Status = corev1.NodeSpec{}, corev1.NodeStatus{Addresses: status.Addresses, Capacity: status.Capacity, NodeInfo: status.NodeInfo}
	if nodes.Ready(&corev1.Node{Status: status}) {
		node.Status.Conditions = nodeReady
	}
}

// These are shared by the cached objects, which are never changed.
var (
	agentLabels = map[string]string{v1alpha1.ComponentLabel: v1alpha1.ComponentAgent}
	nodeReady   = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}}
	podReady    = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
)

// stripPod leaves a worker its status. Of an agent, of which there are thousands, only the address is needed.
func stripPod(pod *corev1.Pod) {
	pod.Annotations = nil
	pod.Spec = corev1.PodSpec{
		NodeName:              pod.Spec.NodeName,
		ActiveDeadlineSeconds: pod.Spec.ActiveDeadlineSeconds,
		Containers:            []corev1.Container{{Ports: pod.Spec.Containers[0].Ports}},
	}
	if pod.Labels[v1alpha1.ComponentLabel] == v1alpha1.ComponentAgent {
		serving := nodes.Serving(pod)
		if pod.Labels, pod.OwnerReferences, pod.Status = agentLabels, nil, (corev1.PodStatus{PodIP: pod.Status.PodIP}); serving {
			pod.Status.Conditions = podReady
		}
	}
}
