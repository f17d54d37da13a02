package training

import (
	"context"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"github.com/joulemap/joulemap/controllers/nodes"
	"github.com/joulemap/joulemap/internal/kinds/registry"
)

var eventsTotal = promauto.With(metrics.Registry).NewCounterVec(prometheus.CounterOpts{
	Name: "joulemap_training_events_total",
	Help: "Runs started, finished and failed, by the reason of their event.",
}, []string{"kind", "reason"})

var conditionGauge = prometheus.NewDesc("joulemap_condition", "1 for each condition that a resource has.",
	[]string{"kind", "namespace", "name", "type", "status", "reason"}, nil)

// conditions reads the cache at each scrape, so a series ends with its resource.
func conditions(cache client.Client) prometheus.CollectorFunc {
	return func(out chan<- prometheus.Metric) {
		ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
		defer cancel()
		for _, kind := range registry.All {
			objects, _ := nodes.List(ctx, cache, kind, client.UnsafeDisableDeepCopy) // there are none until the cache has started
			for _, object := range objects {
				for _, c := range object.State().Conditions {
					out <- prometheus.MustNewConstMetric(conditionGauge, prometheus.GaugeValue, 1,
						kind.Name, object.GetNamespace(), object.GetName(), c.Type, string(c.Status), c.Reason)
				}
			}
		}
	}
}
