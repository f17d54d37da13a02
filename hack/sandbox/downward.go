package sandbox

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// field returns what the downward API gives for a fieldRef.
func (p *pod) field(path string) (string, error) {
	path, key, keyed := strings.Cut(strings.TrimSuffix(path, "']"), "['")
	if entries, isMap := (map[string]map[string]string{"metadata.labels": p.Labels, "metadata.annotations": p.Annotations})[path]; isMap {
		if keyed {
			return entries[key], nil
		}
		var lines []string
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			lines = append(lines, fmt.Sprintf("%s=%q", name, entries[name]))
		}
		return strings.Join(lines, "\n"), nil
	}
	switch path {
	case "metadata.name":
		return p.Name, nil
	case "metadata.namespace":
		return p.Namespace, nil
	case "metadata.uid":
		return string(p.UID), nil
	case "spec.nodeName":
		return p.Spec.NodeName, nil
	case "spec.serviceAccountName":
		return p.Spec.ServiceAccountName, nil
	case "status.hostIP", "status.hostIPs":
		return p.Status.HostIP, nil
	case "status.podIP", "status.podIPs":
		return p.Status.PodIP, nil
	}
	return "", fmt.Errorf("the sandbox does not support the field %s", path)
}

// resource returns what the downward API gives for a resourceFieldRef: the amount in units
// of the divisor, rounded up. A limit that is not set is the node's capacity.
func (p *pod) resource(ref *corev1.ResourceFieldSelector, defaultContainer string) string {
	var resources corev1.ResourceRequirements
	for _, c := range p.Spec.Containers {
		if c.Name == cmp.Or(ref.ContainerName, defaultContainer) {
			resources = c.Resources
		}
	}
	amounts := resources.Requests
	kind, name, _ := strings.Cut(ref.Resource, ".")
	if kind == "limits" {
		amounts = capacity()
		maps.Copy(amounts, resources.Limits)
	}
	amount, divisor := amounts[corev1.ResourceName(name)], cmp.Or(ref.Divisor.MilliValue(), 1000)
	return strconv.FormatInt((amount.MilliValue()+divisor-1)/divisor, 10)
}
