package edge_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// agent gives these readings in turn on loopback, and then the status code.
func agent(t *testing.T, code int, readings ...telemetry.Energy) string {
	var next atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		if i := int(next.Add(1)) - 1; i < len(readings) {
			_ = json.NewEncoder(w).Encode(readings[i])
		} else {
			w.WriteHeader(code)
		}
	}))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}

func TestEnergy(t *testing.T) {
	at := func(joules, seconds float64) telemetry.Energy {
		return telemetry.Energy{Joules: joules, Seconds: seconds, Scope: "Wall", ResolutionSeconds: 1e-9}
	}
	coarse := telemetry.Energy{Joules: 1, Seconds: 1, ResolutionSeconds: 60}
	resource, env := must(admit(t, "")), envOf("x,y\n"+blobs(1, 400, corners...))
	for reason, test := range map[string]struct {
		agent      string
		tdp, watts float64
		source     v1alpha1.EnergySource
	}{
		"at a measured 7 W":        {agent(t, 500, at(100, 10), at(800, 110)), 5, 7, v1alpha1.EnergyMeasured},
		"needs 600 s":              {agent(t, 500, coarse), 5, 5, v1alpha1.EnergyTDP},
		"started over":             {agent(t, 500, at(100, 10), at(1, 0.1)), 5, 5, v1alpha1.EnergyTDP},
		"stopped":                  {agent(t, 500, at(100, 10), at(100, 110)), 5, 5, v1alpha1.EnergyTDP},
		"the agent answered 503":   {agent(t, 503, at(100, 10)), 5, 5, v1alpha1.EnergyTDP},
		"as the node has no meter": {agent(t, 404), 10, 10, v1alpha1.EnergyTDP},
		"no agent runs here, and there is no joulemap.dev/tdp-watts label": {"", 0, 0, v1alpha1.EnergyUnknown},
	} {
		t.Run(reason, func(t *testing.T) {
			env.Host = run.Host{Agent: test.agent, TDPWatts: test.tdp}
			got := must(train(t, resource, env))
			wantNear(t, "the energy", got.EnergyJoules, test.watts*got.Took.Seconds())
			mention(t, got.EnergyReason, reason)
			if got.EnergySource != test.source || (got.EnergyScope == "Wall") != (test.source == v1alpha1.EnergyMeasured) {
				t.Errorf("%+v, want the source %s", got.Computation, test.source)
			}
		})
	}
}
