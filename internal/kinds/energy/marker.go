package energy

import (
	"cmp"
	"context"
	"maps"
	"math"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

const (
	// staleIntervals without features remove a node's level.
	staleIntervals = 3
	// A level changes without the long wait if the watts lie outside it by
	// decisiveWidths of the mean width of a level; a class, at decisiveConfidence.
	decisiveWidths     = 0.25
	decisiveConfidence = 0.8
)

var (
	levelGauge      = kinds.Gauge{Name: "energy_level", Help: "The energy level that the node is labelled with."}
	confidenceGauge = kinds.Gauge{Name: "confidence", Help: "Probability that the node's latest predicted level is right."}
)

func (r resource) Publish() *v1alpha1.Publish {
	if r.Spec.Publish == nil {
		return nil
	}
	return &r.Spec.Publish.Publish
}

func (r resource) SetNodeCounts(counts *v1alpha1.NodeCounts) { r.Status.Nodes = counts }

// marker labels nodes from their live features.
type marker struct {
	*body
	watchdog
	query *kinds.Query
	// feeds say where each feature's value comes from.
	feeds      []feed
	groupLabel string
	interval   time.Duration
	// owner and digest make up the model annotation.
	owner, digest string
}

func (r resource) Marker(file *model.File) (kinds.Marker, error) {
	b, err := open(file)
	if err != nil {
		return nil, err
	}
	for _, class := range b.Classes {
		if len(validation.IsValidLabelValue(class)) > 0 {
			return nil, kinds.Refuse(v1alpha1.ReasonInvalidSpec, "spec.classColumn: the class %q cannot be the value of a label", table.Shorten(class))
		}
	}
	m := &marker{body: b, interval: r.Spec.Publish.Interval.Value(), owner: r.Namespace + "/" + r.Name + "@", digest: r.Status.Model.Digest}
	m.spec = r.Spec.Publish.Drift
	if b.GroupBy != nil {
		m.groupLabel = cmp.Or(r.Spec.Publish.GroupLabel, string(r.Spec.GroupBy), b.GroupBy.Name)
	}
	var missing []string
	for _, feature := range b.Features {
		source, name, ok := r.feed(feature.Name)
		if !ok {
			missing = append(missing, name)
		}
		m.feeds = append(m.feeds, source)
	}
	if len(missing) > 0 {
		return nil, kinds.Refuse(v1alpha1.ReasonMissingFeatures,
			"nodes do not supply %s: map each in spec.columns, give it a value in spec.publish.constants, or list it in spec.ignore", table.List(missing))
	}
	if server := r.Spec.Publish.Prometheus; server != nil {
		m.query = &kinds.Query{Server: server, Scope: b.Scope}
		for _, feed := range m.feeds {
			if feed.live != "" {
				m.query.Features = append(m.query.Features, feed.live)
			}
		}
	}
	return m, nil
}

func (m *marker) Query() *kinds.Query { return m.query }

func (m *marker) Interval() time.Duration { return m.interval }

func (m *marker) Mark(subject kinds.Subject) (kinds.Marks, error) {
	node := subject.Node
	g, err := m.groupOf(node)
	if err != nil {
		return kinds.Marks{}, err
	}
	// The annotation is the record of the last write, even if the label was edited since.
	present, writtenBy := node.Annotations[v1alpha1.EnergyLevelKey], node.Annotations[v1alpha1.ModelAnnotation]
	if subject.Live == nil {
		if present != "" && strings.HasPrefix(writtenBy, m.owner) && subject.Silent < staleIntervals*m.interval {
			held := marks(present, node.Annotations[v1alpha1.SourceAnnotation], writtenBy)
			held.Details = maps.Clone(node.Annotations)
			maps.DeleteFunc(held.Details, func(key, _ string) bool { return held.Annotations[key] != "" })
			m.addCurve(g, held)
			return held, nil
		}
		return kinds.Marks{}, kinds.Refuse(v1alpha1.ReasonStaleInputs, "no live features: %v", subject.LiveErr)
	}
	if writtenBy != m.owner+m.digest {
		present = "" // another model's levels mean something else
	}
	r, err := m.read(g, subject.Live)
	if err != nil {
		return kinds.Marks{}, err
	}
	return m.describe(g, r, m.settle(g, r.prediction, present, subject.Hysteresis)), nil
}

func (m *marker) groupOf(node *corev1.Node) (*group, error) {
	switch {
	case m.Declared != nil:
		return m.Declared.share(m.Groups[0], node)
	case m.GroupBy == nil:
		return m.Groups[0], nil
	}
	name := kinds.GroupOf(node, m.groupLabel)
	switch g := m.find(name); {
	case g != nil:
		return g, nil
	case name == "":
		return nil, kinds.Refuse(v1alpha1.ReasonUnknownGroup, "it has no label %s to choose a group by", m.groupLabel)
	case m.groupLabel == kinds.HardwareColumn:
		return nil, kinds.Refuse(v1alpha1.ReasonUnknownGroup, "no node of its hardware type, %s, was metered in training", name)
	}
	return nil, kinds.Refuse(v1alpha1.ReasonUnknownGroup, "the training data has no group %q", name)
}

// reading is a node's present power, and how that is known.
type reading struct {
	prediction
	source string
	// errorWatts is how far the model was above the node's meter, or NaN.
	errorWatts float64
}

// read believes the node's meter if that covers what the model does, and else the model.
func (m *marker) read(g *group, live telemetry.Sample) (reading, error) {
	r := reading{source: "predicted", errorWatts: math.NaN()}
	if m.Declared != nil {
		r.source = "declared"
	}
	row, err := m.row(g, live)
	if err == nil {
		var predictions []prediction
		if predictions, err = m.predict(context.Background(), g, row); err == nil {
			r.prediction = predictions[0]
		}
	}
	watts, scope, metered := live.Power()
	if !metered || scope != string(m.Scope) {
		return r, err
	}
	if err == nil {
		r.errorWatts = r.watts - watts
		m.observe(g, math.Abs(r.errorWatts))
	}
	r.prediction, r.source = prediction{verdict: verdict{level: levelOf(g.Thresholds, watts), watts: watts}, confidence: 1}, "measured"
	return r, nil
}

// settle returns the level to publish: the predicted one, or the present one for a while longer.
func (m *marker) settle(g *group, p prediction, present string, hysteresis *placement.Hysteresis) int {
	for level := range m.levels(g) {
		if m.spell(level) != present {
			continue
		}
		decisive := p.confidence >= decisiveConfidence
		if m.hasWatts() {
			low, high := bounds(g.Thresholds, level)
			decisive = max(low-p.watts, p.watts-high) > decisiveWidths*(g.UsualWatts[1]-g.UsualWatts[0])/float64(m.levels(g))
		}
		if hysteresis.Level(present, m.spell(p.level), decisive) == present {
			return level
		}
	}
	*hysteresis = placement.Hysteresis{}
	return p.level
}

// describe returns the marks for a prediction. The gauges are live, while the
// watts on the node agree with the level beside them.
func (m *marker) describe(g *group, r reading, level int) kinds.Marks {
	result := marks(m.spell(level), r.source, m.owner+m.digest)
	result.Details = map[string]string{v1alpha1.UpdatedAnnotation: time.Now().UTC().Format(time.RFC3339)}
	if !math.IsNaN(r.confidence) {
		result.Details[v1alpha1.ConfidenceAnnotation], result.Gauges[confidenceGauge] = strconv.FormatFloat(r.confidence, 'f', 2, 64), r.confidence
	}
	if m.hasWatts() {
		result.Details[v1alpha1.WattsAnnotation], result.Gauges[kinds.WattsGauge] = spellWatts(within(g.Thresholds, level, r.watts)), r.watts
	}
	if !math.IsNaN(r.errorWatts) {
		result.Gauges[errorGauge] = r.errorWatts
	}
	m.addCurve(g, result)
	return result
}

func (m *marker) addCurve(g *group, to kinds.Marks) {
	if len(g.Curve) > 0 {
		to.Annotations[v1alpha1.PowerCurveAnnotation] = spellWatts(g.Curve...)
	}
	if m.hasWatts() {
		to.Annotations[v1alpha1.PowerScopeAnnotation] = string(m.Scope)
	}
}

func marks(level, source, writtenBy string) kinds.Marks {
	result := kinds.Marks{
		Labels:      map[string]string{v1alpha1.EnergyLevelKey: level},
		Annotations: map[string]string{v1alpha1.EnergyLevelKey: level, v1alpha1.SourceAnnotation: source, v1alpha1.ModelAnnotation: writtenBy},
		Gauges:      map[kinds.Gauge]float64{},
	}
	if number, err := strconv.Atoi(level); err == nil {
		result.Gauges[levelGauge] = float64(number)
	}
	return result
}
