// Package agent serves a node's live features and power in the Prometheus text format.
// It has no access to the Kubernetes API.
package agent

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

	"github.com/joulemap/joulemap/internal/sensor"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// Options configure an agent.
type Options struct {
	// Procfs and Sysfs are where the host's /proc and /sys are mounted.
	Procfs, Sysfs string
	// Window is the time that rates are averaged over.
	Window time.Duration
}

// page is one sample as /metrics serves it. Scrapes only copy it, so any number
// of scrapers see the same windows and cost next to nothing.
type page struct {
	body    []byte
	err     error
	expires time.Time
}

func (p *page) ServeHTTP(w http.ResponseWriter, _ *http.Request) {
	switch {
	case p.err != nil:
		http.Error(w, p.err.Error(), http.StatusServiceUnavailable)
	case time.Now().After(p.expires):
		http.Error(w, "the last sample is too old", http.StatusServiceUnavailable)
	default:
		w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
		_, _ = w.Write(p.body) // a scraper that has left needs no answer
	}
}

// Serve answers /metrics, /sample, /energy, /readyz and /healthz until ctx ends.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	var current atomic.Pointer[page]
	current.Store(&page{err: errors.New("no sample yet")})
	meter := sensor.NewMeter(options.Sysfs)
	go func() {
		logged := ""
		for seen, err := range telemetry.Watch(ctx, options.Procfs, meter, options.Window) {
			if err != nil {
				slog.Error("Cannot read the node's load", "error", err)
			} else if state := seen.MeterState(); state != logged {
				slog.Info("Power", "state", state)
				logged = state
			}
			current.Store(&page{body: render(seen), err: err, expires: time.Now().Add(3*options.Window + 5*time.Second)})
		}
	}()

	metrics := func(w http.ResponseWriter, r *http.Request) { current.Load().ServeHTTP(w, r) }
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", metrics)
	mux.HandleFunc("GET /sample", func(w http.ResponseWriter, r *http.Request) {
		for seen, err := range telemetry.Watch(r.Context(), options.Procfs, meter, time.Second) {
			(&page{body: render(seen), err: err, expires: time.Now().Add(time.Minute)}).ServeHTTP(w, r)
			break
		}
	})
	mux.HandleFunc("GET /energy", func(w http.ResponseWriter, _ *http.Request) { serveEnergy(w, meter) })
	mux.HandleFunc("GET /readyz", metrics)
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})

	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func serveEnergy(w http.ResponseWriter, meter *sensor.Meter) {
	switch energy, err := meter.Read(); {
	case errors.Is(err, sensor.ErrNoMeter):
		http.Error(w, err.Error(), http.StatusNotFound)
	case err != nil:
		http.Error(w, err.Error(), http.StatusServiceUnavailable)
	default:
		w.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(w).Encode(energy) // a client that has left needs no answer
	}
}

func render(seen telemetry.Observation) []byte {
	var body bytes.Buffer
	gauge := func(name, labels, help string, value float64) {
		fmt.Fprintf(&body, "# HELP %[1]s %[2]s\n# TYPE %[1]s gauge\n%[1]s%[3]s %[4]g\n", name, help, labels, value)
	}
	for _, feature := range telemetry.Catalogue {
		gauge(telemetry.MetricPrefix+feature.Name, "", feature.Help, seen.Sample[feature.Name])
	}
	if watts, scope, ok := seen.Sample.Power(); ok {
		gauge(telemetry.PowerMetric, fmt.Sprintf("{meter=%q,scope=%q}", seen.Energy.Meter, scope), "Mean measured power over the window.", watts)
	}
	return body.Bytes()
}
