package nodes

import (
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/joulemap/joulemap/internal/kinds"
)

var writesTotal = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "joulemap_node_writes_total",
	Help: "Patches sent to Nodes.",
})

// gauges exports the live numbers of the last pass, so a series ends with its node or model.
type gauges struct {
	latest atomic.Pointer[[]reading]
}

type reading struct {
	gauge       kinds.Gauge
	value       float64
	node, model string
}

func (g *gauges) set(targets map[string][]*target) {
	var readings []reading
	for node, assigned := range targets {
		for _, t := range assigned {
			for gauge, value := range t.marks.Gauges {
				readings = append(readings, reading{gauge, value, node, t.publication.name()})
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
	for _, r := range *readings {
		if descriptions[r.gauge] == nil {
			descriptions[r.gauge] = prometheus.NewDesc("joulemap_node_"+r.gauge.Name, r.gauge.Help, []string{"node", "model"}, nil)
		}
		out <- prometheus.MustNewConstMetric(descriptions[r.gauge], prometheus.GaugeValue, r.value, r.node, r.model)
	}
}
