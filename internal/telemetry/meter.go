package telemetry

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
)

// ErrNoMeter is the answer of an agent whose node has no meter that it can read.
var ErrNoMeter = errors.New("the node has no meter")

// Energy is what a node's meter has counted since its agent started. The
// difference between two of them is the energy used in between.
type Energy struct {
	Joules float64 `json:"joules"`
	// Seconds is the time that Joules covers. It starts over when the agent does.
	Seconds float64 `json:"seconds"`
	// Scope is what the meter covers: Wall or CPUPackage.
	Scope string `json:"scope"`
	// ResolutionSeconds is how often the meter gives a new value.
	ResolutionSeconds float64 `json:"resolutionSeconds"`
}

// ReadEnergy has the agent at host:port read its meter now.
func ReadEnergy(ctx context.Context, client *http.Client, address string) (Energy, error) {
	var energy Energy
	err := get(ctx, client, address, "/energy", func(body io.Reader) error { return json.NewDecoder(body).Decode(&energy) })
	return energy, err
}
