// Package agent serves a node's live features in the Prometheus text format.
// It has no access to the Kubernetes API.
package agent

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync/atomic"
	"time"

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

// Serve answers /metrics, /readyz and /healthz until ctx ends.
func Serve(ctx context.Context, listener net.Listener, options Options) error {
	var current atomic.Pointer[page]
	current.Store(&page{err: errors.New("no sample yet")})
	go func() {
		for sample, err := range telemetry.Watch(ctx, options.Procfs, options.Window) {
			if err != nil {
				slog.Error("Cannot read the node's load", "error", err)
			}
			current.Store(&page{body: render(sample), err: err, expires: time.Now().Add(3*options.Window + 5*time.Second)})
		}
	}()

	metrics := func(w http.ResponseWriter, _ *http.Request) {
		switch page := current.Load(); {
		case page.err != nil:
			http.Error(w, page.err.Error(), http.StatusServiceUnavailable)
		case time.Now().After(page.expires):
			http.Error(w, "the last sample is too old", http.StatusServiceUnavailable)
		default:
			w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
			_, _ = w.Write(page.body) // a scraper that has left needs no answer
		}
	}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /metrics", metrics)
	mux.HandleFunc("GET /readyz", metrics)
	mux.HandleFunc("GET /healthz", func(http.ResponseWriter, *http.Request) {})

	server := &http.Server{Handler: mux, ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func render(sample telemetry.Sample) []byte {
	var body bytes.Buffer
	for _, feature := range telemetry.Catalogue {
		fmt.Fprintf(&body, "# HELP %[1]s %[2]s\n# TYPE %[1]s gauge\n%[1]s %[3]g\n", telemetry.MetricPrefix+feature.Name, feature.Help, sample[feature.Name])
	}
	return body.Bytes()
}
