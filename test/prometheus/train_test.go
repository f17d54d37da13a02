//go:build e2e

package prometheus_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

// set is a table of load and power, and the raw series that each column would have come from.
type set struct {
	path   string
	series map[string]raw
}

// raw is a series whose value, or for a counter its rate, is a column times scale.
type raw struct {
	name, labels string
	scale        float64
	counter      bool
}

func mode(name string) raw {
	return raw{"node_cpu_seconds_total", `,cpu="0",mode="` + name + `"`, 0.01, true}
}
func rate(name, labels string) raw { return raw{name, labels, 1, true} }

var power = raw{"ipmi_dcmi_power_consumption_current_watts", "", 1, false}

func TestAModelFromPrometheusScoresAsOneFromCSV(t *testing.T) {
	t.Parallel()
	const sda, eth0 = `,device="sda"`, `,device="eth0"`
	sets := map[string]set{"simulated": {"../../config/samples/data/energy.csv", map[string]raw{
		"cpu_busy_percent": mode("user"), "cpu_iowait_percent": mode("iowait"), "context_switches_per_second": rate("node_context_switches_total", ""),
		"disk_read_bytes_per_second": rate("node_disk_read_bytes_total", sda), "network_receive_bytes_per_second": rate("node_network_receive_bytes_total", eth0), "power_w": power,
	}}}
	if data := os.Getenv("JOULEMAP_DATA"); data != "" {
		for _, name := range []string{"bsc-xeon-e5-2640", "bsc-xeon-x5650", "bsc-opteron-6140"} {
			sets[name] = set{filepath.Join(data, "energy", name+".csv"), map[string]raw{
				"cpu_user": mode("user"), "cpu_system": mode("system"), "cpu_wio": mode("iowait"), "cpu_idle": mode("idle"), "cpu_sintr": mode("softirq"),
				"contexts": rate("node_context_switches_total", ""), "interrupts": rate("node_intr_total", ""),
				"mem_free": {"node_memory_MemFree_bytes", "", 1024, false}, "mem_cached": {"node_memory_Cached_bytes", "", 1024, false}, "mem_buffers": {"node_memory_Buffers_bytes", "", 1024, false},
				"bytes_read": rate("node_disk_read_bytes_total", sda), "bytes_written": rate("node_disk_written_bytes_total", sda),
				"reads": rate("node_disk_reads_completed_total", sda), "writes": rate("node_disk_writes_completed_total", sda),
				"page_in": rate("node_vmstat_pgpgin", ""), "page_out": rate("node_vmstat_pgpgout", ""),
				"bytes_in": rate("node_network_receive_bytes_total", eth0), "bytes_out": rate("node_network_transmit_bytes_total", eth0),
				"pkts_in": rate("node_network_receive_packets_total", eth0), "pkts_out": rate("node_network_transmit_packets_total", eth0), "power_w": power,
			}}
		}
	}
	for name, s := range sets {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := must(os.Open(s.path))
			defer func() { _ = file.Close() }()
			rows := parse(file)
			server, plain := s.backfill(t, rows)
			fromCSV, _ := train(t, "{}", "--data", write(t, "rows.csv", plain))
			fromPrometheus, said := train(t, fmt.Sprintf("{data: {prometheus: {url: %q, range: %dm, step: 10s}}}", server.URL, len(rows)/6+10))
			mentions(t, said, "power from IPMI")
			t.Logf("%d rows: accuracy %.4f from CSV, %.4f from Prometheus", len(rows), *fromCSV.Accuracy, *fromPrometheus.Accuracy)
			near(t, "rows", float64(fromPrometheus.Model.Rows), float64(fromCSV.Model.Rows), 0)
			near(t, "accuracy", *fromPrometheus.Accuracy, *fromCSV.Accuracy, 0.02)
		})
	}
}

// backfill serves the rows as scrapes 10 s apart that end now, and returns them as CSV at the same times.
func (s set) backfill(t *testing.T, rows []row) (v1alpha1.PrometheusServer, string) {
	data, totals, columns := past{}, map[string]float64{}, slices.Sorted(maps.Keys(s.series))
	var plain strings.Builder
	plain.WriteString("timestamp," + strings.Join(columns, ","))
	scrapes(time.Now().Truncate(10*time.Second), 10*time.Second, len(rows)+1, func(at time.Time, seconds float64) {
		i := int(seconds/10) - 1 // the first scrape only starts the counters
		r := rows[max(0, i)]
		if i >= 0 {
			fmt.Fprintf(&plain, "\n%d", at.Unix())
		}
		for _, column := range columns {
			series := s.series[column]
			value := series.scale * r.number(column)
			if series.counter {
				totals[column] += 10 * value
				value = totals[column]
			}
			if i >= 0 {
				plain.WriteString("," + r[column])
			} else if !series.counter {
				continue
			}
			data.add(at, value, `%s{instance="a:9100"%s}`, series.name, series.labels)
		}
		if _, known := s.series["cpu_idle"]; !known {
			totals["idle"] += max(0, 100-r.number("cpu_busy_percent")-r.number("cpu_iowait_percent")) / 10
			data.add(at, totals["idle"], `node_cpu_seconds_total{instance="a:9100"%s}`, mode("idle").labels)
		}
	})
	return data.serve(t), plain.String() + "\n"
}

func train(t *testing.T, spec string, args ...string) (status v1alpha1.EnergyModelStatus, stderr string) {
	t.Helper()
	manifest := write(t, "model.yaml", "apiVersion: joulemap.dev/v1alpha1\nkind: EnergyModel\nmetadata: {name: test}\nspec: "+spec)
	stdout, stderr := joulemap(t, append([]string{"train", "-f", manifest, "-o", "json"}, args...)...)
	var model v1alpha1.EnergyModel
	if err := json.Unmarshal(stdout, &model); err != nil {
		t.Fatal(err)
	}
	return model.Status, stderr
}

func TestTheSourcesWarningsReachTheStatus(t *testing.T) {
	t.Parallel()
	data := past{}
	scrapes(time.Now(), 30*time.Second, 60, func(at time.Time, seconds float64) {
		data.cpu(at, seconds, `instance="a:9100"`)
		data.add(at, seconds, `node_load1{instance="a:9100"}`)
		data.add(at, 100+seconds, `node_rapl_package_joules_total{instance="elsewhere:9100"}`)
		data.add(at, 1e6*(50+seconds/10), `scaph_host_power_microwatts{instance="a:8080"}`)
	})
	status, _ := train(t, fmt.Sprintf("{data: {prometheus: {url: %q}}}", data.serve(t).URL))
	mentions(t, status.Warnings, "elsewhere:9100 match no node")
	mentions(t, status.PowerScope, "CPUPackage")
}
