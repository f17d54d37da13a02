package energy

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/interp"
	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/placement"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/powercurve"
)

// declaration marks a body whose one group has a curve from a data sheet, and no learner.
type declaration struct {
	// CPUs is the machine's, or 0 if every node is the whole machine.
	CPUs float64 `json:"cpus,omitempty"`
	// OwnThresholds were given in the spec, and so hold for a node of any size.
	OwnThresholds bool `json:"ownThresholds,omitempty"`
}

// declare makes a model of spec.data.curve.
func (r resource) declare() (*kinds.Fitted, error) {
	sheet := r.Spec.Data.Curve
	var line interp.PiecewiseLinear
	if err := line.Fit(floats.Span(make([]float64, len(sheet.Watts)), 0, powercurve.Points-1), sheet.Watts); err != nil {
		return nil, err
	}
	g := &group{UsualWatts: [2]float64{sheet.Watts[0], sheet.Watts[len(sheet.Watts)-1]}, Ranges: [][2]float64{{0, 100}}}
	for point := range powercurve.Points {
		g.Curve = append(g.Curve, round(line.Predict(float64(point))))
	}
	var err error
	if g.Thresholds, err = thresholds(r.Spec.Levels, g.UsualWatts); err != nil {
		return nil, err
	}
	b := body{
		Features: []table.Field{{Name: "cpu_busy_percent"}}, Scope: cmp.Or(r.Spec.PowerScope, v1alpha1.ScopeWall), Groups: []*group{g},
		Declared: &declaration{CPUs: float64(sheet.CPUs), OwnThresholds: r.Spec.Levels != nil && r.Spec.Levels.ThresholdsWatts != nil},
	}
	file, err := model.New(kindName, len(sheet.Watts), v1alpha1.EnergyFindings{
		EnergyScores: v1alpha1.EnergyScores{
			Algorithm: v1alpha1.AlgorithmDeclared, ThresholdsWatts: g.Thresholds, PowerCurve: &v1alpha1.PowerCurve{Watts: g.Curve, ObservedToPercent: 100},
		},
		PowerScope: b.Scope, TableReport: v1alpha1.TableReport{Features: []string{b.Features[0].Name}},
	}, b)
	return &kinds.Fitted{File: file}, err
}

func (d *declaration) validate(b *body, g *group) error {
	if len(b.Features) != 1 || len(g.Ranges) != 1 || len(b.Classes) > 0 || len(g.Thresholds) == 0 || len(g.Curve) != powercurve.Points || !(d.CPUs >= 0) {
		return errors.New("it is not a curve of CPU load")
	}
	return nil
}

// predict reads the curve. A data sheet gives no confidence.
func (d *declaration) predict(g *group, busyPercent []float64) []prediction {
	predictions := make([]prediction, len(busyPercent))
	for row, busy := range busyPercent {
		watts := round((*placement.Curve)(g.Curve).Watts(busy / 100))
		predictions[row] = prediction{verdict: verdict{level: levelOf(g.Thresholds, watts), watts: watts}, confidence: math.NaN()}
	}
	return predictions
}

// share returns the group as it applies to a node, by the node's part of the machine's CPUs.
func (d *declaration) share(g *group, node *corev1.Node) (*group, error) {
	if d.CPUs == 0 {
		return g, nil
	}
	part := node.Status.Capacity.Cpu().AsApproximateFloat64() / d.CPUs
	if part <= 0 || part > 1 {
		return nil, kinds.Refuse(v1alpha1.ReasonOutOfRange, "it has %s CPUs, and spec.data.curve is for a machine with %g", node.Status.Capacity.Cpu(), d.CPUs)
	}
	scaled := func(watts []float64) []float64 {
		watts = slices.Clone(watts)
		for i := range watts {
			watts[i] = round(part * watts[i])
		}
		return watts
	}
	own := *g
	own.Curve, own.UsualWatts = scaled(g.Curve), [2]float64(scaled(g.UsualWatts[:]))
	if !d.OwnThresholds {
		own.Thresholds = scaled(g.Thresholds)
	}
	return &own, nil
}
