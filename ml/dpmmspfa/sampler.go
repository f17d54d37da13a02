package dpmmspfa

import (
	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/ml/internal/lanes"
	"github.com/joulemap/joulemap/ml/parallel"
)

var (
	ones, halves         = lanes.Fill(1), lanes.Fill(0.5)
	minusOnes, minusTwos = lanes.Fill(-1), lanes.Fill(-2)
	minusHalves          = lanes.Fill(-0.5)
	oneVec               = []lanes.Vec{ones}
)

// dimensions are P, K and the number L of one-against-rest machines.
type dimensions struct{ features, factors, machines int }

// parameters are the unknowns that a prediction needs.
type parameters struct {
	loadings   []float64 // D', factors x features
	noise      []float64 // gamma
	components []component
}

// project sets projection = D'Gamma and returns D'Gamma D, packed.
func (p *parameters) project(projection []float64) []float64 {
	features := len(p.noise)
	factors := len(p.loadings) / features
	precision := make([]float64, 0, lanes.Triangle(factors))
	for i := range factors {
		row := floats.MulTo(projection[i*features:][:features], p.loadings[i*features:][:features], p.noise)
		for j := range i + 1 {
			precision = append(precision, floats.Dot(row, p.loadings[j*features:][:features]))
		}
	}
	return precision
}

// sampler is one Gibbs chain.
type sampler struct {
	dimensions
	parameters
	cfg              Config
	similarityWeight float64
	hingeCosts       []float64 // -4 C0 for each machine: twice the log density of a unit of slack
	rng              *stream

	featureModels []regressions
	concentration float64
	counts        []float64 // rows in each cluster when its parameters were drawn
	classes       []class
	shards        []*shard

	sums       sums
	scatter    scatter
	projection []float64
	terms      []clusterTerms
	scratch    []*scratch // one for each worker
}

// class is the training rows that have one label.
type class struct {
	label     int
	signs     []lanes.Vec // y for each machine
	blocks    []*block
	unitCross []float64 // sum_n s_n f_n', factors x features
	pull      similarityPull
}

// shard is a piece of parallel work: some blocks of one class. It owns its
// random stream and its sums, so the thread count cannot change a result.
type shard struct {
	class     *class
	blocks    []*block
	rng       *stream
	sums      sums
	unitCross []float64
	pull      similarityPull
}

// sums are the sufficient statistics of some rows.
type sums struct {
	cross    []float64 // sum_n s_n x_n', factors x features
	clusters []clusterSums
}

func newSums(size dimensions, clusters int) sums {
	s := sums{cross: make([]float64, size.factors*size.features), clusters: make([]clusterSums, clusters)}
	for c := range s.clusters {
		s.clusters[c] = newClusterSums(size)
	}
	return s
}

func (s sums) reset() {
	clear(s.cross)
	for _, cluster := range s.clusters {
		if cluster.moments[0] > 0 {
			cluster.reset()
		}
	}
}

func (s sums) add(other sums) {
	floats.Add(s.cross, other.cross)
	for c, cluster := range other.clusters {
		if cluster.moments[0] > 0 {
			floats.Add(s.clusters[c].moments, cluster.moments)
			floats.Add(s.clusters[c].pulls, cluster.pulls)
		}
	}
}

// scratch is one worker's temporary space.
type scratch struct {
	code, machine  lanes.Gaussian // over s or a loading, and over eta
	cross, loading []lanes.Vec    // one for each factor
	eta            []lanes.Vec
	outputs        []lanes.Vec // one for each machine
	weights        []lanes.Vec // one for each cluster
	hinges         hinges
	queues         []queue
}

func newScratch(size dimensions, clusters int) *scratch {
	w := &scratch{
		code:    lanes.NewGaussian(size.factors),
		machine: lanes.NewGaussian(size.factors + 1),
		cross:   make([]lanes.Vec, size.factors),
		loading: make([]lanes.Vec, size.factors),
		eta:     make([]lanes.Vec, size.factors+1),
		outputs: make([]lanes.Vec, size.machines),
		weights: make([]lanes.Vec, clusters),
		hinges:  newHinges(size.machines),
		queues:  make([]queue, clusters),
	}
	for c := range w.queues {
		w.queues[c].batch = newBatch(size)
	}
	return w
}

// sweep draws every unknown once. Unless move is set, rows keep their clusters
// and codes, which lets the parameters settle on the start.
func (s *sampler) sweep(move bool) error {
	s.drawLoadings()
	if s.similarityWeight > 0 {
		s.drawSimilarity()
	}
	for c, cluster := range s.sums.clusters {
		s.counts[c] = cluster.moments[0]
		if err := newNormalWishart(cluster.moments, s.factors).draw(s.components[c].whiten, s.rng); err != nil {
			return err
		}
		cluster.solve(s.components[c].machines, machineVariance, s.scratch[0], s.rng)
	}
	s.concentration = drawSticks(s.components, s.counts, s.concentration, s.rng)
	s.prepareTerms()
	s.drawRows(move)
	return nil
}

// drawRows samples every row's unknowns and totals their statistics.
func (s *sampler) drawRows(move bool) {
	parallel.For(len(s.scratch), len(s.shards), func(worker, piece int) {
		s.drawShard(s.shards[piece], s.scratch[worker], move)
	})
	s.sums.reset()
	for _, class := range s.classes {
		clear(class.unitCross)
	}
	for _, part := range s.shards {
		s.sums.add(part.sums)
		floats.Add(part.class.unitCross, part.unitCross)
	}
	for i := range s.factors {
		for j := range i + 1 {
			var sum float64
			for _, cluster := range s.sums.clusters {
				sum += cluster.moments[lanes.Triangle(i+1)+j+1]
			}
			s.scatter.packed[lanes.Triangle(i)+j] = sum
			s.scatter.full[i*s.factors+j], s.scatter.full[j*s.factors+i] = sum, sum
		}
	}
}
