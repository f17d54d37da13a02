package extender

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/types"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/placement"
)

// Limits on a request. The largest pod and 5,000 of the longest names take under 3 MiB.
const (
	maxRequestBytes = 4 << 20
	maxCandidates   = 100_000
	maxContainers   = 1000
	maxUIDBytes     = 128
	maxCPUs         = 1e6
)

// usualCandidates is how many nodes a scheduler scores by default in the largest cluster.
const usualCandidates = 500

// request is what the scheduler asks: which of these nodes suit this pod?
type request struct {
	uid         types.UID
	placement   string
	cpu         int64
	tolerations []corev1.Toleration
	candidates  []string
}

// arguments is the part of the scheduler's ExtenderArgs that is read.
type arguments struct {
	Pod *struct {
		Metadata struct {
			UID    types.UID
			Labels map[string]string
		}
		Spec struct {
			Containers, InitContainers []container
			Resources                  resources
			Overhead                   amounts
			Tolerations                []corev1.Toleration
		}
	}
	NodeNames []string
}

type container struct {
	Resources     resources
	RestartPolicy *corev1.ContainerRestartPolicy
}

type resources struct{ Requests amounts }

type amounts struct{ CPU *cpu }

func (a amounts) list() corev1.ResourceList {
	if a.CPU == nil {
		return nil
	}
	return corev1.ResourceList{corev1.ResourceCPU: a.CPU.Quantity}
}

// cpu is a quantity of a sane size. Arithmetic on one such as 1e999999999 would not end.
type cpu struct{ resource.Quantity }

var shortQuantity = regexp.MustCompile(`^"?[0-9.]{1,24}([a-zA-Z]{1,2}|[eE][-+]?[0-9])?"?$`)

func (c *cpu) UnmarshalJSON(text []byte) error {
	if !shortQuantity.Match(text) || c.Quantity.UnmarshalJSON(text) != nil || c.AsApproximateFloat64() > maxCPUs {
		return fmt.Errorf("cpu is %.40s, not a quantity from 0 to %.0f", text, maxCPUs)
	}
	return nil
}

// buffers would otherwise be half of a request's garbage.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func readRequest(body io.Reader) (request, error) {
	text := buffers.Get().(*bytes.Buffer)
	defer buffers.Put(text)
	text.Reset()
	if _, err := text.ReadFrom(io.LimitReader(body, maxRequestBytes+1)); err != nil {
		return request{}, err
	}
	if text.Len() > maxRequestBytes {
		return request{}, fmt.Errorf("the request is over %d MiB: is nodeCacheCapable set to true in the scheduler's configuration?", maxRequestBytes>>20)
	}
	args := arguments{NodeNames: make([]string, 0, usualCandidates)}
	// Decoding is the largest part of an answer, and encoding/json is slower at it.
	switch err := json.Unmarshal(text.Bytes(), &args, json.MatchCaseInsensitiveNames(true)); {
	case err != nil:
		return request{}, fmt.Errorf("reading the request: %w", err)
	case args.Pod == nil:
		return request{}, errors.New("the request has no Pod")
	case len(args.NodeNames) == 0:
		return request{}, errors.New("the request has no NodeNames: set nodeCacheCapable to true in the scheduler's configuration")
	case len(args.NodeNames) > maxCandidates:
		return request{}, fmt.Errorf("NodeNames has over %d names", maxCandidates)
	case len(args.Pod.Spec.Containers)+len(args.Pod.Spec.InitContainers) > maxContainers:
		return request{}, fmt.Errorf("the Pod has over %d containers", maxContainers)
	case len(args.Pod.Metadata.UID) > maxUIDBytes:
		return request{}, fmt.Errorf("the Pod's uid is over %d bytes", maxUIDBytes)
	}
	spec := args.Pod.Spec
	return request{
		uid:       args.Pod.Metadata.UID,
		placement: args.Pod.Metadata.Labels[v1alpha1.PlacementLabel],
		cpu: placement.CPURequest(&corev1.Pod{Spec: corev1.PodSpec{
			Containers:     containers(spec.Containers),
			InitContainers: containers(spec.InitContainers),
			Resources:      &corev1.ResourceRequirements{Requests: spec.Resources.Requests.list()},
			Overhead:       spec.Overhead.list(),
		}}),
		tolerations: spec.Tolerations,
		candidates:  args.NodeNames,
	}, nil
}

func containers(read []container) []corev1.Container {
	all := make([]corev1.Container, len(read))
	for i, c := range read {
		all[i].Resources.Requests, all[i].RestartPolicy = c.Resources.Requests.list(), c.RestartPolicy
	}
	return all
}
