package kmeans

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Options tunes a run. The zero value runs on the CPU until no row moves.
type Options struct {
	// MaxPasses caps the passes over the points, for each number of clusters. Zero means 1000.
	MaxPasses int
	// MaxThreads caps the threads. Zero means GOMAXPROCS.
	MaxThreads int
	// Accelerator chooses where distances are computed. Empty means CPU.
	Accelerator Accelerator
	// Progress, if set, is called after each pass, on the caller's goroutine.
	// Passes can be microseconds apart.
	Progress func(Progress)
}

// Progress describes the pass that just ended.
type Progress struct {
	// Clusters is the current number of clusters.
	Clusters int
	// Passes counts all passes of the run so far.
	Passes int
	// Moved is how many rows changed cluster.
	Moved int
}

// Lloyd refines the centroids in start, one a row, until no point moves. A row
// as near to two centroids joins the first. A cluster left empty takes the row
// that is farthest from its own centroid.
func Lloyd(ctx context.Context, points *Points, start mat.Matrix, options Options) (*Result, error) {
	k, cols := start.Dims()
	if k < 1 || cols != points.table.Cols {
		return nil, fmt.Errorf("kmeans: the start is %d by %d, want at least one row of %d columns", k, cols, points.table.Cols)
	}
	means := make([]float64, 0, k*cols)
	for c := range k {
		for j, centre := range points.centre {
			v := start.At(c, j) - centre
			if !(math.Abs(v) <= widest) {
				return nil, fmt.Errorf("kmeans: row %d, column %d of the start is %v, out of range", c, j, start.At(c, j))
			}
			means = append(means, v)
		}
	}
	r, err := newRun(points, k, options)
	if err != nil {
		return nil, err
	}
	defer r.close()
	r.restart(means)
	converged, err := r.converge(ctx, 0)
	if err != nil {
		return nil, err
	}
	return r.result(converged), nil
}
