//go:build e2e

package prometheus_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// scrapes calls add for the given number of scrapes that end at end, with the seconds since the first.
func scrapes(end time.Time, interval time.Duration, count int, add func(at time.Time, seconds float64)) {
	for i := range count {
		add(end.Add(-time.Duration(count-1-i)*interval), float64(i)*interval.Seconds())
	}
}

// cpu adds a node that is a quarter busy.
func (p past) cpu(at time.Time, seconds float64, labels string) {
	p.add(at, 0.75*seconds, `node_cpu_seconds_total{cpu="0",mode="idle",%s}`, labels)
	p.add(at, 0.25*seconds, `node_cpu_seconds_total{cpu="0",mode="user",%s}`, labels)
}

func read(t *testing.T, spec v1alpha1.PrometheusSource, request source.Request) (*source.History, map[string][]row) {
	t.Helper()
	history, err := source.ReadHistory(t.Context(), &spec, source.Credentials{}, request)
	if err != nil {
		t.Fatal(err)
	}
	return history, byName(history.Inputs)
}

func TestEachExportersPowerIsFound(t *testing.T) {
	t.Parallel()
	// Each case is a cluster of its own, whose node draws 100 W. A counter's value is joules per second.
	cases := []struct {
		source string
		scope  v1alpha1.PowerScope
		series map[string]float64
	}{
		{"Joulemap agent", "Wall", map[string]float64{`joulemap_power_watts{scope="Wall",instance="127.0.9.9:9747",node="a"`: 100}},
		{"Joulemap agent", "CPUPackage", map[string]float64{`joulemap_power_watts{scope="CPUPackage",instance="a"`: 100}},
		{"IPMI", "Wall", map[string]float64{
			`ipmi_dcmi_power_consumption_current_watts{instance="a.example.org:9290"`: 100, `node_rapl_package_joules_total{instance="a",path="0"`: 30,
			`ipmi_dcmi_power_consumption_current_watts{instance="other-bmc",node="a"`: 900,
		}},
		{"Redfish", "Wall", map[string]float64{`redfish_chassis_power_average_consumed_watts{instance="a-bmc",hostname="a"`: 100}},
		{"Kepler", "Wall", map[string]float64{`kepler_platform_watts{node_name="a",source_id="PS1"`: 60, `kepler_platform_watts{node_name="a",source_id="PS2"`: 40}},
		{"Kepler", "CPUPackage", map[string]float64{
			`kepler_node_cpu_watts{node_name="a",instance="127.0.9.9:28282",zone="package",path="0"`: 70, `kepler_node_cpu_watts{node_name="a",instance="127.0.9.9:28282",zone="package",path="1"`: 30,
			`kepler_node_cpu_watts{node_name="a",instance="127.0.9.9:28282",zone="core",path="0:0"`: 50,
		}},
		{"Kepler to 0.9", "Wall", map[string]float64{
			`kepler_node_platform_joules_total{instance="a",mode="idle",source="acpi"`: 90, `kepler_node_platform_joules_total{instance="a",mode="dynamic",source="acpi"`: 10,
		}},
		{"Kepler to 0.9", "CPUPackage", map[string]float64{
			`kepler_node_platform_joules_total{instance="a",mode="idle",source="trained_power_model"`:   500,
			`kepler_node_package_joules_total{instance="a",mode="idle",package="0",source="rapl-sysfs"`: 45, `kepler_node_package_joules_total{instance="a",mode="idle",package="1",source="rapl-sysfs"`: 55,
		}},
		{"node_exporter ACPI", "Wall", map[string]float64{
			`node_hwmon_power_average_watt{instance="127.0.0.5:9100",chip="lnxsybus:00_acpi000d:00"`: 100, `node_hwmon_power_average_watt{instance="127.0.0.5:9100",chip="pci0000:00"`: 300,
		}},
		{"node_exporter RAPL", "CPUPackage", map[string]float64{
			`node_hwmon_power_average_watt{instance="127.0.0.5:9100",chip="lnxsybus:00_acpi000d:00"`: 0,
			`node_rapl_package_joules_total{instance="127.0.0.5:9100",path="intel-rapl:0"`:           40, `node_rapl_package_joules_total{instance="127.0.0.5:9100",path="intel-rapl:1"`: 60,
			`node_rapl_package_joules_total{instance="127.0.0.5:9100",path="intel-rapl-mmio:0"`: 40,
		}},
		{"Scaphandre", "CPUPackage", map[string]float64{`scaph_host_power_microwatts{instance="127.0.0.5:8080"`: 100e6, `DCGM_FI_DEV_POWER_USAGE{Hostname="a",gpu="0"`: 250}},
		{"DCGM", "GPU", map[string]float64{`DCGM_FI_DEV_POWER_USAGE{Hostname="a",gpu="0"`: 25, `DCGM_FI_DEV_POWER_USAGE{Hostname="a",gpu="1"`: 75}},
	}
	// The quotation mark and backslash must stay text.
	cluster := func(i int) string { return fmt.Sprintf(`"} or \%d`, i) }
	data, end := past{}, time.Now().Truncate(time.Second)
	for i, tc := range cases {
		scrapes(end, 15*time.Second, 30, func(at time.Time, seconds float64) {
			data.cpu(at, seconds, fmt.Sprintf(`instance="127.0.0.5:9100",cluster=%q`, cluster(i)))
			for series, value := range tc.series {
				if strings.Contains(series, "_total{") {
					value *= seconds
				}
				for _, replica := range []string{"0", "1"} {
					data.add(at, value, "%s,cluster=%q,replica=%q}", series, cluster(i), replica)
				}
			}
		})
	}
	server, nodes := data.serve(t), []telemetry.Node{{Name: "a", Addresses: []string{"127.0.0.5"}, Group: "r640"}}
	for i, tc := range cases {
		t.Run(tc.source+" "+string(tc.scope), func(t *testing.T) {
			server.MatchLabels = map[string]string{"cluster": cluster(i)}
			history, files := read(t, v1alpha1.PrometheusSource{PrometheusServer: server, Range: "5m", Step: "30s"}, source.Request{End: end, Nodes: nodes, GroupColumn: "type"})
			if history.Source != tc.source || history.Scope != tc.scope || len(files["a"]) != 10 {
				t.Fatalf("%d rows of %s power from %s", len(files["a"]), history.Scope, history.Source)
			}
			for _, r := range files["a"] {
				if r["power_w"] != "100" || r["cpu_busy_percent"] != "25" || r["type"] != "r640" || r["power_scope"] != string(tc.scope) || r["load1_tasks"] != "" {
					t.Fatalf("row = %v", r)
				}
			}
			samples, _, err := must(source.NewPrometheus("prometheus", &server, source.Credentials{})).Live(t.Context(), nodes, []string{"cpu_user_percent"}, tc.scope)
			if watts, scope, _ := samples["a"].Power(); err != nil || math.Abs(watts-100) > 1e-6 || scope != string(tc.scope) || len(samples["a"]) != 2 {
				t.Errorf("live: %v, %v", samples, err)
			}
		})
	}
}

func TestAFleetWithFaults(t *testing.T) {
	t.Parallel()
	data, end := past{}, time.Now().Truncate(time.Minute)
	scrapes(end, time.Minute, 21, func(at time.Time, seconds float64) {
		for name, instance := range map[string]string{"v4": "127.0.0.5:9100", "v6": "[::1]:9100", "fqdn": "fqdn.example.org:9100", "short": "short", "rapl": "rapl:9100", "stranger": "127.0.0.99:9100", "bare": "bare"} {
			labels, watts := fmt.Sprintf("instance=%q", instance), 200.0
			data.cpu(at, seconds, labels)
			switch {
			case name == "rapl": // one of two zones wraps in the tenth minute
				data.add(at, math.Mod(262143-23000+40*seconds, 262143), `node_rapl_package_joules_total{path="0",%s}`, labels)
				data.add(at, 60*seconds, `node_rapl_package_joules_total{path="1",%s}`, labels)
				continue
			case name == "bare":
				continue
			case name == "v4" && seconds == 300:
				watts = math.NaN()
			}
			data.add(at, watts, `ipmi_dcmi_power_consumption_current_watts{%s}`, labels)
		}
	})
	// The step is shorter than the scrape interval.
	spec := v1alpha1.PrometheusSource{PrometheusServer: data.serve(t), Range: "20m", Step: "30s"}
	request := source.Request{End: end, Nodes: []telemetry.Node{
		{Name: "v4", Addresses: []string{"127.0.0.5"}}, {Name: "v6", Addresses: []string{"0:0::1"}}, {Name: "fqdn"}, {Name: "short.example.org"}, {Name: "rapl"}, {Name: "bare"},
	}}
	scoped := func(scope v1alpha1.PowerScope) source.Request { r := request; r.Scope = scope; return r }
	powers := func(rows []row) (counts map[string]int) {
		counts = map[string]int{}
		for _, r := range rows {
			counts[r["power_w"]]++
		}
		return counts
	}

	t.Run("mixed scopes are refused", func(t *testing.T) {
		_, err := source.ReadHistory(t.Context(), &spec, source.Credentials{}, request)
		mentions(t, err, "CPUPackage power on rapl and Wall power on fqdn, short.example.org, v4, v6", "spec.powerScope")
	})
	t.Run("every form of instance is matched, and each scrape is one row", func(t *testing.T) {
		history, files := read(t, spec, scoped(v1alpha1.ScopeWall))
		mentions(t, history.Warnings, "series of 127.0.0.99:9100 match no node")
		if got := fmt.Sprint(len(files), powers(files["v4"]), powers(files["v6"]), powers(files["fqdn"]), powers(files["short.example.org"])); got != "4 map[:1 200:19] map[200:20] map[200:20] map[200:20]" {
			t.Errorf("files and their watts: %s", got)
		}
	})
	t.Run("a wrap leaves a gap, not low watts", func(t *testing.T) {
		if _, files := read(t, spec, scoped(v1alpha1.ScopeCPUPackage)); fmt.Sprint(powers(files["rapl"])) != "map[:1 100:19]" {
			t.Errorf("watts: %v", powers(files["rapl"]))
		}
	})
	t.Run("without a list, instances are nodes", func(t *testing.T) {
		if history, files := read(t, spec, source.Request{End: end, Scope: v1alpha1.ScopeWall}); len(files) != 5 || len(files["[::1]:9100"]) != 20 || len(history.Warnings) > 0 {
			t.Errorf("%d files; warnings: %v", len(files), history.Warnings)
		}
	})
	t.Run("queries replace and add", func(t *testing.T) {
		own := spec
		own.Queries = map[string]v1alpha1.PromQL{
			"power_w": "2 * ipmi_dcmi_power_consumption_current_watts", "cpu_busy_percent": "ipmi_dcmi_power_consumption_current_watts / 4", "fans": `0 * node_cpu_seconds_total{mode="idle"} + 6`,
		}
		history, files := read(t, own, request)
		if r := files["v6"][3]; r["power_w"] != "400" || r["cpu_busy_percent"] != "50" || r["cpu_user_percent"] != "25" || r["fans"] != "6" || history.Source != "queries.power_w" {
			t.Errorf("row = %v from %s", r, history.Source)
		}
		if i := slices.IndexFunc(files["v4"], func(r row) bool { return r["power_w"] == "" }); i < 0 || files["v4"][i]["cpu_busy_percent"] != "" {
			t.Error("a gap in a query was filled by the built-in one")
		}
	})
	for query, want := range map[v1alpha1.PromQL]string{
		"sum(":                   "queries.power_w: bad_data",
		"node_cpu_seconds_total": "queries.power_w gives several series for",
		"absent_metric":          "queries.power_w gives no watts",
		"sum(ipmi_dcmi_power_consumption_current_watts)": "a query without a node label",
	} {
		own := spec
		own.Queries = map[string]v1alpha1.PromQL{"power_w": query}
		_, err := source.ReadHistory(t.Context(), &own, source.Credentials{}, request)
		mentions(t, err, want)
	}
	_, err := source.ReadHistory(t.Context(), &spec, source.Credentials{}, source.Request{End: end.Add(-time.Hour)})
	if _, passing := errors.AsType[source.UnavailableError](err); !passing {
		t.Errorf("an empty range gave %v, want an error that may pass", err)
	}
}

func TestALongRangeIsSplit(t *testing.T) {
	t.Parallel()
	const count = 12_000
	data, end := past{}, time.Now().Truncate(time.Second)
	scrapes(end, time.Second, count+1, func(at time.Time, seconds float64) {
		data.cpu(at, seconds, `instance="a"`)
		data.add(at, 1+seconds, `joulemap_power_watts{scope="Wall",instance="a"}`)
	})
	// This is over the server's limit of points, and even a thousand steps are over its limit of samples.
	_, files := read(t, v1alpha1.PrometheusSource{PrometheusServer: data.serve(t, "--query.max-samples=1500"), Range: "200m", Step: "1s"}, source.Request{End: end})
	if len(files["a"]) != count {
		t.Fatalf("%d rows, want %d", len(files["a"]), count)
	}
	for i, r := range files["a"] {
		if r.number("power_w") != float64(i+2) || r.number("timestamp") != float64(end.Unix())-float64(count-1-i) {
			t.Fatalf("row %d = %v", i, r)
		}
	}
}

func TestDiskCounts(t *testing.T) {
	t.Parallel()
	data, end := past{}, time.Now().Truncate(time.Minute)
	// Scrapes are 7 s out of phase with the steps. Scrape i adds i reads and 5 writes.
	reads, writes := 0.0, 0.0
	scrapes(end.Add(-7*time.Second), 30*time.Second, 13, func(at time.Time, seconds float64) {
		i := seconds / 30
		if reads, writes = reads+i, writes+5; i == 9 {
			reads, writes = 0, 0 // a reboot
		}
		for _, device := range []string{"sda", "nvme0n1", "dm-0"} {
			if i != 4 {
				data.add(at, reads, `node_disk_reads_completed_total{instance="a:9100",device=%q}`, device)
				data.add(at, writes, `node_disk_writes_completed_total{instance="a:9100",device=%q}`, device)
			}
		}
	})
	spec := v1alpha1.PrometheusSource{PrometheusServer: data.serve(t), Range: "6m", Step: "30s"}
	request := source.Request{End: end, Disks: true, Nodes: []telemetry.Node{{Name: "a"}}}
	spell := func(rows []row) (text string) {
		for _, r := range rows {
			text += fmt.Sprintf("%g:%s,%s ", 13+(r.number("timestamp")-float64(end.Unix()))/30, r["reads"], r["writes"])
		}
		return text
	}
	history, files := read(t, spec, request)
	if got, want := spell(files["a/sda"]), "1:1,5 2:2,5 3:3,5 6:6,5 7:7,5 8:8,5 10:10,5 11:11,5 12:12,5 "; got != want || len(files) != 2 {
		t.Errorf("%d disks; sda has %s, want %s", len(files), got, want)
	}
	mentions(t, history.Warnings, "6 steps")

	request.Disk = "/dev/dm-0"
	if _, files := read(t, spec, request); len(files) != 1 || len(files["a/dm-0"]) != 9 {
		t.Errorf("files = %v, want dm-0 alone", files)
	}
	own := spec
	own.Queries = map[string]v1alpha1.PromQL{"writes": "0 * node_disk_writes_completed_total + 2"}
	if _, files := read(t, own, request); files["a/dm-0"][0]["writes"] != "60" {
		t.Errorf("two writes a second gave %v", files)
	}
	spec.Step = "10s"
	_, err := source.ReadHistory(t.Context(), &spec, source.Credentials{}, request)
	mentions(t, err, "multiple of the scrape interval")
	request.Disk = `sda"} or {__name__=~".+`
	_, err = source.ReadHistory(t.Context(), &spec, source.Credentials{}, request)
	mentions(t, err, "no node has reads and writes of sda\"}")
}
