package kmeans

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/joulemap/joulemap/ml/kmeans/internal/crew"
	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
	"github.com/joulemap/joulemap/ml/parallel"
)

const (
	// A piece of a pass has at least enough rows to pay for handing it to a
	// thread, and at most as many as keep its lists in the first-level cache.
	smallestPiece = 512
	largestPiece  = 2048

	unassigned = -1
)

// run is the state of one call of Lloyd or Adaptive.
//
// It skips rows whose cluster cannot have changed. When the centroids move, the
// gap between a row's nearest and second-nearest shrinks by at most the step of
// its own centroid plus the longest other step. Each cluster has a clock that
// adds those amounts up, and each row an expiry: its gap plus the clock when it
// was last measured. A row is measured again once the clock reaches its expiry.
type run struct {
	*Points
	options Options
	scales  scales
	engine  engine
	crew    *crew.Crew
	members []*member
	pieces  blocks

	labels   []int32
	expiries []float32
	// boundless is set while the expiries say nothing about the current centroids.
	boundless bool

	clusters []cluster
	// means holds the centroids end to end, and centroids the same in float32.
	means     []float64
	centroids kernel.Table
	// early and late are the clocks, rounded down for setting expiries and up for testing them.
	early, late []float32
	passes      int
}

type cluster struct {
	size            int
	weight, squares float64
	// version is that of the tallies behind the centroid, and measured that behind squares.
	version, measured int64
	clock, step       float64
}

// member is what one thread owns.
type member struct {
	batch   *kernel.Batch
	picks   []int32
	squares []float64
	terms   kernel.Terms
	tally   []int64
	_       [64]byte // keeps the next member off these cache lines
}

// newRun prepares for up to k clusters. The caller must call close.
func newRun(points *Points, k int, options Options) (*run, error) {
	if options.MaxPasses < 0 || options.MaxThreads < 0 {
		return nil, fmt.Errorf("kmeans: MaxPasses is %d and MaxThreads %d, want 0 or more", options.MaxPasses, options.MaxThreads)
	}
	options.MaxPasses = cmp.Or(options.MaxPasses, 1000)
	rows, cols := points.Dims()
	threads := parallel.Workers(min(rows/smallestPiece, cmp.Or(options.MaxThreads, rows)))
	engine, err := chooseEngine(points, k, threads, options.Accelerator)
	if err != nil {
		return nil, err
	}
	perThread := max(ceilDiv(rows, threads*largestPiece), min(4, rows/(threads*smallestPiece)))
	r := &run{
		Points:   points,
		options:  options,
		scales:   newScales(points),
		engine:   engine,
		crew:     crew.New(threads),
		pieces:   blocks{rows: rows, size: ceilDiv(rows, threads*perThread*kernel.Group) * kernel.Group},
		labels:   make([]int32, rows),
		expiries: make([]float32, rows),
	}
	for range threads {
		r.members = append(r.members, &member{
			batch:   kernel.NewBatch(r.pieces.size, cols),
			picks:   make([]int32, r.pieces.size),
			squares: make([]float64, r.pieces.size),
			terms:   kernel.NewTerms(2 * r.pieces.size),
		})
	}
	return r, nil
}

func (r *run) close() {
	r.crew.Dismiss()
	r.engine.close()
}

// entry returns a cluster's part of a tally.
func (r *run) entry(tally []int64, c int) []int64 {
	width := tallySums + r.table.Cols
	return tally[c*width:][:width]
}

func (r *run) mean(c int) []float64 { return r.means[c*r.table.Cols:][:r.table.Cols] }

// place puts the centroids at the given centred means, one for each existing
// cluster and any more for new ones. Rows keep their labels until the next pass.
func (r *run) place(means []float64) {
	k := len(means) / r.table.Cols
	r.means, r.centroids = means, kernel.NewTable(k, r.table.Cols)
	for i, v := range means {
		r.centroids.Values()[i] = float32(v)
	}
	r.clusters = append(r.clusters, make([]cluster, k-len(r.clusters))...)
	for c := range r.clusters {
		r.clusters[c].version, r.clusters[c].clock = -1, 0
	}
	r.early, r.late, r.boundless = make([]float32, k), make([]float32, k), true
	for _, m := range r.members {
		grown := unshared[int64](k * (tallySums + r.table.Cols))
		copy(grown, m.tally)
		m.tally = grown
	}
}

// restart is place, after forgetting every label.
func (r *run) restart(means []float64) {
	for i := range r.labels {
		r.labels[i] = unassigned
	}
	r.clusters = nil
	for _, m := range r.members {
		m.tally = nil
	}
	r.place(means)
}

// converge runs Lloyd passes until one moves at most negligible rows, and
// reports whether that happened within MaxPasses.
func (r *run) converge(ctx context.Context, negligible int) (bool, error) {
	for range r.options.MaxPasses {
		if err := ctx.Err(); err != nil {
			return false, err
		}
		moved, err := r.assign()
		if err != nil {
			return false, err
		}
		refilled := r.refill()
		r.update()
		r.passes++
		if r.options.Progress != nil {
			r.options.Progress(Progress{Clusters: len(r.clusters), Passes: r.passes, Moved: moved})
		}
		if moved <= negligible && !refilled {
			return true, nil
		}
	}
	return false, nil
}

// total adds one field of a cluster's entry over all threads.
func (r *run) total(c, field int) (sum int64) {
	for _, m := range r.members {
		sum += r.entry(m.tally, c)[field]
	}
	return sum
}

// update moves each centroid to the mean of its rows and advances the clocks.
func (r *run) update() {
	entry := make([]int64, tallySums+r.table.Cols)
	var longest, runnerUp float64
	for c := range r.clusters {
		cl := &r.clusters[c]
		if cl.step = 0; r.total(c, tallyVersion) == cl.version {
			continue
		}
		clear(entry)
		for _, m := range r.members {
			for field, v := range r.entry(m.tally, c) {
				entry[field] += v
			}
		}
		cl.version, cl.size, cl.weight = entry[tallyVersion], int(entry[tallySize]), 0
		if cl.size > 0 {
			cl.weight = r.scales.mean(r.mean(c), entry)
			cl.step = advance(r.centroids.Row(c), r.mean(c))
		}
		longest, runnerUp = max(longest, cl.step), max(runnerUp, min(longest, cl.step))
	}
	for c := range r.clusters {
		cl, other := &r.clusters[c], longest
		if cl.step == longest {
			other = runnerUp
		}
		cl.clock += cl.step + other
		// The margin covers rounding the clock, and then the expiry, to float32.
		r.early[c], r.late[c] = float32(cl.clock*(1-0x1p-22)), float32(cl.clock*(1+0x1p-22)+2*kernel.Doubt)
	}
}

// advance rounds mean into centroid and returns how far the centroid went.
func advance(centroid []float32, mean []float64) float64 {
	var squares float64
	for j, v := range mean {
		d := float64(float32(v)) - float64(centroid[j])
		squares += d * d
		centroid[j] = float32(v)
	}
	return math.Sqrt(squares)
}

// refill gives each empty cluster the row farthest from its centroid, taken from
// a cluster that has a different row to keep. It reports whether a row moved.
func (r *run) refill() (moved bool) {
	for c := range r.clusters {
		if r.total(c, tallySize) > 0 {
			continue
		}
		row, ok := r.farthest()
		if !ok {
			break
		}
		r.move(r.members[0], row, int32(c))
		r.flush(r.members[0])
		r.expiries[row], moved = 0, true
	}
	return moved
}

// farthest returns the row farthest from its centroid, among clusters whose rows are not all equal.
func (r *run) farthest() (row int, ok bool) {
	type outlier struct {
		first  []float32
		mixed  bool
		row    int
		square float64
	}
	outliers := make([]outlier, len(r.clusters))
	for i, c := range r.labels {
		o, x := &outliers[c], r.table.Row(i)
		if o.first == nil {
			o.first = x
		}
		o.mixed = o.mixed || !slices.Equal(o.first, x)
		if square := kernel.SquaredDistance(x, r.centroids.Row(int(c))); square > o.square {
			o.row, o.square = i, square
		}
	}
	var best outlier
	for _, o := range outliers {
		if o.mixed && o.square > best.square {
			best = o
		}
	}
	return best.row, best.mixed
}
