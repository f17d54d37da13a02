package nodes

import (
	"context"
	"maps"
	"strconv"
	"sync"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/registry"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/internal/run"
)

// changes are a merge patch for labels or annotations: nil removes a key.
type changes map[string]*string

// patch is a merge patch, which unlike an apply removes keys whoever wrote them
// last, and cannot create a Node. The UID keeps it off a successor of the same name.
type patch struct {
	Metadata struct {
		UID         types.UID `json:"uid"`
		Labels      changes   `json:"labels,omitempty"`
		Annotations changes   `json:"annotations,omitempty"`
	} `json:"metadata"`
}

// write patches each node that does not carry exactly its targets' marks and its cost rank.
func (w *Writer) write(ctx context.Context, nodes []*corev1.Node, targets map[string][]*target) error {
	ranks := rank(nodes, targets)
	var group errgroup.Group
	group.SetLimit(parallelism)
	var mutex sync.Mutex
	outdated := map[types.UID]string{}
	defer func() { w.outdated = outdated }()
	for _, node := range nodes {
		assigned := targets[node.Name]
		for _, t := range assigned {
			t.unwritten = nil
		}
		if version := w.outdated[node.UID]; version == node.ResourceVersion {
			mutex.Lock()
			outdated[node.UID] = version
			mutex.Unlock()
			continue
		}
		p := patchFor(node, assigned, ranks[node.Name])
		if len(p.Metadata.Labels)+len(p.Metadata.Annotations) == 0 {
			continue
		}
		group.Go(func() error {
			written := nodeMetadata(node.Name)
			err := client.IgnoreNotFound(w.cached.Patch(ctx, written, client.RawPatch(types.MergePatchType, run.JSON(p))))
			writesTotal.Inc()
			if err == nil && written.ResourceVersion != node.ResourceVersion {
				mutex.Lock()
				outdated[node.UID] = node.ResourceVersion
				mutex.Unlock()
			}
			if err != nil {
				for _, t := range assigned {
					t.unwritten = kinds.Refuse(v1alpha1.ReasonAPIError, "%v", err)
				}
			}
			return err
		})
	}
	return group.Wait()
}

// nodeMetadata has the API server reply without a Node's large status.
func nodeMetadata(name string) *metav1.PartialObjectMetadata {
	return &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}, ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// rank compares the nodes by the curves and performance that they are about to carry.
func rank(nodes []*corev1.Node, targets map[string][]*target) map[string]int {
	var fleet []*placement.Node
	annotations := map[string]string{}
	for _, node := range nodes {
		clear(annotations)
		for _, t := range targets[node.Name] {
			maps.Copy(annotations, t.marks.Annotations)
		}
		fleet = append(fleet, placement.NewNode(node, annotations))
	}
	return placement.Ranks(fleet)
}

func patchFor(node *corev1.Node, targets []*target, rank int) patch {
	var p patch
	p.Metadata.UID, p.Metadata.Labels, p.Metadata.Annotations = node.UID, changes{}, changes{}
	for _, kind := range registry.All {
		var marks kinds.Marks
		for _, t := range targets {
			if t.publication.kind.Name == kind.Name {
				marks = t.marks
			}
		}
		labels, annotations := difference(node, kind.NodeKeys, marks)
		maps.Copy(p.Metadata.Labels, labels)
		maps.Copy(p.Metadata.Annotations, annotations)
	}
	cost := map[string]string{}
	if rank > 0 {
		cost[v1alpha1.EnergyCostLabel] = strconv.Itoa(rank)
	}
	p.Metadata.Labels.set(v1alpha1.EnergyCostLabel, node.Labels, cost)
	return p
}

// Clear removes all of Joulemap's marks from every Node. A manager that is still running puts its own back.
func Clear(ctx context.Context, connection client.Client) error {
	nodes, err := All(ctx, connection)
	if err != nil {
		return err
	}
	return (&Writer{cached: connection}).write(ctx, nodes, nil)
}

// difference returns the changes that make one kind's keys on a node match its
// marks. Details are only written along with something else.
func difference(node *corev1.Node, keys []string, marks kinds.Marks) (labels, annotations changes) {
	labels, annotations, details := changes{}, changes{}, changes{}
	for _, key := range keys {
		labels.set(key, node.Labels, marks.Labels)
		if _, isDetail := marks.Details[key]; isDetail {
			details.set(key, node.Annotations, marks.Details)
		} else {
			annotations.set(key, node.Annotations, marks.Annotations)
		}
	}
	if len(labels)+len(annotations) > 0 {
		maps.Copy(annotations, details)
	}
	return labels, annotations
}

func (c changes) set(key string, has, wants map[string]string) {
	had, present := has[key]
	if want, wanted := wants[key]; wanted && (!present || had != want) {
		c[key] = &want
	} else if present && !wanted {
		c[key] = nil
	}
}
