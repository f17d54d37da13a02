package energy

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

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
	// A value is far out when it lies farSpans times its training range beyond
	// that range. A node is when more than a third of its values are.
	farSpans = 3
	// A level changes without the long wait if the watts lie outside it by
	// decisiveWidths of the mean width of a level; a class, at decisiveConfidence.
	decisiveWidths     = 0.25
	decisiveConfidence = 0.8
)

var (
	levelGauge      = kinds.Gauge{Name: "energy_level", Help: "The energy level that the node is labelled with."}
	confidenceGauge = kinds.Gauge{Name: "confidence", Help: "Probability that the node's latest predicted level is right."}
	wattsGauge      = kinds.Gauge{Name: "watts", Help: "The node's latest predicted power."}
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
	// feeds say where each feature's value comes from.
	feeds      []feed
	groupLabel string
	interval   time.Duration
	// owner and digest make up the model annotation.
	owner, digest string
}

// feed is a live feature with the scale of its column, or else a constant.
type feed struct {
	live            string
	scale, constant float64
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
	return m, nil
}

// feed finds the source of a column's values. name is how to report that there is none.
func (r resource) feed(column string) (source feed, name string, ok bool) {
	constants := slices.Sorted(maps.Keys(r.Spec.Publish.Constants))
	if i, err := table.Find(constants, column); err == nil {
		return feed{constant: r.Spec.Publish.Constants[constants[i]]}, column, true
	}
	source, name = feed{live: column, scale: 1}, column
	if mapping := r.mappedFrom(column); mapping != nil {
		source, name = feed{live: string(mapping.As), scale: mapping.Scale}, fmt.Sprintf("%s (for %s)", mapping.As, column)
	}
	supplied := telemetry.Names()
	i, err := table.Find(supplied, source.live)
	if err != nil {
		return source, name, false
	}
	source.live = supplied[i]
	return source, name, true
}

func (m *marker) Interval() time.Duration { return m.interval }

func (m *marker) Mark(subject kinds.Subject) (kinds.Marks, error) {
	node := subject.Node
	g := m.Groups[0]
	if m.GroupBy != nil {
		name, labelled := node.Labels[m.groupLabel]
		if !labelled {
			return kinds.Marks{}, kinds.Refuse(v1alpha1.ReasonUnknownGroup, "it has no label %s to choose a group by", m.groupLabel)
		}
		if g = m.find(name); g == nil {
			return kinds.Marks{}, kinds.Refuse(v1alpha1.ReasonUnknownGroup, "the training data has no group %q", name)
		}
	}
	// The annotation is the record of the last write, even if the label was edited since.
	present, writtenBy := node.Annotations[v1alpha1.EnergyLevelKey], node.Annotations[v1alpha1.ModelAnnotation]
	if subject.Live == nil {
		if present != "" && strings.HasPrefix(writtenBy, m.owner) && subject.Silent < staleIntervals*m.interval {
			held := marks(present, writtenBy)
			held.Details = maps.Clone(node.Annotations)
			maps.DeleteFunc(held.Details, func(key, _ string) bool { return held.Annotations[key] != "" })
			return held, nil
		}
		return kinds.Marks{}, kinds.Refuse(v1alpha1.ReasonStaleInputs, "no live features: %v", subject.LiveErr)
	}
	row, err := m.row(g, subject.Live)
	if err != nil {
		return kinds.Marks{}, err
	}
	if writtenBy != m.owner+m.digest {
		present = "" // another model's levels mean something else
	}
	predictions, err := m.predict(context.Background(), g, row)
	if err != nil {
		return kinds.Marks{}, err
	}
	return m.describe(g, predictions[0], m.settle(g, predictions[0], present, subject.Hysteresis)), nil
}

// settle returns the level to publish: the predicted one, or the present one for a while longer.
func (m *marker) settle(g *group, p prediction, present string, hysteresis *placement.Hysteresis) int {
	for level := range m.levels(g) {
		if m.spell(level) != present {
			continue
		}
		decisive := p.confidence >= decisiveConfidence
		if g.Learner.Watts != nil {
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
func (m *marker) describe(g *group, p prediction, level int) kinds.Marks {
	result := marks(m.spell(level), m.owner+m.digest)
	result.Details = map[string]string{
		v1alpha1.ConfidenceAnnotation: strconv.FormatFloat(p.confidence, 'f', 2, 64),
		v1alpha1.UpdatedAnnotation:    time.Now().UTC().Format(time.RFC3339),
	}
	result.Gauges[confidenceGauge] = p.confidence
	if g.Learner.Watts != nil {
		result.Details[v1alpha1.WattsAnnotation] = spellWatts(within(g.Thresholds, level, p.watts))
		result.Gauges[wattsGauge] = p.watts
	}
	if len(g.Curve) > 0 {
		result.Annotations[v1alpha1.PowerCurveAnnotation] = spellWatts(g.Curve...)
		result.Annotations[v1alpha1.PowerScopeAnnotation] = string(m.Scope)
	}
	return result
}

func marks(level, writtenBy string) kinds.Marks {
	result := kinds.Marks{
		Labels:      map[string]string{v1alpha1.EnergyLevelKey: level},
		Annotations: map[string]string{v1alpha1.EnergyLevelKey: level, v1alpha1.SourceAnnotation: "predicted", v1alpha1.ModelAnnotation: writtenBy},
		Gauges:      map[kinds.Gauge]float64{},
	}
	if number, err := strconv.Atoi(level); err == nil {
		result.Gauges[levelGauge] = float64(number)
	}
	return result
}

// row turns live features into a batch of one row, in the file's units.
func (m *marker) row(g *group, live telemetry.Sample) (table.Batch, error) {
	batch := make(table.Batch, len(m.feeds))
	var far []string
	for i, source := range m.feeds {
		value := source.constant
		if source.live != "" {
			supplied, ok := live[source.live]
			if !ok || math.IsNaN(supplied) {
				return nil, kinds.Refuse(v1alpha1.ReasonMissingFeatures, "it does not supply %s", source.live)
			}
			value = supplied / source.scale
		}
		batch[i] = []float64{value}
		if low, high := g.Ranges[i][0], g.Ranges[i][1]; high > low && max(low-value, value-high) > farSpans*(high-low) {
			far = append(far, m.Features[i].Name)
		}
	}
	if 3*len(far) > len(batch) {
		return nil, kinds.Refuse(v1alpha1.ReasonOutOfRange, "far outside the training data: %s; check the units in spec.columns", table.List(far))
	}
	return batch, nil
}
