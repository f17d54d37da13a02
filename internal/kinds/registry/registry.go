// Package registry lists the kinds.
package registry

import (
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/edge"
	"github.com/joulemap/joulemap/internal/kinds/energy"
	"github.com/joulemap/joulemap/internal/kinds/vmperf"
	"github.com/joulemap/joulemap/internal/kinds/workload"
)

// All holds every kind.
var All = []kinds.Kind{energy.Kind, workload.Kind, vmperf.Kind, edge.Kind}

// Find returns the kind with this name, in any letter case, singular or plural.
func Find(name string) (kinds.Kind, error) {
	names := make([]string, len(All))
	for i, kind := range All {
		if strings.EqualFold(name, kind.Name) || strings.EqualFold(name, kind.Name+"s") {
			return kind, nil
		}
		names[i] = kind.Name
	}
	return kinds.Kind{}, fmt.Errorf("unknown kind %q: this release has %s", name, strings.Join(names, ", "))
}

// Decode reads a resource of any kind from JSON.
func Decode(data []byte) (kinds.Kind, kinds.Resource, error) {
	var meta metav1.TypeMeta
	if err := json.Unmarshal(data, &meta); err != nil {
		return kinds.Kind{}, nil, err
	}
	kind, err := Find(meta.Kind)
	if err != nil {
		return kind, nil, err
	}
	resource := kind.New()
	return kind, resource, json.Unmarshal(data, resource.Object())
}
