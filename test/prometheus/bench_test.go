//go:build e2e

package prometheus_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// fleet serves simulated nodes with four CPUs each, every series that the catalogue needs, and a meter.
func fleet(b *testing.B, size, count int, end time.Time) (v1alpha1.PrometheusServer, []telemetry.Node) {
	series := []string{`node_uname_info{nodename="localhost",`, `ipmi_dcmi_power_consumption_current_watts{`}
	for _, name := range []string{"context_switches_total", "intr_total", "forks_total", "procs_running", "procs_blocked", "load1", "memory_MemTotal_bytes",
		"memory_MemAvailable_bytes", "memory_MemFree_bytes", "memory_Cached_bytes", "memory_Buffers_bytes", "vmstat_pgpgin", "vmstat_pgpgout", "vmstat_pgfault"} {
		series = append(series, "node_"+name+"{")
	}
	for _, name := range []string{"read_bytes", "written_bytes", "reads_completed", "writes_completed"} {
		series = append(series, "node_disk_"+name+`_total{device="sda",`)
	}
	for _, name := range []string{"receive_bytes", "transmit_bytes", "receive_packets", "transmit_packets"} {
		series = append(series, "node_network_"+name+`_total{device="eth0",`)
	}
	for cpu := range 4 {
		for _, mode := range []string{"idle", "user", "nice", "system", "iowait", "irq", "softirq", "steal"} {
			series = append(series, fmt.Sprintf(`node_cpu_seconds_total{cpu="%d",mode=%q,`, cpu, mode))
		}
	}
	data, nodes := past{}, make([]telemetry.Node, size)
	for i := range nodes {
		nodes[i] = telemetry.Node{Name: fmt.Sprint("node-", i), Addresses: []string{fmt.Sprintf("127.1.%d.%d", i/256, i%256)}}
		scrapes(end, 30*time.Second, count, func(at time.Time, seconds float64) {
			for _, name := range series {
				data.add(at, 1+seconds*seconds/7, `%sinstance="%s:9100"}`, name, nodes[i].Addresses[0])
			}
		})
	}
	return data.serve(b), nodes
}

func BenchmarkLivePassOver5000Nodes(b *testing.B) {
	server, nodes := fleet(b, 5000, 2, time.Now())
	p := must(source.NewPrometheus("prometheus", &server, source.Credentials{}))
	for b.Loop() {
		samples, _, err := p.Live(b.Context(), nodes, telemetry.Names(), v1alpha1.ScopeWall)
		if err != nil || len(samples) != len(nodes) || len(samples["node-4999"]) != len(telemetry.Catalogue)+1 {
			b.Fatalf("%d samples: %v", len(samples), err)
		}
	}
}

func BenchmarkADayOf20Nodes(b *testing.B) {
	end := time.Now()
	server, nodes := fleet(b, 20, 2882, end)
	for b.Loop() {
		history := must(source.ReadHistory(b.Context(), &v1alpha1.PrometheusSource{PrometheusServer: server, Range: "24h", Step: "30s"}, source.Credentials{}, source.Request{End: end, Nodes: nodes}))
		if len(history.Inputs) != len(nodes) {
			b.Fatalf("%d nodes", len(history.Inputs))
		}
	}
}
