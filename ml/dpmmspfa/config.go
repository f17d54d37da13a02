package dpmmspfa

import (
	"cmp"
	"fmt"
)

// Limits on the size of a model.
const (
	// FactorLimit is the largest Config.Factors.
	FactorLimit = 128
	// ClusterLimit is the largest Config.MaxClusters.
	ClusterLimit = 256
	// ClassLimit is the largest number of classes. A fit's memory grows with
	// the square of that number.
	ClassLimit = 256
)

// Config controls a fit. Start from [DefaultConfig] or [PaperConfig].
type Config struct {
	// Factors is K, the length of a row's code. A fit uses no more factors
	// than there are varying features.
	Factors int
	// MaxClusters is C, where the Dirichlet process is truncated.
	MaxClusters int
	// Chains is the number of independently started chains that share the
	// samples. A fit runs no more chains than it keeps samples.
	Chains int
	// BurnIn is the number of sweeps that each chain discards.
	BurnIn int
	// Samples is the number of posterior samples that a prediction averages.
	// Those of one chain are ten sweeps apart.
	Samples int
	// MarginPenalty is C0, the weight of the hinge loss during sampling.
	MarginPenalty float64
	// SimilarityWeight is rho, the weight of the similarity term in a code's
	// conditional. Zero leaves the term out and one is the paper's model. Nil
	// means features/rows, at most one, which gives a row's N similarities the
	// weight of its P features.
	SimilarityWeight *float64
	// Refit fits each kept sample's classifiers again on codes inferred without
	// labels, which are the codes that a prediction sees.
	Refit bool
	// Priors are the hyperparameters of the factor model.
	Priors Priors
	// Progress, if set, is called after every sweep, never concurrently.
	Progress func(done, total int)
}

// Gamma is a prior on a precision, with mean Shape/Rate.
type Gamma struct {
	// Shape and Rate are positive.
	Shape, Rate float64
}

// Priors are the hyperparameters of the factor model.
type Priors struct {
	// Loading is the prior of each alpha, the precision of an element of D.
	Loading Gamma
	// Noise is the prior of each gamma, the precision of a feature's noise.
	Noise Gamma
	// SimilarityLoading is the prior of each sigma, the precision of an element of A.
	SimilarityLoading Gamma
	// SimilarityNoise is the prior of each omega, the precision of a row's similarities.
	SimilarityNoise Gamma
	// NoiseFloor is added to the residual variance of each standardised
	// feature, so that no feature is trusted without limit. It may be zero.
	NoiseFloor float64
}

// DefaultConfig returns the settings that generalise best.
func DefaultConfig() Config {
	return Config{
		Factors: 12, MaxClusters: 10, Chains: 4, BurnIn: 100, Samples: 10, MarginPenalty: 3, Refit: true,
		Priors: Priors{
			Loading: Gamma{1, 1}, Noise: Gamma{1, 0.1}, NoiseFloor: 0.001,
			SimilarityLoading: Gamma{1, 1}, SimilarityNoise: Gamma{1, 0.1},
		},
	}
}

// PaperConfig returns the model as published: one chain, the whole similarity
// term, the paper's priors, no noise floor and no refit.
func PaperConfig() Config {
	return Config{
		Factors: 10, MaxClusters: 10, Chains: 1, BurnIn: 200, Samples: 10, MarginPenalty: 1, SimilarityWeight: new(1.0),
		Priors: Priors{
			Loading: Gamma{100, 0.1}, Noise: Gamma{0.1, 0.01},
			SimilarityLoading: Gamma{0.01, 0.001}, SimilarityNoise: Gamma{0.01, 1},
		},
	}
}

// The range of a setting that has no natural one.
const tiny, huge = 1e-12, 1e6

// Validate reports the first setting that is out of range.
func (c Config) Validate() error {
	var weight float64
	if c.SimilarityWeight != nil {
		weight = *c.SimilarityWeight
	}
	return cmp.Or(
		within("Factors", c.Factors, 1, FactorLimit),
		within("MaxClusters", c.MaxClusters, 1, ClusterLimit),
		within("Chains", c.Chains, 1, huge),
		within("BurnIn", c.BurnIn, 0, huge),
		within("Samples", c.Samples, 1, huge),
		within("MarginPenalty", c.MarginPenalty, tiny, huge),
		within("SimilarityWeight", weight, 0, huge),
		c.Priors.Loading.validate("Priors.Loading"),
		c.Priors.Noise.validate("Priors.Noise"),
		c.Priors.SimilarityLoading.validate("Priors.SimilarityLoading"),
		c.Priors.SimilarityNoise.validate("Priors.SimilarityNoise"),
		within("Priors.NoiseFloor", c.Priors.NoiseFloor, 0, huge),
	)
}

func (g Gamma) validate(name string) error {
	return cmp.Or(within(name+".Shape", g.Shape, tiny, huge), within(name+".Rate", g.Rate, tiny, huge))
}

func within[T int | float64](name string, value, low, high T) error {
	if value >= low && value <= high {
		return nil
	}
	return fmt.Errorf("dpmmspfa: %s is %v, want %v to %v", name, value, low, high)
}
