package agent_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/internal/agent"
	"github.com/joulemap/joulemap/internal/telemetry"
)

var load = simhost.Load{CPU: 0.5, Disk: 0.2}

// start serves a simulated host whose files are under root, after prepare has seen it.
func start(t *testing.T, prepare func(host *simhost.Host, root string)) (address string) {
	t.Helper()
	root := t.TempDir()
	host := simhost.New(root+"/proc", rand.New(rand.NewPCG(1, 2)))
	prepare(host, root)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err := errors.Join(err, host.Advance(time.Second, load)); err != nil {
		t.Fatal(err)
	}
	var tasks sync.WaitGroup
	t.Cleanup(tasks.Wait)
	ctx := t.Context()
	tasks.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(10 * time.Millisecond) {
			if err := host.Advance(time.Second, load); err != nil {
				t.Error(err)
			}
		}
	})
	tasks.Go(func() {
		if err := agent.Serve(ctx, listener, agent.Options{Procfs: root + "/proc", Sysfs: root + "/sys", Window: 100 * time.Millisecond}); err != nil {
			t.Error(err)
		}
	})
	return listener.Addr().String()
}

func scrape(t *testing.T, address string) telemetry.Sample {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Second)
	defer cancel()
	for ; ; time.Sleep(20 * time.Millisecond) {
		sample, err := telemetry.Scrape(ctx, address)
		if err == nil {
			return sample
		} else if ctx.Err() != nil {
			t.Fatal(err)
		}
	}
}

func TestAMeteredNode(t *testing.T) {
	address := start(t, func(host *simhost.Host, root string) { host.AddMeter(root + "/sys") })
	sample, want := scrape(t, address), simhost.Watts(load)
	if watts, scope, _ := sample.Power(); math.Abs(watts-want) > 0.01 || scope != "Wall" {
		t.Errorf("power = %g W of %q, want %g W of Wall", watts, scope, want)
	}
	before, errBefore := telemetry.ReadEnergy(t.Context(), address)
	after, errAfter := telemetry.ReadEnergy(t.Context(), address)
	if err := errors.Join(errBefore, errAfter); err != nil {
		t.Fatal(err)
	}
	// These are well within one window, so each request has read the meter itself.
	if watts := (after.Joules - before.Joules) / (after.Seconds - before.Seconds); !(math.Abs(watts-want) < 0.01) || after.Scope != "Wall" || after.ResolutionSeconds != 1 {
		t.Errorf("%+v to %+v is %g W, want %g", before, after, watts, want)
	}
}

func TestANodeWithoutAMeterStillHasFeatures(t *testing.T) {
	for reason, prepare := range map[string]func(*simhost.Host, string){
		"the node has no meter": func(*simhost.Host, string) {},
		"power1_average: is a directory": func(_ *simhost.Host, root string) {
			file := filepath.Join(root, "sys/class/hwmon/hwmon0/device/power1_average")
			if err := errors.Join(simhost.WriteMeter(root+"/sys", 100), os.Remove(file), os.Mkdir(file, 0o755)); err != nil {
				t.Fatal(err)
			}
		},
	} {
		address := start(t, prepare)
		sample := scrape(t, address)
		if _, _, metered := sample.Power(); metered || len(sample) != len(telemetry.Catalogue) {
			t.Errorf("sample = %v, want the catalogue alone", sample)
		}
		if _, err := telemetry.ReadEnergy(t.Context(), address); !errors.Is(err, telemetry.ErrNoMeter) || !strings.Contains(err.Error(), reason) {
			t.Errorf("error = %v, want no meter: %s", err, reason)
		}
	}
}

func TestWithoutProcfsThereIsNoSample(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	options := agent.Options{Procfs: t.TempDir(), Sysfs: t.TempDir(), Window: time.Hour}
	go func() { _ = agent.Serve(t.Context(), listener, options) }()
	if sample, err := telemetry.Scrape(t.Context(), listener.Addr().String()); err == nil || !strings.Contains(err.Error(), "503") {
		t.Errorf("got %v, %v; want 503", sample, err)
	}
}
