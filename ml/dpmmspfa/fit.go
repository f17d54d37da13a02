// Package dpmmspfa classifies rows with Dirichlet-process max-margin
// similarity-preserving factor analysis.
//
// Factor analysis gives each row a short code, a similarity term draws together
// the codes of like rows of one class, a Dirichlet-process mixture clusters the
// codes, and each cluster has linear support vector machines of its own. All are
// inferred together by Gibbs sampling, in time and memory linear in the rows.
// Prediction is in closed form.
package dpmmspfa

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/parallel"
)

const (
	settlingSweeps = 5    // at a chain's start, in which no row moves
	thinning       = 10   // sweeps from one kept sample to the next
	longSweep      = 8192 // rows from which a sweep is worth all cores
)

// Fit learns to predict the classes y, numbered from zero, from the rows of x.
//
// The features need only be finite: Fit scales them and ignores constant ones.
// A class without rows is never predicted. Given one class, or no feature that
// varies, the model predicts the commonest class. The result depends on rng but
// not on the number of threads.
func Fit(ctx context.Context, x *mat.Dense, y []int, cfg Config, rng *rand.Rand) (*Model, error) {
	if err := cfg.Validate(); err != nil {
		return nil, err
	}
	members, err := groupRows(x, y)
	if err != nil {
		return nil, err
	}
	if rng == nil {
		return nil, errors.New("dpmmspfa: no source of randomness")
	}
	m := &Model{columns: x.RawMatrix().Cols}
	for _, rows := range members {
		m.shares = append(m.shares, float64(len(rows))/float64(len(y)))
	}
	scalings, err := fitScalings(x)
	if err != nil {
		return nil, err
	}
	members = slices.DeleteFunc(members, func(rows []int) bool { return len(rows) == 0 })
	if len(members) == 1 || len(scalings) == 0 {
		return m, nil
	}
	p, err := newProblem(standardise(x, scalings), members, cfg.Factors)
	if err != nil {
		return nil, err
	}
	m.scalings, m.factors = scalings, p.factors
	if m.samples, err = runChains(ctx, p, cfg, rng); err != nil {
		return nil, err
	}
	if m.prepare() != nil {
		return nil, errDiverged
	}
	return m, nil
}

// groupRows returns the rows of each class.
func groupRows(x *mat.Dense, y []int) ([][]int, error) {
	if x == nil || x.IsEmpty() {
		return nil, errors.New("dpmmspfa: no rows to fit")
	}
	if rows, _ := x.Dims(); rows != len(y) {
		return nil, fmt.Errorf("dpmmspfa: %d rows but %d labels", rows, len(y))
	}
	members := make([][]int, ClassLimit)
	for row, label := range y {
		if label < 0 || label >= ClassLimit {
			return nil, fmt.Errorf("dpmmspfa: row %d has class %d, want 0 to %d", row, label, ClassLimit-1)
		}
		members[label] = append(members[label], row)
	}
	return members[:slices.Max(y)+1], nil
}

// runChains returns the kept samples of all chains.
func runChains(ctx context.Context, p *problem, cfg Config, rng *rand.Rand) ([]parameters, error) {
	chains := min(cfg.Chains, cfg.Samples)
	streams := make([]*stream, chains)
	for c := range streams {
		streams[c] = fork(rng)
	}
	var progress sync.Mutex
	done, total := 0, chains*cfg.BurnIn+cfg.Samples*thinning
	swept := func() {
		progress.Lock()
		defer progress.Unlock()
		if done++; cfg.Progress != nil {
			cfg.Progress(done, total)
		}
	}
	// A short sweep is too little work to share, so whole chains run side by
	// side. A long one takes every core, and only one chain's memory.
	together, workers := 1, runtime.GOMAXPROCS(0)
	if p.x.RawMatrix().Rows < longSweep {
		together = parallel.Workers(chains)
		workers = max(1, workers/together)
	}
	kept, errs := make([][]parameters, chains), make([]error, chains)
	parallel.For(together, chains, func(_, c int) {
		var s *sampler
		if errs[c] = ctx.Err(); errs[c] == nil {
			s, errs[c] = newSampler(ctx, p, cfg, workers, streams[c])
		}
		if errs[c] == nil {
			kept[c], errs[c] = s.run(ctx, (cfg.Samples+c)/chains, swept)
		}
	})
	for _, err := range errs {
		if err != nil {
			return nil, err
		}
	}
	return slices.Concat(kept...), nil
}

// run burns a chain in and returns the given number of its samples.
func (s *sampler) run(ctx context.Context, samples int, swept func()) ([]parameters, error) {
	var kept []parameters
	for sweep := 1; len(kept) < samples; sweep++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := s.sweep(sweep > settlingSweeps); err != nil {
			return nil, err
		}
		if since := sweep - s.cfg.BurnIn; since > 0 && since%thinning == 0 {
			sample := s.snapshot()
			if s.cfg.Refit && s.refit(&sample) != nil {
				return nil, errDiverged
			}
			sample.round()
			kept = append(kept, sample)
		}
		swept()
	}
	return kept, nil
}

// snapshot copies the parameters, leaving out clusters drawn from the prior alone.
func (s *sampler) snapshot() parameters {
	sample := parameters{loadings: slices.Clone(s.loadings), noise: slices.Clone(s.noise)}
	for c, from := range s.components {
		if s.counts[c] > 0 {
			sample.components = append(sample.components, component{from.logWeight, slices.Clone(from.whiten), slices.Clone(from.machines)})
		}
	}
	return sample
}
