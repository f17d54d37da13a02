// Package extender scores nodes for a stock kube-scheduler. It never filters or
// binds, so a scheduler that cannot reach it places pods as usual.
package extender

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"k8s.io/client-go/rest"
	extenderv1 "k8s.io/kube-scheduler/extender/v1"

	"github.com/joulemap/joulemap/internal/placement"
)

// Options configure an extender.
type Options struct {
	// Rules holds the rule for each value of the pods' placement label.
	Rules map[string]placement.Rule
	// Ceiling is the share of a node's CPUs that the rules fill.
	Ceiling float64
}

// Serve follows the cluster and answers /prioritize, /metrics, /readyz and /healthz until ctx ends.
func Serve(ctx context.Context, listener net.Listener, config *rest.Config, options Options) error {
	fleet := newFleet()
	informers, err := fleet.informers(config)
	if err != nil {
		return err
	}
	var tasks sync.WaitGroup
	defer tasks.Wait()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	for _, informer := range informers {
		tasks.Go(func() { informer.RunWithContext(ctx) })
	}
	synced := func() bool { return informers[0].HasSynced() && informers[1].HasSynced() }

	server := &http.Server{Handler: routes(fleet, options, synced), ReadTimeout: 10 * time.Second, IdleTimeout: 5 * time.Minute}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}

func routes(fleet *fleet, options Options, synced func() bool) http.Handler {
	durations := prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "joulemap_extender_request_duration_seconds",
		Help:    "Time taken to answer the scheduler, by HTTP status.",
		Buckets: prometheus.ExponentialBuckets(0.00025, 2, 11),
	}, []string{"code"})
	registry := prometheus.NewRegistry()
	registry.MustRegister(durations, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))

	onceSynced := func(next http.HandlerFunc) http.HandlerFunc {
		return func(w http.ResponseWriter, r *http.Request) {
			if !synced() {
				http.Error(w, "still reading the cluster's nodes and pods", http.StatusServiceUnavailable)
				return
			}
			next(w, r)
		}
	}
	ok := func(http.ResponseWriter, *http.Request) {}
	mux := http.NewServeMux()
	mux.Handle("POST /prioritize", promhttp.InstrumentHandlerDuration(durations, onceSynced(prioritize(fleet, options))))
	mux.Handle("GET /metrics", promhttp.HandlerFor(registry, promhttp.HandlerOpts{}))
	mux.Handle("GET /readyz", onceSynced(ok))
	mux.HandleFunc("GET /healthz", ok)
	return mux
}

func prioritize(fleet *fleet, options Options) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		question, err := readRequest(r.Body)
		if err != nil {
			// The scheduler logs a refusal only at high verbosity, and without its text.
			slog.Warn("Refused a request", "from", r.RemoteAddr, "error", err)
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		// The scheduler takes a node that is left out to score 0, and reads a short answer faster.
		answer := extenderv1.HostPriorityList{}
		if rule := options.Rules[question.placement]; rule != nil {
			answer = fleet.recommend(question, rule, options.Ceiling, time.Now())
		}
		body, _ := json.Marshal(answer) // strings and integers cannot fail
		w.Header().Set("Content-Type", "application/json")
		// The scheduler reads no further than the JSON's end. It keeps the connection only if that ends the body too.
		w.Header().Set("Content-Length", strconv.Itoa(len(body)))
		_, _ = w.Write(body) // a scheduler that has left needs no answer
	}
}
