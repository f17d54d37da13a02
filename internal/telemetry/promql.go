package telemetry

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/prometheus/common/model"

	"github.com/joulemap/joulemap/internal/sensor"
)

// PromQL writes the built-in queries. Rates are taken between a series' last two
// scrapes, so they need no knowledge of the scrape interval, and mean the same
// in training and live whatever the step.
type PromQL struct {
	// by are the labels that name a node, and remoteBy those of them that never
	// name the node where an exporter happens to run.
	by, remoteBy string
	matchers     []string
}

// lookBack holds two scrapes at intervals of up to 150 s.
const lookBack = "[5m]"

// NewPromQL returns queries that keep nodeLabel, unless it is "", and see only series with matchLabels.
func NewPromQL(nodeLabel string, matchLabels map[string]string) (PromQL, error) {
	if nodeLabel != "" && !model.LegacyValidation.IsValidLabelName(nodeLabel) {
		return PromQL{}, fmt.Errorf("nodeLabel: %q is not the name of a label", nodeLabel)
	}
	q := PromQL{by: nodeLabels(nodeLabel).String(), remoteBy: strings.TrimSuffix("instance, hostname, "+nodeLabel, ", ")}
	for _, name := range slices.Sorted(maps.Keys(matchLabels)) {
		if !model.LegacyValidation.IsValidLabelName(name) {
			return PromQL{}, fmt.Errorf("matchLabels: %q is not the name of a label", name)
		}
		q.matchers = append(q.matchers, name+"="+strconv.Quote(matchLabels[name]))
	}
	return q, nil
}

// Only confines the queries to series whose label has one of these values.
func (q PromQL) Only(label model.LabelName, values ...string) PromQL {
	patterns := make([]string, len(values))
	for i, value := range values {
		patterns[i] = regexp.QuoteMeta(value)
	}
	q.matchers = append(slices.Clip(q.matchers), string(label)+"=~"+strconv.Quote(strings.Join(patterns, "|")))
	return q
}

func (q PromQL) series(name string, matchers ...string) string {
	return name + "{" + strings.Join(slices.Concat(matchers, q.matchers), ",") + "}"
}

func irate(series string) string { return "irate(" + series + lookBack + ")" }

// one gives each node one value, though two jobs or replicas may have scraped it.
func (q PromQL) one(expression string) string {
	return fmt.Sprintf("max by (%s) (%s)", q.by, expression)
}

// sum adds up a node's parts, each of them once.
func (q PromQL) sum(parts, expression string) string {
	return fmt.Sprintf("sum by (%[1]s) (max by (%[1]s, %[2]s) (%[3]s))", q.by, parts, expression)
}

// Exporters returns selectors that have a series or three for each node_exporter.
func (q PromQL) Exporters() []string {
	return []string{q.HostNames(), q.series("node_load1"), q.firstCPU()}
}

// firstCPU is the series that every node_exporter has, however much has been dropped or summed.
func (q PromQL) firstCPU() string {
	return q.series("node_cpu_seconds_total", `cpu!~"[1-9][0-9]*"`, `mode="idle"`)
}

// HostNames ties each node_exporter's instance to its machine's name.
func (q PromQL) HostNames() string { return q.series("node_uname_info") }

// Age gives the seconds since each node_exporter was scraped, and nothing for one that is down.
func (q PromQL) Age() string {
	return fmt.Sprintf("min by (%s) (time() - timestamp(%s))", q.by, q.firstCPU())
}

// DiskCounters returns queries for each disk's completed reads and writes, and
// for the seconds since they were scraped. disk picks one device; "" is every whole disk.
func (q PromQL) DiskCounters(disk string) (reads, writes, age string) {
	device := wholeDisks
	if disk != "" {
		device = "device=" + strconv.Quote(disk)
	}
	reads, writes = q.series("node_disk_reads_completed_total", device), q.series("node_disk_writes_completed_total", device)
	by := " by (" + q.by + ", device) ("
	return "max" + by + reads + ")", "max" + by + writes + ")", "min" + by + "time() - timestamp(" + reads + "))"
}

// PowerQuery finds watts in one exporter's series.
type PowerQuery struct{ Source, Scope, PromQL string }

// Power lists the known sources of power by scope, and within it the most direct first.
func (q PromQL) Power() []PowerQuery {
	const wall, cpu = sensor.ScopeWall, sensor.ScopeCPUPackage
	const measured = `source!~"trained_power_model|estimator|none"`
	remote := q
	remote.by = q.remoteBy
	// A counter that fell has wrapped or started over, at a value that Prometheus
	// does not know. The sum would be too low, so the node has none at that scrape.
	joules := func(parts, series string) string {
		return fmt.Sprintf("%s unless on (%s) (idelta(%s) < 0)", q.sum(parts, irate(series)+" and "+series), q.by, series+lookBack)
	}
	return []PowerQuery{
		{"Joulemap agent", wall, q.one(q.series(PowerMetric, `scope="Wall"`))},
		{"IPMI", wall, remote.one(q.series("ipmi_dcmi_power_consumption_current_watts"))},
		{"Kepler", wall, q.sum("chassis_id, source_id, power_control_id", q.series("kepler_platform_watts"))},
		{"node_exporter ACPI", wall, q.one(q.series("node_hwmon_power_average_watt", `chip=~".*acpi000d.*"`))},
		{"Kepler to 0.9", wall, joules("mode", q.series("kepler_node_platform_joules_total", measured))},
		{"Redfish", wall, remote.one(q.series("redfish_chassis_power_average_consumed_watts"))},
		{"Joulemap agent", cpu, q.one(q.series(PowerMetric, `scope="CPUPackage"`))},
		{"node_exporter RAPL", cpu, joules("path", q.series("node_rapl_package_joules_total", `path!~".*mmio.*"`))},
		{"Kepler", cpu, q.sum("path", q.series("kepler_node_cpu_watts", `zone="package"`, `path!~".*mmio.*"`))},
		{"Kepler to 0.9", cpu, joules("mode, package", q.series("kepler_node_package_joules_total", measured))},
		{"Scaphandre", cpu, q.one(q.series("scaph_host_power_microwatts")) + " / 1e6"},
		{"DCGM", ScopeGPU, q.sum("gpu", q.series("DCGM_FI_DEV_POWER_USAGE"))},
	}
}
