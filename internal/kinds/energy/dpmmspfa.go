package energy

import (
	"cmp"

	"k8s.io/utils/ptr"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/ml/dpmmspfa"
)

// Auto runs dpMMSPFA briefly unless spec.dpmmspfa.form asks for more, because a
// full fit takes ten times as long as the forest that it seldom beats.
const briefRows, briefChains, briefBurnIn, briefSamples = 2000, 2, 10, 4

func brief(spec *v1alpha1.EnergyFit) bool {
	return spec.Algorithm != v1alpha1.AlgorithmDPMMSPFA && spec.DPMMSPFA.Form == ""
}

func dpmmspfaConfig(fit *v1alpha1.EnergyFit) dpmmspfa.Config {
	spec, c := fit.DPMMSPFA, dpmmspfa.DefaultConfig()
	if spec.Form == "Paper" {
		c = dpmmspfa.PaperConfig()
	} else if brief(fit) {
		c.Chains, c.BurnIn, c.Samples = briefChains, briefBurnIn, briefSamples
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
