package nodes

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/registry"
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

// write patches a node if it does not carry exactly its targets' marks.
func (w *Writer) write(ctx context.Context, node *corev1.Node, targets []*target) error {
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
	var err error
	if len(p.Metadata.Labels)+len(p.Metadata.Annotations) > 0 {
		var named corev1.Node // the reply is decoded into this, not into the cache's copy
		named.Name = node.Name
		err = client.IgnoreNotFound(w.cached.Patch(ctx, &named, client.RawPatch(types.MergePatchType, run.JSON(p))))
		writesTotal.Inc()
	}
	for _, t := range targets {
		if t.unwritten = nil; err != nil {
			t.unwritten = kinds.Refuse(v1alpha1.ReasonAPIError, "%v", err)
		}
	}
	return err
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
