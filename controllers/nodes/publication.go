package nodes

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/internal/store"
)

// publication is one resource that publishes.
type publication struct {
	kind     kinds.Kind
	object   v1alpha1.Object
	selector *metav1.LabelSelector
	// file is the served model of a Served kind, and digest its name.
	file   *model.File
	digest string
	// marker is nil when refusal applies to all nodes.
	marker     kinds.Marker
	refusal    error
	prometheus connection
	// due is when live features are next read, or zero if they never are.
	due time.Time
	// targets are the selected nodes in name order, and known those of the last pass.
	targets []*target
	known   map[types.UID]*target
}

// target is one resource's view of one node.
type target struct {
	publication *publication
	node        *corev1.Node
	// yielded is set if the node is another resource's, or there is no model to mark it by.
	yielded bool
	// due is set if this pass is to read the node's live features.
	due bool
	// retry is set if the last pass did not get to ask an agent, so the next need not wait for the interval.
	retry bool
	// heard is when they last came, or else when the node was first selected.
	heard      time.Time
	hysteresis placement.Hysteresis
	// marks are empty when there is a refusal.
	marks   kinds.Marks
	refusal error
	// unwritten is why the node does not carry its marks.
	unwritten error
}

func (p *publication) name() string { return p.object.GetNamespace() + "/" + p.object.GetName() }

// load brings a publication up to its resource's latest version. Its only
// errors are those of the API server.
func (w *Writer) load(ctx context.Context, p *publication, object v1alpha1.Object, publisher kinds.Publisher) error {
	// A Served kind's marker follows from the spec and the model. Another's may follow from any of the status.
	if served := object.State().Model; p.kind.Served && p.marker != nil && served != nil &&
		served.Digest == p.digest && object.GetGeneration() == p.object.GetGeneration() {
		p.object = object
		return nil
	}
	marker, refusal, err := w.prepare(ctx, p, object, publisher)
	if err != nil {
		return err
	}
	p.object, p.selector, p.marker, p.refusal, p.due = object, publisher.Publish().Selector, marker, refusal, time.Time{}
	return nil
}

func (w *Writer) prepare(ctx context.Context, p *publication, object v1alpha1.Object, publisher kinds.Publisher) (_ kinds.Marker, refusal, err error) {
	if refusal := w.Trusted.Check(object, "publish to Nodes"); refusal != nil {
		return nil, refusal, nil
	}
	served := object.State().Model
	if served == nil {
		return nil, kinds.Refuse(v1alpha1.ReasonNoModel, "there is no model yet"), nil
	}
	if p.kind.Served && served.Digest != p.digest {
		data, err := store.ConfigMaps{Reader: w.live, Owner: object}.Load(ctx, served)
		if errors.Is(err, model.ErrDamaged) {
			return nil, err, nil
		} else if err != nil {
			return nil, nil, err
		}
		file, refusal := model.Decode(data)
		if refusal != nil {
			return nil, refusal, nil
		}
		p.file, p.digest = file, served.Digest
	}
	marker, refusal := publisher.Marker(p.file)
	return marker, refusal, nil
}

// assign gives each node to the oldest resource of each kind that selects it
// and has a model for it, and returns the targets by node name.
func assign(publications []*publication, nodes []*corev1.Node, now time.Time) map[string][]*target {
	assigned := map[string][]*target{}
	for _, p := range publications {
		selected, err := Select(nodes, p.selector)
		if err != nil {
			p.marker, p.refusal = nil, kinds.Refuse(v1alpha1.ReasonInvalidSpec, "spec.publish.%v", err)
		}
		due := p.marker != nil && p.marker.Interval() > 0 && !now.Before(p.due)
		if due {
			p.due = now.Add(p.marker.Interval())
		}
		known := make(map[types.UID]*target, len(selected))
		p.targets = p.targets[:0]
		for _, node := range selected {
			t, old := p.known[node.UID]
			if !old {
				t = &target{publication: p, heard: now}
			}
			t.due = due || !old || t.retry || relabelled(t.node, node)
			t.node, known[node.UID], p.targets = node, t, append(p.targets, t)
			if t.yielded = t.yield(assigned[node.Name]); !t.yielded {
				assigned[node.Name] = append(assigned[node.Name], t)
			}
		}
		p.known = known
	}
	return assigned
}

// yield gives up a node if there is no model to mark it by, or an older resource of the same kind has it.
func (t *target) yield(rivals []*target) bool {
	refusal := t.publication.refusal
	for _, rival := range rivals {
		if older := rival.publication; refusal == nil && older.kind.Name == t.publication.kind.Name {
			refusal = kinds.Refuse(v1alpha1.ReasonNodeClaimed, "the older %s %s publishes to it", older.kind.Name, older.name())
		}
	}
	if refusal != nil {
		t.marks, t.refusal, t.unwritten, t.retry = kinds.Marks{}, refusal, nil, true
	}
	return refusal != nil
}

// report sums up the last pass.
func (p *publication) report() Report {
	report := Report{generation: p.object.GetGeneration(), Nodes: v1alpha1.NodeCounts{Selected: int32(len(p.targets))}}
	if watchdog, ok := p.marker.(kinds.Watchdog); ok {
		report.Drift, report.digest = watchdog.Drift(), p.digest
	}
	problem := p.refusal
	for _, t := range p.targets {
		if err := cmp.Or(t.refusal, t.unwritten); err == nil {
			report.Nodes.Published++
		} else if problem == nil {
			problem = fmt.Errorf("node %s: %w", t.node.Name, err)
		}
	}
	if problem == nil && len(p.targets) == 0 {
		problem = kinds.Refuse(v1alpha1.ReasonNoNodes, "no node matches spec.publish.selector")
	}
	if problem == nil {
		report.Status, report.Reason = metav1.ConditionTrue, v1alpha1.ReasonPublished
		report.Message = fmt.Sprintf("all %d selected nodes are marked", len(p.targets))
		return report
	}
	report.Status, report.Reason, report.Message = metav1.ConditionFalse, v1alpha1.ReasonModelDamaged, problem.Error()
	if refusal, ok := errors.AsType[*kinds.Refusal](problem); ok {
		report.Reason = refusal.Reason
	}
	if p.refusal == nil && len(p.targets) > 1 {
		report.Message = fmt.Sprintf("%d of %d nodes are not marked; %s", report.Nodes.Selected-report.Nodes.Published, report.Nodes.Selected, report.Message)
	}
	return report
}
