package kinds

import (
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// Publisher is a resource that can mark Nodes.
type Publisher interface {
	// Publish returns spec.publish, which may be nil.
	Publish() *v1alpha1.Publish
	// Marker prepares to mark nodes by the served model. file is nil unless the kind is Served.
	Marker(file *model.File) (Marker, error)
	// SetNodeCounts records in the status how far publishing reaches.
	SetNodeCounts(counts *v1alpha1.NodeCounts)
}

// Marker decides what nodes carry.
type Marker interface {
	// Interval is how often it needs each node's live features, or 0 if it needs none.
	Interval() time.Duration
	// Mark returns a node's marks, or a [*Refusal]. It may be called for several nodes at once.
	Mark(subject Subject) (Marks, error)
}

// Querier is a marker whose features may come from Prometheus, not from the agents.
type Querier interface {
	// Query returns nil for the agents.
	Query() *Query
}

// Query is what to ask of a Prometheus.
type Query struct {
	Server   *v1alpha1.PrometheusServer
	Features []string
	Scope    v1alpha1.PowerScope
}

// Watchdog is a marker that compares its predictions with the nodes' meters.
type Watchdog interface {
	// Drift returns the verdict so far. It is not called during Mark.
	Drift() Drift
}

// Drift makes up the Drifted condition. Its Message is "" until there is a verdict.
type Drift struct {
	Drifted bool
	Message string
}

// SelfMending is a resource that may ask for a new model when its own has drifted.
type SelfMending interface {
	// RetrainsOnDrift returns the least time between two such runs, or 0 for never.
	RetrainsOnDrift() time.Duration
}

// Subject is a node to be marked.
type Subject struct {
	Node *corev1.Node
	// Live are its features, or nil with the reason in LiveErr.
	Live    telemetry.Sample
	LiveErr error
	// Silent is how long it has gone without features.
	Silent time.Duration
	// Hysteresis is kept for this node from one pass to the next.
	Hysteresis *placement.Hysteresis
}

// Marks are what one resource puts on one node. The node is written when a
// label or an annotation differs, never because of Details alone.
type Marks struct {
	Labels, Annotations map[string]string
	// Details are annotations as of the last write.
	Details map[string]string
	// Gauges are live numbers, exported as joulemap_node_NAME.
	Gauges map[Gauge]float64
}

// Gauge names a per-node metric.
type Gauge struct{ Name, Help string }

// WattsGauge is also summed over the fleet.
var WattsGauge = Gauge{Name: "watts", Help: "The node's latest power: measured, predicted or declared."}

// Refusal says why a node, or every node, gets no marks.
type Refusal struct {
	// Reason is one of the Published condition's.
	Reason, Message string
}

// Refuse returns a [*Refusal].
func Refuse(reason, format string, args ...any) error {
	return &Refusal{reason, fmt.Sprintf(format, args...)}
}

func (r *Refusal) Error() string { return r.Message }
