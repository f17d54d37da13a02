package energy

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// A value is far out when it lies farSpans times its training range beyond
// that range. A node is when more than a third of its values are.
const farSpans = 3

// feed is a live feature with the scale of its column, or else a constant.
type feed struct {
	live            string
	scale, constant float64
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
	supplied := r.supplied()
	i, err := table.Find(supplied, source.live)
	if err != nil {
		return source, name, false
	}
	source.live = supplied[i]
	return source, name, true
}

// supplied returns the names of the live features.
func (r resource) supplied() []string {
	if server := r.Spec.Publish.Prometheus; server != nil {
		return source.Features(server)
	}
	return telemetry.Names()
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
