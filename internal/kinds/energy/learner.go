package energy

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"gonum.org/v1/gonum/mat"
	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/dpmmspfa"
)

// learner is the fitted algorithm of one group.
type learner struct {
	DPMMSPFA *dpmmspfa.Model `json:"dpmmspfa,omitempty"`
}

func (f *fitter) learn(ctx context.Context, rows []int, phase string, stream uint64) (learner, error) {
	config := dpmmspfaConfig(f.spec.DPMMSPFA)
	config.Progress = func(done, total int) { f.progress(strings.TrimSpace(phase), done, total) }
	fitted, err := dpmmspfa.Fit(ctx, dense(f.features(rows)), gather(f.levels, rows), config, kinds.Rand(f.object, stream))
	return learner{DPMMSPFA: fitted}, err
}

// predict returns each row's level, and a signal that rises with its chance of being right.
func (l learner) predict(batch table.Batch) (levels []int, signals []float64) {
	return l.DPMMSPFA.Predict(dense(batch))
}

func (l learner) validate(features, levels int) error {
	if l.DPMMSPFA == nil || l.DPMMSPFA.Features() != features || l.DPMMSPFA.Classes() > levels {
		return errors.New("the classifier does not match the features and levels")
	}
	return nil
}

func dense(batch table.Batch) *mat.Dense {
	x := mat.NewDense(len(batch[0]), len(batch), nil)
	for j, values := range batch {
		x.SetCol(j, values)
	}
	return x
}

func dpmmspfaConfig(spec v1alpha1.DPMMSPFA) dpmmspfa.Config {
	c := dpmmspfa.DefaultConfig()
	if spec.Form == "Paper" {
		c = dpmmspfa.PaperConfig()
	}
	c.Factors = cmp.Or(int(spec.Factors), c.Factors)
	c.MaxClusters = cmp.Or(int(spec.MaxClusters), c.MaxClusters)
	c.Samples = cmp.Or(int(spec.Samples), c.Samples)
	c.BurnIn = int(ptr.Deref(spec.BurnIn, int32(c.BurnIn)))
	c.MarginPenalty = cmp.Or(spec.MarginPenalty, c.MarginPenalty)
	c.SimilarityWeight = cmp.Or(spec.SimilarityWeight, c.SimilarityWeight)
	c.Refit = ptr.Deref(spec.Refit, c.Refit)
	c.Priors.NoiseFloor = ptr.Deref(spec.Priors.NoiseFloor, c.Priors.NoiseFloor)
	for prior, set := range map[*dpmmspfa.Gamma]*v1alpha1.GammaPrior{
		&c.Priors.Loading: spec.Priors.Loading, &c.Priors.SimilarityLoading: spec.Priors.SimilarityLoading,
		&c.Priors.Noise: spec.Priors.Noise, &c.Priors.SimilarityNoise: spec.Priors.SimilarityNoise,
	} {
		if set != nil {
			*prior = dpmmspfa.Gamma(*set)
		}
	}
	return c
}
