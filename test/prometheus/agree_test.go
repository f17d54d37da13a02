//go:build e2e

package prometheus_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"sync"
	"testing"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/internal/agent"
	"github.com/joulemap/joulemap/internal/load"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// TestQueriesAgreeWithTheAgent compares the mean of each feature over one burst
// of real load. The two read the kernel at different moments, so single windows differ.
func TestQueriesAgreeWithTheAgent(t *testing.T) {
	const watts = 123
	ctx, sysfs := t.Context(), t.TempDir()
	var tasks sync.WaitGroup
	t.Cleanup(tasks.Wait)
	if err := simhost.WriteMeter(sysfs, watts); err != nil {
		t.Fatal(err)
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	tasks.Go(func() {
		_ = agent.Serve(ctx, listener, agent.Options{Procfs: "/proc", Sysfs: sysfs, Window: time.Second})
	})
	exporter := freeAddress()
	stopExporter := serve(t, "http://"+exporter+"/metrics", "prometheus-node-exporter", "--web.listen-address="+exporter, "--collector.disable-defaults",
		"--collector.cpu", "--collector.stat", "--collector.loadavg", "--collector.meminfo", "--collector.vmstat", "--collector.diskstats", "--collector.netdev", "--collector.uname")
	server := prometheus(t, t.TempDir(), fmt.Sprintf(`{global: {scrape_interval: 1s}, scrape_configs: [{job_name: nodes, static_configs: [{targets: [%q, %q]}]}]}`, exporter, listener.Addr()))

	// The node is known by its name alone, so it is found through node_uname_info.
	nodes := []telemetry.Node{{Name: must(os.Hostname())}}
	p := must(source.NewPrometheus("prometheus", &server, source.Credentials{}))
	live := func() telemetry.Sample {
		samples, _, err := p.Live(ctx, nodes, telemetry.Names(), v1alpha1.ScopeWall)
		if err != nil {
			t.Fatal(err)
		}
		return samples[nodes[0].Name]
	}
	await(t, "every feature and power", func() bool { return len(live()) == len(telemetry.Catalogue)+1 })

	const seconds = 10
	var seen []telemetry.Sample
	tasks.Go(func() {
		time.Sleep(2 * time.Second)
		burst, stop := context.WithTimeout(ctx, 5*time.Second)
		defer stop()
		if err := load.Hold(burst, 0.5, load.Options{Threads: 2, Dir: t.TempDir()}, load.CPU, load.Disk); err != nil && !errors.Is(err, burst.Err()) {
			t.Error(err)
		}
	})
	for ticks := time.Tick(time.Second / 10); len(seen) < 10*seconds; <-ticks {
		seen = append(seen, must(telemetry.Scrape(ctx, listener.Addr().String())))
	}
	history := must(source.ReadHistory(ctx, &v1alpha1.PrometheusSource{PrometheusServer: server, Range: "10s", Step: "1s"}, source.Credentials{}, source.Request{End: time.Now(), Nodes: nodes}))
	rows := byName(history.Inputs)[nodes[0].Name]
	if len(rows) < seconds-2 || history.Scope != v1alpha1.ScopeWall || history.Source != "Joulemap agent" {
		t.Fatalf("%d rows of %s power from %s", len(rows), history.Scope, history.Source)
	}
	near(t, "power", rows[0].number("power_w"), watts, 0.01)

	for _, name := range telemetry.Names() {
		ours, theirs, low, high := 0.0, 0.0, math.Inf(1), 0.0
		for _, sample := range seen {
			ours, low, high = ours+sample[name]/float64(len(seen)), min(low, sample[name]), max(high, sample[name])
		}
		for _, r := range rows {
			theirs, low, high = theirs+r.number(name)/float64(len(rows)), min(low, r.number(name)), max(high, r.number(name))
		}
		t.Logf("%-36s agent %14.2f  Prometheus %14.2f", name, ours, theirs)
		// The spans are up to two windows apart, which may hold the highest or the lowest value.
		tolerance := 0.03*ours + 2*(high-low)/seconds
		if name == "running_tasks" || name == "blocked_tasks" {
			tolerance = high - low + 3 // these are of one instant, and count the reader's own threads
		}
		near(t, name, theirs, ours, tolerance)
		if (name == "cpu_busy_percent" || name == "disk_writes_per_second") && ours < 0.5 {
			t.Errorf("%s is %g: the load did not show", name, ours)
		}
	}

	stopExporter()
	await(t, "the features of a stopped exporter to go", func() bool { return live() == nil })
}
