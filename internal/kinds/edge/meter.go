package edge

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// leastReadings is how many of a meter's values a fit must span, so that those
// at its two ends, which also cover other work, count for little.
const leastReadings = 10

// meter finds the energy of one fit.
type meter struct {
	host  run.Host
	start telemetry.Energy
	// err says why there is no start.
	err error
}

func startMeter(ctx context.Context, host run.Host) meter {
	m := meter{host: host}
	m.start, m.err = m.read(ctx)
	return m
}

func (m meter) read(ctx context.Context) (telemetry.Energy, error) {
	if m.host.Agent == "" {
		return telemetry.Energy{}, errors.New("no agent runs here")
	}
	energy, err := telemetry.ReadEnergy(ctx, m.host.Agent)
	if err != nil && !errors.Is(err, telemetry.ErrNoMeter) {
		err = fmt.Errorf("the node's agent cannot be read: %w", err)
	}
	return energy, err
}

// watts returns the node's mean power since the start.
func (m meter) watts(ctx context.Context, took time.Duration) (float64, error) {
	if m.err != nil {
		return 0, m.err
	}
	if least := leastReadings * m.start.ResolutionSeconds; took.Seconds() < least {
		return 0, fmt.Errorf("the fit was too short for the node's meter, which needs %.3g s", least)
	}
	end, err := m.read(ctx)
	if err != nil {
		return 0, err
	}
	joules, seconds := end.Joules-m.start.Joules, end.Seconds-m.start.Seconds
	if joules <= 0 || seconds < took.Seconds()/2 || end.Scope != m.start.Scope {
		return 0, errors.New("the node's meter stopped or started over during the fit")
	}
	return joules / seconds, nil
}

// bill returns the energy fields for a fit that has just ended.
func (m meter) bill(ctx context.Context, took time.Duration) v1alpha1.Computation {
	watts, err := m.watts(ctx, took)
	switch {
	case err == nil:
		return v1alpha1.Computation{
			EnergyJoules: kinds.Round(watts*took.Seconds(), 4), EnergySource: v1alpha1.EnergyMeasured, EnergyScope: m.start.Scope,
			EnergyReason: fmt.Sprintf("%.3g s at a measured %.3g W", took.Seconds(), watts),
		}
	case m.host.TDPWatts > 0:
		return v1alpha1.Computation{
			EnergyJoules: kinds.Round(m.host.TDPWatts*took.Seconds(), 4), EnergySource: v1alpha1.EnergyTDP,
			EnergyReason: fmt.Sprintf("%.3g s at a TDP of %g W, as %v", took.Seconds(), m.host.TDPWatts, err),
		}
	}
	return v1alpha1.Computation{
		EnergySource: v1alpha1.EnergyUnknown,
		EnergyReason: fmt.Sprintf("%v, and there is no %s label", err, v1alpha1.TDPLabel),
	}
}
