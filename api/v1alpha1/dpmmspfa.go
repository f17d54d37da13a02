package v1alpha1

// DPMMSPFA tunes the Dirichlet-process max-margin similarity-preserving factor
// analysis. maxClusters: 1 with similarityWeight: 0 is plain MMFA.
type DPMMSPFA struct {
	// form gives the other fields their defaults. Paper is the model as
	// published: its priors, the whole similarity term and no refit. If it is
	// unset, algorithm Auto runs short chains of Corrected on up to 2,000 rows.
	// +kubebuilder:validation:Enum=Corrected;Paper
	// +optional
	Form string `json:"form,omitempty"`

	// factors is the length of a row's latent code.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	// +optional
	Factors int32 `json:"factors,omitempty"`

	// maxClusters is where the Dirichlet process is truncated.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=64
	// +optional
	MaxClusters int32 `json:"maxClusters,omitempty"`

	// marginPenalty is the weight of the hinge loss.
	// +kubebuilder:validation:Minimum=0.001
	// +kubebuilder:validation:Maximum=1000
	// +optional
	MarginPenalty float64 `json:"marginPenalty,omitempty"`

	// similarityWeight is the weight of the similarity term. 0 leaves it out.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +optional
	SimilarityWeight *float64 `json:"similarityWeight,omitempty"`

	// burnIn is how many Gibbs sweeps are discarded.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=100000
	// +optional
	BurnIn *int32 `json:"burnIn,omitempty"`

	// samples is how many posterior samples a prediction averages.
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=100
	// +optional
	Samples int32 `json:"samples,omitempty"`

	// refit fits the classifiers again on codes inferred without labels.
	// +optional
	Refit *bool `json:"refit,omitempty"`

	// priors of the factor model.
	// +optional
	Priors DPMMSPFAPriors `json:"priors,omitzero"`
}

// DPMMSPFAPriors are the priors on the factor model's precisions.
type DPMMSPFAPriors struct {
	// loading is the prior on each feature loading's precision.
	// +optional
	Loading *GammaPrior `json:"loading,omitempty"`

	// noise is the prior on each feature's noise precision.
	// +optional
	Noise *GammaPrior `json:"noise,omitempty"`

	// similarityLoading is the prior on each similarity loading's precision.
	// +optional
	SimilarityLoading *GammaPrior `json:"similarityLoading,omitempty"`

	// similarityNoise is the prior on each row's similarity noise precision.
	// +optional
	SimilarityNoise *GammaPrior `json:"similarityNoise,omitempty"`

	// noiseFloor is the least noise variance of a standardised feature.
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +optional
	NoiseFloor *float64 `json:"noiseFloor,omitempty"`
}

// GammaPrior is a Gamma distribution.
type GammaPrior struct {
	// shape of the distribution.
	// +kubebuilder:validation:Minimum=0.000001
	// +kubebuilder:validation:Maximum=1000000
	Shape float64 `json:"shape"`

	// rate of the distribution.
	// +kubebuilder:validation:Minimum=0.000001
	// +kubebuilder:validation:Maximum=1000000
	Rate float64 `json:"rate"`
}
