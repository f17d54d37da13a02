package nodes

import (
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
)

var writesTotal = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "joulemap_node_writes_total",
	Help: "Patches sent to Nodes.",
})

var fleetWatts = prometheus.NewDesc("joulemap_fleet_watts", "The sum of joulemap_node_watts, by what the watts cover and how they are known.", []string{"scope", "source"}, nil)

// gauges exports the live numbers of the last pass, so a series ends with its node or model.
type gauges struct {
	latest atomic.Pointer[[]reading]
}

type reading struct {
	gauge       kinds.Gauge
	value       float64
	node, model string
	// part is the scope and the source of the node's watts.
	part [2]string
}

func (g *gauges) set(targets map[string][]*target) {
	var readings []reading
	for node, assigned := range targets {
		for _, t := range assigned {
			model := t.publication.name()
			for gauge, value := range t.marks.Gauges {
				readings = append(readings, reading{gauge, value, node, model,
					[2]string{t.marks.Annotations[v1alpha1.PowerScopeAnnotation], t.marks.Annotations[v1alpha1.SourceAnnotation]}})
			}
		}
	}
	g.latest.Store(&readings)
}

// Describe sends nothing, as the kinds decide which gauges there are.
func (*gauges) Describe(chan<- *prometheus.Desc) {}

// Collect implements [prometheus.Collector].
func (g *gauges) Collect(out chan<- prometheus.Metric) {
	readings := g.latest.Load()
	if readings == nil {
		return
	}
	descriptions := map[kinds.Gauge]*prometheus.Desc{}
	totals := map[[2]string]float64{}
	for _, r := range *readings {
		if r.gauge == kinds.WattsGauge {
			totals[r.part] += r.value
		}
		if descriptions[r.gauge] == nil {
			descriptions[r.gauge] = prometheus.NewDesc("joulemap_node_"+r.gauge.Name, r.gauge.Help, []string{"node", "model"}, nil)
		}
		out <- prometheus.MustNewConstMetric(descriptions[r.gauge], prometheus.GaugeValue, r.value, r.node, r.model)
	}
	for part, watts := range totals {
		out <- prometheus.MustNewConstMetric(fleetWatts, prometheus.GaugeValue, watts, part[:]...)
	}
}
