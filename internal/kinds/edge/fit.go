package edge

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"time"

	"gonum.org/v1/gonum/floats"
	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/kmeans"
)

const (
	defaultMinClusters    = 2
	defaultMaxClusters    = 64
	defaultMinImprovement = 0.01

	// AssignmentsSuffix ends the name of the file beside a model that has each row's cluster.
	AssignmentsSuffix = ".assignments.csv"
)

// Fit merges the nodes' parts if there are any. Otherwise it clusters the
// inputs here, as it does for a perNode manifest on the command line.
func (r resource) Fit(ctx context.Context, env kinds.Env) (*kinds.Fitted, error) {
	if len(env.Parts) > 0 {
		return r.merge(ctx, env.Parts)
	}
	fit, err := r.fitHere(ctx, env, table.Needs{})
	if err != nil {
		return nil, err
	}
	groups, err := fit.groups(fit.result)
	if err != nil {
		return nil, err
	}
	p := partition{fit.features, fit.scales, fit.result, groups}
	fitted, err := p.store(p.describe(r.growth(), fit.scores, fit.report))
	if err != nil {
		return nil, err
	}
	fitted.Took, fitted.Measured = fit.took, run.JSON(fit.computation)
	fitted.Beside[AssignmentsSuffix] = fit.writeAssignments
	return fitted, nil
}

// localFit is the clustering of one node's rows.
type localFit struct {
	*dataset
	result      *kmeans.Result
	scores      v1alpha1.ClusterScores
	took        time.Duration
	computation v1alpha1.Computation
}

func (r resource) fitHere(ctx context.Context, env kinds.Env, needs table.Needs) (*localFit, error) {
	data, err := r.read(ctx, env.Inputs, needs)
	if err != nil {
		return nil, err
	}
	release(data.inputRows * len(data.features))
	fit, growth, options := &localFit{dataset: data}, r.growth(), r.options()
	options.Progress = func(p kmeans.Progress) {
		env.Progress("clustering", min(p.Clusters, growth.MaxClusters), growth.MaxClusters)
	}
	meter := startMeter(ctx, env.Host)
	began := time.Now()
	fit.result, err = kmeans.Adaptive(ctx, data.points, growth, options)
	fit.took = time.Since(began)
	if errors.Is(err, kmeans.ErrNoGPU) {
		return nil, fmt.Errorf("spec.accelerator is CUDA: %w; set it to Auto, or run the cuda image (the chart's image.cudaTag, or spec.image) on a node with an NVIDIA GPU", err)
	} else if err != nil {
		return nil, err
	}
	engine := fit.result.Engine
	fit.computation = meter.bill(ctx, fit.took)
	fit.computation.Accelerator, fit.computation.AcceleratorReason = string(engine.Accelerator), engine.Reason
	fit.computation.Kernel, fit.computation.Threads = engine.Kernel, int32(engine.Threads)

	silhouette, err := fit.result.Silhouette(ctx, data.points, kinds.Rand(r.EdgeClusterJob, 0))
	fit.scores = scoresOf(fit.result)
	fit.scores.Silhouette = new(kinds.Round(silhouette, 4))
	return fit, err
}

func (r resource) growth() kmeans.Growth {
	search := r.Spec.Clusters
	most := cmp.Or(search.Max, max(defaultMaxClusters, search.Min))
	return kmeans.Growth{
		MinClusters:    int(cmp.Or(search.Min, min(defaultMinClusters, most))),
		MaxClusters:    int(most),
		MinImprovement: ptr.Deref(search.MinImprovement, defaultMinImprovement),
		SharpElbow:     search.MinImprovement == nil,
		Split:          kmeans.SplitRule(search.Split),
	}
}

// options caps the threads at the CPU limit. Go reads that from the cgroup
// too, but never goes below two threads, which a limit of one would throttle.
func (r resource) options() kmeans.Options {
	return kmeans.Options{
		Accelerator: kmeans.Accelerator(r.Spec.Accelerator),
		MaxThreads:  int(max(0, r.Spec.Training.Resources.Limits.Cpu().Value())),
	}
}

// groups describes the clusters of a result in the file's units.
func (d *dataset) groups(result *kmeans.Result) ([]group, error) {
	squares, err := result.Squares(d.points)
	if err != nil {
		return nil, err
	}
	groups := make([]group, len(result.Sizes))
	for c, size := range result.Sizes {
		g := group{Size: int64(size), Mean: make([]float64, len(d.scales)), Squares: squares.RawRowView(c)}
		floats.MulTo(g.Mean, result.Centroids.RawRowView(c), d.scales)
		for j, scale := range d.scales {
			g.Squares[j] *= scale * scale
		}
		groups[c] = g
	}
	return groups, nil
}

// writeAssignments writes a line for each row that was read, with no cluster for one that was dropped.
func (f *localFit) writeAssignments(w io.Writer) error {
	out, line := bufio.NewWriter(w), []byte("row,cluster\n")
	dropped, clusters := f.dropped, f.result.Assignments
	for row := range f.inputRows {
		line = append(strconv.AppendInt(line, int64(row+1), 10), ',')
		if len(dropped) > 0 && int(dropped[0]) == row {
			dropped = dropped[1:]
		} else {
			line, clusters = strconv.AppendInt(line, int64(clusters[0]), 10), clusters[1:]
		}
		if _, err := out.Write(append(line, '\n')); err != nil {
			return err
		}
		line = line[:0]
	}
	return out.Flush()
}
