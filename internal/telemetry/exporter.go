package telemetry

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/prometheus/common/model"

	"github.com/joulemap/joulemap/internal/sensor"
)

var (
	wholeDisks         = "device=~" + strconv.Quote(sensor.DiskPattern)
	physicalInterfaces = "device=~" + strconv.Quote(sensor.InterfacePattern)
)

// Exported is what node_exporter says of one node at one time: its gauges, and
// what its counters gain in a second. Features come from it by the agent's own
// formulas, so the two cannot drift apart.
type Exported struct {
	reading       sensor.Reading
	disk, network traffic
}

// NewExported returns a node of which nothing is known yet.
func NewExported() *Exported {
	e := &Exported{}
	for _, metric := range exporterMetrics {
		*metric.field(e, idle) = math.NaN()
	}
	return e
}

var (
	idle = model.Metric{"mode": "idle"}
	zero = &sensor.Reading{Disks: map[string]traffic{"": {}}, Interfaces: map[string]traffic{"": {}}}
)

// Sample returns those of the named features whose series are all known.
func (e *Exported) Sample(features []string) Sample {
	after := e.reading
	after.Uptime, after.Disks, after.Interfaces = 1, map[string]traffic{"": e.disk}, map[string]traffic{"": e.network}
	sample := make(Sample, len(features)+1)
	for _, feature := range Catalogue {
		if value := feature.value(window{zero, &after}); !math.IsNaN(value) && !math.IsInf(value, 0) && slices.Contains(features, feature.Name) {
			sample[feature.Name] = value
		}
	}
	return sample
}

// ExporterQuery reads one of node_exporter's raw metrics.
type ExporterQuery struct {
	PromQL string
	// Store puts a value from one series of the reply in its place.
	Store func(to *Exported, series model.Metric, value float64)
}

// Exporter returns the queries that these features of the catalogue need.
func (q PromQL) Exporter(features []string) []ExporterQuery {
	all := q.exporterQueries()
	var needed []ExporterQuery
	for i, query := range all {
		// A feature needs a query if it is unknown without it.
		without := NewExported()
		for _, other := range slices.Concat(all[:i], all[i+1:]) {
			other.Store(without, idle, 1)
		}
		known := without.Sample(features)
		if slices.ContainsFunc(Catalogue, func(feature Feature) bool {
			_, ok := known[feature.Name]
			return !ok && slices.Contains(features, feature.Name)
		}) {
			needed = append(needed, query)
		}
	}
	return needed
}

func (q PromQL) exporterQueries() []ExporterQuery {
	queries := make([]ExporterQuery, len(exporterMetrics))
	for i, metric := range exporterMetrics {
		queries[i] = ExporterQuery{metric.query(q, metric.name), func(to *Exported, series model.Metric, value float64) {
			if field := metric.field(to, series); field != nil {
				*field = value
			}
		}}
	}
	return queries
}

type labels = model.Metric

var exporterMetrics = []struct {
	name  string
	query func(q PromQL, name string) string
	field func(*Exported, labels) *float64
}{
	{"node_cpu_seconds_total", byMode, cpuMode},
	{"node_context_switches_total", counter, func(e *Exported, _ labels) *float64 { return &e.reading.ContextSwitches }},
	{"node_intr_total", counter, func(e *Exported, _ labels) *float64 { return &e.reading.Interrupts }},
	{"node_forks_total", counter, func(e *Exported, _ labels) *float64 { return &e.reading.Forks }},
	{"node_procs_running", level, func(e *Exported, _ labels) *float64 { return &e.reading.Running }},
	{"node_procs_blocked", level, func(e *Exported, _ labels) *float64 { return &e.reading.Blocked }},
	{"node_load1", level, func(e *Exported, _ labels) *float64 { return &e.reading.Load1 }},
	{"node_memory_MemTotal_bytes", level, func(e *Exported, _ labels) *float64 { return &e.reading.MemoryTotal }},
	{"node_memory_MemAvailable_bytes", level, func(e *Exported, _ labels) *float64 { return &e.reading.MemoryAvailable }},
	{"node_memory_MemFree_bytes", level, func(e *Exported, _ labels) *float64 { return &e.reading.MemoryFree }},
	{"node_memory_Cached_bytes", level, func(e *Exported, _ labels) *float64 { return &e.reading.MemoryCached }},
	{"node_memory_Buffers_bytes", level, func(e *Exported, _ labels) *float64 { return &e.reading.MemoryBuffers }},
	{"node_vmstat_pgpgin", kibibytes, func(e *Exported, _ labels) *float64 { return &e.reading.PagedInBytes }},
	{"node_vmstat_pgpgout", kibibytes, func(e *Exported, _ labels) *float64 { return &e.reading.PagedOutBytes }},
	{"node_vmstat_pgfault", counter, func(e *Exported, _ labels) *float64 { return &e.reading.PageFaults }},
	{"node_disk_read_bytes_total", overDisks, func(e *Exported, _ labels) *float64 { return &e.disk.BytesIn }},
	{"node_disk_written_bytes_total", overDisks, func(e *Exported, _ labels) *float64 { return &e.disk.BytesOut }},
	{"node_disk_reads_completed_total", overDisks, func(e *Exported, _ labels) *float64 { return &e.disk.OperationsIn }},
	{"node_disk_writes_completed_total", overDisks, func(e *Exported, _ labels) *float64 { return &e.disk.OperationsOut }},
	{"node_network_receive_bytes_total", overInterfaces, func(e *Exported, _ labels) *float64 { return &e.network.BytesIn }},
	{"node_network_transmit_bytes_total", overInterfaces, func(e *Exported, _ labels) *float64 { return &e.network.BytesOut }},
	{"node_network_receive_packets_total", overInterfaces, func(e *Exported, _ labels) *float64 { return &e.network.OperationsIn }},
	{"node_network_transmit_packets_total", overInterfaces, func(e *Exported, _ labels) *float64 { return &e.network.OperationsOut }},
}

func level(q PromQL, name string) string     { return q.one(q.series(name)) }
func counter(q PromQL, name string) string   { return q.one(irate(q.series(name))) }
func kibibytes(q PromQL, name string) string { return counter(q, name) + " * 1024" }
func overDisks(q PromQL, name string) string { return q.overDevices(name, wholeDisks, "diskstats") }

func overInterfaces(q PromQL, name string) string {
	return q.overDevices(name, physicalInterfaces, "netdev")
}

// overDevices is zero, as in the agent, where the collector works but finds no such device.
func (q PromQL) overDevices(name, devices, collector string) string {
	working := q.series("node_scrape_collector_success", "collector="+strconv.Quote(collector)) + " == 1"
	return q.sum("device", irate(q.series(name, devices))) + " or 0 * " + q.one(working)
}

// byMode reads what is by far the largest metric once, for all six CPU features.
func byMode(q PromQL, name string) string {
	return fmt.Sprintf("sum by (%s, mode) (%s)", q.by, irate(q.series(name)))
}

func cpuMode(e *Exported, series labels) *float64 {
	c := &e.reading.CPU
	if i := slices.Index([]model.LabelValue{"idle", "user", "nice", "system", "iowait", "irq", "softirq", "steal"}, series["mode"]); i >= 0 {
		return [...]*float64{&c.Idle, &c.User, &c.Nice, &c.System, &c.Iowait, &c.IRQ, &c.SoftIRQ, &c.Steal}[i]
	}
	return nil
}
