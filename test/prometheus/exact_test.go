//go:build e2e

package prometheus_test

import (
	"math/rand/v2"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"

	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/internal/sensor"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// TestEveryFeatureHasTheAgentsUnit has the real node_exporter and the agent's code read
// the same simulated procfs, where, unlike on a real machine, every feature moves and the moments are the same.
func TestEveryFeatureHasTheAgentsUnit(t *testing.T) {
	t.Parallel()
	const step = 30 * time.Second
	procfs, exporter := t.TempDir(), freeAddress()
	host := simhost.New(procfs, rand.New(rand.NewPCG(1, 2)))
	advance := func() *sensor.Reading {
		if err := host.Advance(step, simhost.Load{CPU: 0.4, Disk: 0.3, Network: 0.2}); err != nil {
			t.Fatal(err)
		}
		return must(sensor.Read(procfs))
	}
	before := advance()
	serve(t, "http://"+exporter+"/metrics", "prometheus-node-exporter", "--web.listen-address="+exporter, "--path.procfs="+procfs, "--collector.disable-defaults",
		"--collector.cpu", "--collector.stat", "--collector.loadavg", "--collector.meminfo", "--collector.vmstat", "--collector.diskstats", "--collector.netdev", "--no-collector.netdev.netlink")
	scrapes, now := past{}, time.Now()
	scrapes.scrape(t, exporter, now.Add(-step))
	want := must(telemetry.Between(before, advance()))
	scrapes.scrape(t, exporter, now)

	server := scrapes.serve(t)
	samples, _, err := must(source.NewPrometheus("prometheus", &server, source.Credentials{})).Live(t.Context(), []telemetry.Node{{Name: "a"}}, telemetry.Names(), "")
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range telemetry.Names() {
		if near(t, name, samples["a"][name], want[name], 0.002*want[name]); want[name] == 0 {
			t.Errorf("%s is zero, which shows nothing", name)
		}
	}
}

// scrape stores an exporter's series as those of the node a, twice over, as when two jobs scrape it.
func (p past) scrape(t *testing.T, address string, at time.Time) {
	t.Helper()
	response, err := http.Get("http://" + address + "/metrics")
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = response.Body.Close() }()
	parser := expfmt.NewTextParser(model.LegacyValidation)
	for name, family := range must(parser.TextToMetricFamilies(response.Body)) {
		if !strings.HasPrefix(name, "node_") {
			continue
		}
		for _, sample := range must(expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)) {
			for _, job := range []model.LabelValue{"one", "two"} {
				sample.Metric["instance"], sample.Metric["job"] = "a:9100", job
				p.add(at, float64(sample.Value), "%s", strings.ReplaceAll(sample.Metric.String(), `", `, `",`))
			}
		}
	}
}
