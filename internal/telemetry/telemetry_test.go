package telemetry_test

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/prometheus/common/model"
	"github.com/prometheus/procfs"

	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/internal/sensor"
	"github.com/joulemap/joulemap/internal/telemetry"
)

func TestBetween(t *testing.T) {
	before := &sensor.Reading{Uptime: 100, Forks: 900, Disks: map[string]sensor.Traffic{"sda": {BytesIn: 1000}, "gone": {BytesIn: 5}}}
	after := &sensor.Reading{
		Uptime: 110, CPU: procfs.CPUStat{User: 4, Nice: 1, System: 2, Idle: 10, Iowait: 1, Steal: 2, Guest: 3}, ContextSwitches: 50, Forks: 3,
		MemoryTotal: 8, MemoryAvailable: 6, Disks: map[string]sensor.Traffic{"sda": {BytesIn: 3000}, "new": {BytesIn: 1e12}},
	}
	sample, err := telemetry.Between(before, after)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]float64{
		"cpu_busy_percent": 35, "cpu_user_percent": 25, "cpu_idle_percent": 50, "context_switches_per_second": 5,
		"forks_per_second": 0, "memory_used_percent": 25, "disk_read_bytes_per_second": 200,
	} {
		if sample[name] != want {
			t.Errorf("%s = %g, want %g", name, sample[name], want)
		}
	}
	if _, err := telemetry.Between(after, after); err == nil {
		t.Error("no error for a window of no time")
	}
}

func TestWatchGivesTheWindowsMeanPower(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		root := t.TempDir()
		host := simhost.New(root, rand.New(rand.NewPCG(1, 2)))
		// The meter is read on whole seconds, and changed between them.
		show := func(second int) {
			err := host.Advance(time.Second, simhost.Load{})
			switch {
			case second < 6:
				err = errors.Join(err, simhost.WriteMeter(root, 100))
			case second < 13:
				err = errors.Join(err, simhost.WriteMeter(root, 300))
			default:
				err = errors.Join(err, os.RemoveAll(root+"/class"))
			}
			if err != nil {
				t.Error(err)
			}
		}
		show(0)
		go func() {
			time.Sleep(time.Second / 2)
			for second := 1; second <= 20; second++ {
				show(second)
				time.Sleep(time.Second)
			}
		}()
		var got []string
		for seen, err := range telemetry.Watch(t.Context(), root, sensor.NewMeter(root), 10*time.Second) {
			got = append(got, fmt.Sprintln(seen.Sample.Power())+fmt.Sprint(err))
			if len(got) == 3 {
				break
			}
		}
		// The second window has four seconds at 100 W, one on the way up, and five at 300 W.
		if want := []string{"100 Wall true\n<nil>", "210 Wall true\n<nil>", "0  false\n<nil>"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}

func TestScrapeKeepsOnlyMeasurements(t *testing.T) {
	for text, want := range map[string]string{
		`joulemap_power_watts{meter="rapl",scope="CPUPackage"} 42`: "42 CPUPackage true",
		`joulemap_power_watts{scope="Wall"} 0`:                     "0  false",
		`joulemap_power_watts{scope="Wall"} +Inf`:                  "0  false",
		`joulemap_power_watts 42`:                                  "0  false",
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			_, _ = io.WriteString(w, "# TYPE joulemap_a gauge\njoulemap_a 1\n# TYPE joulemap_b gauge\njoulemap_b NaN\n# TYPE joulemap_power_watts gauge\n"+text+"\n")
		}))
		sample, err := telemetry.Scrape(t.Context(), server.Listener.Addr().String())
		server.Close()
		if _, b := sample["b"]; err != nil || fmt.Sprintln(sample.Power()) != want+"\n" || sample["a"] != 1 || b {
			t.Errorf("%s gave %v, %v", text, sample, err)
		}
	}
}

func TestRowsLeaveWhatIsUnknownEmpty(t *testing.T) {
	var text strings.Builder
	write, metered := telemetry.RowWriter(&text, "type", []string{"a", "b"}), telemetry.Sample{"a": 1.0 / 3, "b": 0}
	metered.SetPower(95.5, "Wall")
	unmetered := telemetry.Sample{"b": 2e9}
	unmetered.SetPower(math.NaN(), "Wall")
	if err := errors.Join(write(telemetry.Row{Time: time.UnixMilli(1500), Node: "n", Group: "x,y", Sample: metered}),
		write(telemetry.Row{Time: time.Unix(2, 0), Node: "=1+1", Sample: unmetered})); err != nil {
		t.Fatal(err)
	}
	if want := "timestamp,node,type,a,b,power_w,power_scope\n1.5,n,\"x,y\",0.33333334,0,95.5,Wall\n2,'=1+1,,,2000000000,,\n"; text.String() != want {
		t.Errorf("got\n%swant\n%s", &text, want)
	}
}

func TestMatch(t *testing.T) {
	nodes := []telemetry.Node{
		{Name: "four", Addresses: []string{"192.0.2.5", "198.51.100.1"}}, {Name: "six", Addresses: []string{"2001:db8::5", "198.51.100.1"}},
		{Name: "db.east.example"}, {Name: "web.east.example", Addresses: []string{"web"}}, {Name: "api.east.example"}, {Name: "api.west.example"}, {Name: "192"},
	}
	for name, tc := range map[string]struct {
		series model.Metric
		want   string
	}{
		"IPv4":                     {model.Metric{"instance": "192.0.2.5:9100"}, "four"},
		"IPv6":                     {model.Metric{"instance": "[2001:db8::5]:9100"}, "six"},
		"IPv6 in full":             {model.Metric{"instance": "2001:DB8:0:0:0:0:0:5"}, "six"},
		"FQDN of a short node":     {model.Metric{"instance": "Four.example.org.:9100"}, "four"},
		"short name of an FQDN":    {model.Metric{"instance": "db:9100"}, "db.east.example"},
		"FQDN":                     {model.Metric{"instance": "api.west.example:9100"}, "api.west.example"},
		"another domain":           {model.Metric{"instance": "web.west.example"}, ""},
		"short name of two":        {model.Metric{"instance": "api"}, ""},
		"address of two":           {model.Metric{"instance": "198.51.100.1:9100"}, ""},
		"an address is not a name": {model.Metric{"instance": "192.0.2.50:9100"}, ""},
		"node over instance":       {model.Metric{"instance": "four", "node": "six"}, "six"},
		"another node's series":    {model.Metric{"instance": "four", "node_name": "seven"}, ""},
		"DCGM in a pod":            {model.Metric{"instance": "203.0.113.7:9400", "Hostname": "six"}, "six"},
		"the chosen label":         {model.Metric{"machine": "four", "node": "six"}, "four"},
	} {
		if got := telemetry.NewMatcher("machine", nodes).Match(tc.series); got != tc.want {
			t.Errorf("%s: %v is of %q, want %q", name, tc.series, got, tc.want)
		}
	}
}

func TestHostNamesJoinExporters(t *testing.T) {
	uname, kepler, other := model.Metric{"instance": "192.0.2.9:9100", "nodename": "w1"}, model.Metric{"node_name": "w1"}, model.Metric{"instance": "192.0.2.9:9290"}
	listed, open := telemetry.NewMatcher("", []telemetry.Node{{Name: "w1"}}), telemetry.NewMatcher("", nil)
	got := []string{listed.Match(other), listed.Match(uname), listed.Match(other), open.Adopt(uname), open.Match(kepler), open.Match(other)}
	if want := []string{"", "w1", "w1", "192.0.2.9:9100", "192.0.2.9:9100", "192.0.2.9:9100"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEachFeatureGetsTheQueriesThatItNeeds(t *testing.T) {
	q, err := telemetry.NewPromQL("", nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range telemetry.Names() {
		queries, node := q.Exporter([]string{name}), telemetry.NewExported()
		if known := node.Sample(telemetry.Names()); len(known) > 0 {
			t.Fatalf("%v came of nothing", known)
		}
		for _, query := range queries {
			query.Store(node, model.Metric{"mode": "idle"}, 1)
		}
		if got := slices.Collect(maps.Keys(node.Sample([]string{name}))); len(got) != 1 || len(queries) > 2 {
			t.Errorf("%s: %d queries gave %v", name, len(queries), got)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	q, err := telemetry.NewPromQL("", map[string]string{"cluster": `"} or up{`})
	if got, want := q.Only("instance", "[::1]:9100", "a.b").HostNames(), `node_uname_info{cluster="\"} or up{",instance=~"\\[::1\\]:9100|a\\.b"}`; err != nil || got != want {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	_, errLabel := telemetry.NewPromQL("a) (up", nil)
	_, errName := telemetry.NewPromQL("", map[string]string{`a="b",c`: ""})
	if errLabel == nil || errName == nil {
		t.Errorf("errors for what are not labels: %v, %v", errLabel, errName)
	}
}
