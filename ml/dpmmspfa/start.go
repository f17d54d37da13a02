package dpmmspfa

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/internal/lanes"
	"github.com/joulemap/joulemap/ml/kmeans"
	"github.com/joulemap/joulemap/ml/parallel"
)

// problem is the training data in the form that every chain starts from.
type problem struct {
	dimensions
	x       *mat.Dense // standardised
	members [][]int    // the rows of each class that has any
	scores  *mat.Dense // principal component scores
	spreads []float64  // their standard deviations
	noise   []float64  // the precision of what they leave of each feature
}

// machinesFor returns how many one-against-rest machines separate the classes.
func machinesFor(classes int) int {
	if classes == 2 {
		return 1
	}
	return classes
}

func newProblem(x *mat.Dense, members [][]int, factors int) (*problem, error) {
	rows, features := x.Dims()
	factors = min(factors, features)
	p := &problem{
		dimensions: dimensions{features, factors, machinesFor(len(members))},
		x:          x, members: members, scores: new(mat.Dense),
	}
	var covariance mat.SymDense
	covariance.SymOuterK(1/float64(rows), x.T())
	var eigen mat.EigenSym
	if !eigen.Factorize(&covariance, true) {
		return nil, errors.New("dpmmspfa: the features' principal components did not converge")
	}
	var vectors mat.Dense
	eigen.VectorsTo(&vectors)
	leading, variances := vectors.Slice(0, features, features-factors, features), eigen.Values(nil)[features-factors:]
	p.scores.Mul(x, leading)
	for _, variance := range variances {
		p.spreads = append(p.spreads, math.Sqrt(max(variance, 0.001)))
	}
	for j := range features {
		residual := covariance.At(j, j)
		for k, variance := range variances {
			residual -= variance * leading.At(j, k) * leading.At(j, k)
		}
		p.noise = append(p.noise, 1/max(residual, 0.1))
	}
	return p, nil
}

// startingClusters splits each class by k-means, since a chain adds clusters
// only slowly. They are numbered largest first, the order that sticks favour.
func (p *problem) startingClusters(ctx context.Context, clusters int, rng *stream) ([]int, error) {
	// A cluster with fewer rows than twice its Gaussian's parameters fits noise.
	fewest := 2 * lanes.Triangle(p.factors+1)
	var groups [][]int
	for _, rows := range p.members {
		split, err := p.split(ctx, rows, max(1, min(clusters/len(p.members), len(rows)/fewest)), rng)
		if err != nil {
			return nil, fmt.Errorf("dpmmspfa: choosing the first clusters: %w", err)
		}
		groups = append(groups, split...)
	}
	slices.SortStableFunc(groups, func(a, b []int) int { return cmp.Compare(len(b), len(a)) })
	cluster := make([]int, p.x.RawMatrix().Rows)
	for rank, rows := range groups {
		for _, row := range rows {
			cluster[row] = rank % clusters
		}
	}
	return cluster, nil
}

// split divides rows into at most k groups with similar scores.
func (p *problem) split(ctx context.Context, rows []int, k int, rng *stream) ([][]int, error) {
	scores := mat.NewDense(len(rows), p.factors, nil)
	for i, row := range rows {
		scores.SetRow(i, p.scores.RawRowView(row))
	}
	points, err := kmeans.NewPoints(scores)
	if err != nil {
		return nil, err
	}
	seeds, err := kmeans.Seed(ctx, points, min(k, len(rows)), rand.New(rng))
	if err != nil {
		return nil, err
	}
	result, err := kmeans.Lloyd(ctx, points, seeds, kmeans.Options{MaxPasses: 30})
	if err != nil {
		return nil, err
	}
	groups := make([][]int, k)
	for i, group := range result.Assignments {
		groups[group] = append(groups[group], rows[i])
	}
	return groups, nil
}

// newSampler starts a chain at the principal components, with eta = 0.
func newSampler(ctx context.Context, p *problem, cfg Config, workers int, rng *stream) (*sampler, error) {
	cluster, err := p.startingClusters(ctx, cfg.MaxClusters, rng)
	if err != nil {
		return nil, err
	}
	rows := float64(len(cluster))
	s := &sampler{
		dimensions:       p.dimensions,
		parameters:       newParameters(p.dimensions, cfg.MaxClusters),
		cfg:              cfg,
		similarityWeight: min(1, float64(p.features)/rows),
		hingeCosts:       slices.Repeat([]float64{-4 * cfg.MarginPenalty}, p.machines),
		rng:              rng,
		concentration:    1,
		counts:           make([]float64, cfg.MaxClusters),
		sums:             newSums(p.dimensions, cfg.MaxClusters),
		scatter:          scatter{rows, make([]float64, lanes.Triangle(p.factors)), make([]float64, p.factors*p.factors)},
		projection:       make([]float64, p.factors*p.features),
		terms:            make([]clusterTerms, cfg.MaxClusters),
	}
	if cfg.SimilarityWeight != nil {
		s.similarityWeight = *cfg.SimilarityWeight
	}
	for first := 0; first < p.features; first += lanes.Width {
		r := newRegressions(min(lanes.Width, p.features-first), p.factors)
		copy(r.noise[:], p.noise[first:])
		for i := range cluster {
			for lane, value := range p.x.RawRowView(i)[first:][:r.live] {
				r.energy[lane] += value * value
			}
		}
		s.featureModels = append(s.featureModels, r)
	}
	s.layOut(p, cluster)
	for range min(workers, parallel.Workers(len(s.shards))) {
		s.scratch = append(s.scratch, newScratch(p.dimensions, cfg.MaxClusters))
	}
	if s.similarityWeight > 0 {
		s.startSimilarity()
	}
	s.drawRows(false)
	return s, nil
}

// layOut packs each class into blocks and shards. Each shard ends with part-empty
// queues and holds sums of its own, so shards are long and few.
func (s *sampler) layOut(p *problem, cluster []int) {
	const shortestShard, wantedShards = 16, 24
	shardBlocks := max(shortestShard, len(cluster)/lanes.Width/wantedShards)
	s.classes = make([]class, len(p.members))
	for label, rows := range p.members {
		c := &s.classes[label]
		c.label, c.signs = label, slices.Repeat([]lanes.Vec{minusOnes}, p.machines)
		if label < p.machines {
			c.signs[label] = ones
		}
		c.unitCross = make([]float64, p.factors*p.features)
		for some := range slices.Chunk(rows, lanes.Width) {
			c.blocks = append(c.blocks, p.newBlock(some, cluster))
		}
		pieces := (len(c.blocks) + shardBlocks - 1) / shardBlocks
		for blocks := range slices.Chunk(c.blocks, (len(c.blocks)+pieces-1)/pieces) {
			s.shards = append(s.shards, &shard{
				class: c, blocks: blocks, rng: fork(s.rng),
				sums: newSums(p.dimensions, len(s.components)), unitCross: make([]float64, len(c.unitCross)),
			})
		}
	}
}

func (p *problem) newBlock(rows, cluster []int) *block {
	b := &block{batch: newBatch(p.dimensions)}
	b.live = len(rows)
	for lane, row := range rows {
		x := p.x.RawRowView(row)
		for j, value := range x {
			b.x[j][lane] = value
		}
		if norm := math.Sqrt(floats.Dot(x, x)); norm > 0 {
			b.inverseNorm[lane] = 1 / norm
		}
		b.t[0][lane], b.cluster[lane] = 1, cluster[row]
		for k, score := range p.scores.RawRowView(row) {
			b.t[1+k][lane] = score / p.spreads[k]
		}
	}
	return b
}

func newParameters(size dimensions, clusters int) parameters {
	p := parameters{
		loadings:   make([]float64, size.factors*size.features),
		noise:      make([]float64, size.features),
		components: make([]component, clusters),
	}
	for c := range p.components {
		p.components[c].whiten = make([]float64, size.factors*(size.factors+1))
		p.components[c].machines = make([]float64, size.machines*(size.factors+1))
	}
	return p
}
