package energy

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/table"
)

// negligibleError, as a share of a model's highest watts, is never drift. Meters are no better.
const negligibleError = 0.05

var errorGauge = kinds.Gauge{Name: "error_watts", Help: "Predicted less measured power, on a node that has a meter."}

func (r resource) RetrainsOnDrift() time.Duration {
	if r.Spec.Publish == nil {
		return 0
	}
	return r.Spec.Publish.Drift.RetrainAfter.Value()
}

// watchdog averages each group's error against the meters, a window at a time.
type watchdog struct {
	spec v1alpha1.Drift

	mutex sync.Mutex
	// since is when the present window got its first reading.
	since   time.Time
	errors  map[string]*errorSum
	verdict kinds.Drift
}

type errorSum struct{ readings, watts, allowed float64 }

func (w *watchdog) observe(g *group, wattsOff float64) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.errors == nil {
		w.errors, w.since = map[string]*errorSum{}, time.Now()
	}
	if w.errors[g.Name] == nil {
		w.errors[g.Name] = &errorSum{}
	}
	sum := w.errors[g.Name]
	sum.readings++
	sum.watts += wattsOff
	sum.allowed += max(w.spec.Tolerance*g.ErrorWatts, negligibleError*g.UsualWatts[1])
}

// Drift keeps its message until the verdict changes, so that a steady model causes no writes.
func (w *watchdog) Drift() kinds.Drift {
	if w.errors == nil || time.Since(w.since) < w.spec.Window.Value() {
		return w.verdict
	}
	latest := kinds.Drift{Message: "predictions agree with the nodes' meters"}
	for _, name := range slices.Sorted(maps.Keys(w.errors)) {
		if sum := w.errors[name]; sum.watts > sum.allowed {
			latest = kinds.Drift{Drifted: true, Message: fmt.Sprintf("predictions were %.1f W from the nodes' meters, where %.1f W is allowed", sum.watts/sum.readings, sum.allowed/sum.readings)}
			if name != "" {
				latest.Message += ", in group " + table.Shorten(name)
			}
			break
		}
	}
	if w.errors = nil; latest.Drifted != w.verdict.Drifted || w.verdict.Message == "" {
		w.verdict = latest
	}
	return w.verdict
}
