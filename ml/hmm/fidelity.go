package hmm

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// Lags is the longest lag at which autocorrelation is compared.
const Lags = 100

// Moments describes a distribution of counts. The deviation and skewness are
// those of the population; a constant count has a skewness of zero.
type Moments struct {
	// Mean and Deviation are in requests a bin, and Skewness has no unit.
	Mean, Deviation, Skewness float64
}

// Fidelity compares generated counts with real ones.
type Fidelity struct {
	// Real describes the window, and Synthetic the generated bins.
	Real, Synthetic Moments
	// AutocorrelationError is the mean absolute difference over lags 1 to Lags,
	// or to half the trace's length if that is less.
	AutocorrelationError float64
}

// Fidelity generates runs traces as long as the window, at least one, and
// compares them with it: each column, and the bins' totals. Moments are pooled
// over the runs and autocorrelations averaged. Generate keeps the moments by
// construction, so it is the autocorrelation that tests the model.
func (t *Trace) Fidelity(runs int, rng *rand.Rand) (columns []Fidelity, total Fidelity) {
	runs, length := max(runs, 1), t.bins.len()
	synthetic := bins{columns: t.bins.columns, positions: make([]int64, runs*length), counts: make([]float64, 0, runs*len(t.bins.counts))}
	for row := range t.Generate(synthetic.len(), rng) {
		synthetic.counts = append(synthetic.counts, row...)
	}
	made, observed := synthetic.matrix(), t.bins.matrix()
	for j := range synthetic.columns {
		columns = append(columns, compare(mat.Col(nil, j, observed), mat.Col(nil, j, made)))
	}
	if len(columns) == 1 {
		return columns, columns[0]
	}
	return columns, compare(t.bins.totals(), synthetic.totals())
}

func compare(observed, synthetic []float64) Fidelity {
	want := autocorrelation(standardised(observed))
	got := make([]float64, len(want))
	for run := range slices.Chunk(synthetic, len(observed)) {
		floats.AddScaled(got, float64(len(observed))/float64(len(synthetic)), autocorrelation(standardised(run)))
	}
	return Fidelity{moments(observed), moments(synthetic), floats.Distance(want, got, 1) / float64(max(len(want), 1))}
}

func moments(x []float64) Moments {
	mean := stat.Mean(x, nil)
	var squares, cubes float64
	for _, v := range x {
		d := v - mean
		squares, cubes = squares+d*d, cubes+d*d*d
	}
	if squares == 0 {
		return Moments{Mean: mean}
	}
	deviation := math.Sqrt(squares / float64(len(x)))
	return Moments{mean, deviation, cubes / squares / deviation}
}

// standardised centres x and scales it to unit length; a constant x gives zeros.
func standardised(x []float64) []float64 {
	z := slices.Clone(x)
	floats.AddConst(-stat.Mean(x, nil), z)
	if squares := floats.Dot(z, z); squares > 0 {
		floats.Scale(1/math.Sqrt(squares), z)
	}
	return z
}

// autocorrelation returns Σ_t z_t z_{t+k} of standardised values, for k from 1.
func autocorrelation(z []float64) []float64 {
	acf := make([]float64, min(Lags, len(z)/2))
	for k := range acf {
		acf[k] = floats.Dot(z[:len(z)-k-1], z[k+1:])
	}
	return acf
}
