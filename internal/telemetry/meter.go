package telemetry

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/joulemap/joulemap/internal/sensor"
)

// ErrNoMeter is the answer of an agent whose node has no meter that it can read.
var ErrNoMeter = sensor.ErrNoMeter

// Energy is what a node's meter has counted since its agent started.
type Energy = sensor.Energy

// ScopeGPU is a node's GPUs alone. Only Prometheus supplies it.
const ScopeGPU = "GPU"

// Scopes lists what a power figure can cover, widest first.
var Scopes = []string{sensor.ScopeWall, sensor.ScopeCPUPackage, ScopeGPU}

// SetPower adds measured power, under a key that names its scope and is no
// feature's. Zero watts and NaN are not measurements, and are left out.
func (s Sample) SetPower(watts float64, scope string) {
	if watts > 0 {
		s[PowerColumn+"/"+scope] = watts
	}
}

// Power returns the measured power and what it covers. ok is false without a meter.
func (s Sample) Power() (watts float64, scope string, ok bool) {
	for _, scope := range Scopes {
		if watts, ok := s[PowerColumn+"/"+scope]; ok {
			return watts, scope, true
		}
	}
	return 0, "", false
}

// ReadEnergy has the agent at host:port read its meter now.
func ReadEnergy(ctx context.Context, address string) (Energy, error) {
	var energy Energy
	err := get(ctx, address, "/energy", agentTimeout, func(body io.Reader) error { return json.NewDecoder(body).Decode(&energy) })
	if refused, ok := errors.AsType[refusal](err); ok && refused.status == http.StatusNotFound {
		if reason, ok := strings.CutPrefix(refused.text, ErrNoMeter.Error()); ok {
			return energy, fmt.Errorf("%w%s", ErrNoMeter, reason)
		}
		return energy, ErrNoMeter
	}
	return energy, err
}
