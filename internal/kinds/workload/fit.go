package workload

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/trace"
	"github.com/joulemap/joulemap/ml/hmm"
)

var modes = map[v1alpha1.UpdateMode]hmm.Mode{
	v1alpha1.UpdateSmoothed: hmm.Smoothed, v1alpha1.UpdateFiltered: hmm.Filtered, v1alpha1.UpdateRefit: hmm.Refit,
}

func (r resource) Fit(ctx context.Context, env kinds.Env) (_ *kinds.Fitted, err error) {
	spec, fitted := &r.Spec.WorkloadFit, &body{Reading: r.Spec.TraceReading}
	var parent *body
	if env.Parent != nil {
		if parent, err = open(env.Parent); err != nil {
			return nil, err
		}
		fitted.Reading.Bin = parent.Reading.Bin
	}
	reading := trace.Options{TraceReading: fitted.Reading, DecimalMark: table.DecimalMark(r.Spec.Data.DecimalMark)}
	if prometheus := r.Spec.Data.Prometheus; prometheus != nil {
		// The step is known however many rows are missing, and a disk keeps its name as nodes come and go.
		reading.Interval, reading.WholeNames = cmp.Or(reading.Interval, prometheus.Step), true
	}
	env.Progress("reading", 0, 2)
	set, err := trace.Read(ctx, env.Inputs, reading)
	if err != nil {
		return nil, err
	}
	fitted.Reading.Bin = v1alpha1.Duration(set.Bin.String())

	env.Progress("fitting", 1, 2)
	began, rng := time.Now(), kinds.Rand(r.WorkloadTrace, fitStream)
	var measured v1alpha1.WorkloadFindings
	if parent != nil && parent.adopts(set) {
		var change hmm.Change
		fitted.Model, change, err = parent.Model.Update(ctx, seriesOf(set, spec), modes[spec.Update], rng)
		measured.Update = &v1alpha1.WorkloadUpdate{NewBins: int64(change.Added), RefitReason: string(change.Refit)}
	} else {
		options := hmm.Options{Symbols: int(spec.Symbols), States: int(spec.States), Window: int(spec.WindowBins), Groups: int(spec.TraceGroups)}
		fitted.Model, err = hmm.Fit(ctx, seriesOf(set, spec), options, rng)
	}
	if err != nil {
		return nil, err
	}
	took, rows := time.Since(began), 0
	for i, t := range fitted.Model.Traces() {
		bins, _ := t.Dims()
		rows, fitted.Shapes = rows+bins, append(fitted.Shapes, shape{set.Traces[i].Columns, set.Traces[i].Sizes})
		if read := len(set.Traces[i].Positions); read > bins && parent == nil {
			set.Warn("trace %q has %d bins, of which the model describes the latest %d; spec.windowBins sets that", t.Name(), read, bins)
		}
	}
	file, err := model.New(kindName, rows, r.describe(fitted, set), fitted)
	return &kinds.Fitted{File: file, Took: took, Measured: run.JSON(measured)}, err
}

// adopts reports whether a model can go on to these traces, and gives those
// that it knows its order of columns, and its request sizes if they show none.
func (b *body) adopts(set *trace.Set) bool {
	known := b.byName()
	for _, t := range set.Traces {
		old, found := known[t.Name]
		if !found {
			continue
		}
		if len(old.Columns) != len(t.Columns) || t.Arrange(old.Columns) != nil {
			set.Warn("trace %q had the columns %s and now has %s, so the model starts anew", t.Name, table.List(old.Columns), table.List(t.Columns))
			return false
		}
		if t.Sizes.Reads == nil {
			t.Sizes.Reads = old.Sizes.Reads
		}
		if t.Sizes.Writes == nil {
			t.Sizes.Writes = old.Sizes.Writes
		}
	}
	return true
}

func seriesOf(set *trace.Set, spec *v1alpha1.WorkloadFit) []hmm.Series {
	series, places := make([]hmm.Series, len(set.Traces)), map[string]int{}
	for i, t := range set.Traces {
		series[i], places[t.Name] = hmm.Series{Name: t.Name, Counts: t.Matrix(), Positions: t.Positions, First: t.First, Last: t.Last}, i
	}
	for _, name := range slices.Sorted(maps.Keys(spec.Weights)) {
		if i, found := trace.Find(places, name); found {
			series[i].Weight = float64(spec.Weights[name])
		} else {
			set.Warn("spec.weights: there is no trace %q", table.Shorten(name))
		}
	}
	return series
}
