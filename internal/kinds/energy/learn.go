package energy

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/ml/dpmmspfa"
	"github.com/joulemap/joulemap/ml/forest"
	"github.com/joulemap/joulemap/ml/trend"
)

const (
	// maxGroupBytes leaves room under 1 MiB for the scores and the features' names.
	maxGroupBytes = 928 << 10
	// A group's trees take at most maxTreeBytes, and the groups share
	// allTreeBytes, which ConfigMaps and the manager hold with ease.
	maxTreeBytes, allTreeBytes = 768 << 10, 8 << 20
	// They always get minTreeBytes, and featureBytes to describe each feature.
	minTreeBytes, featureBytes = 64 << 10, 512

	// A model of watts has three sets of wattsTrees. One of classes has classTrees.
	wattsTrees, classTrees = 50, 150
	// summaryRows are enough for the trend and the novelty detector.
	summaryRows = 4096
)

// lesson is one fit of a group's learner.
type lesson struct {
	*fitter
	group *group
	rows  []int
	phase string
}

// learn fits the parts that the algorithms need.
func (l lesson) learn(ctx context.Context, algorithms ...algorithm) (learner, error) {
	var parts learner
	var err error
	if slices.ContainsFunc(algorithms, func(a algorithm) bool { return a != forestAlone }) {
		if parts.DPMMSPFA, err = l.fitDPMMSPFA(ctx); err != nil {
			return parts, err
		}
	}
	if l.watts != nil {
		parts.Watts = &wattsModel{}
		rows := sample(l.rows, summaryRows, l.rand(trendStream))
		if parts.Watts.Trend, err = trend.Fit(l.features(rows), table.Gather(l.watts.Values, rows)); err != nil {
			return parts, err
		}
	}
	bytes, err := l.treeBytes(parts)
	if err != nil {
		return parts, err
	}
	batch := l.features(l.rows)
	x, levels := columns(batch), l.options("levels", classTrees, bytes)
	if w := parts.Watts; w != nil {
		levels = l.options("levels", wattsTrees, bytes/5)
		options := l.options("watts", wattsTrees, 2*bytes/5)
		options.FeaturesPerSplit = (len(x) + 1) / 2
		y := table.Gather(l.watts.Values, l.rows)
		if w.Direct, _, err = forest.FitRegressor(ctx, x, y, options, l.rand(directStream)); err != nil {
			return parts, err
		}
		floats.Sub(y, w.Trend.Predict(batch))
		options.Progress = l.report("residuals")
		if w.Residual, _, err = forest.FitRegressor(ctx, x, y, options, l.rand(residualStream)); err != nil {
			return parts, err
		}
	}
	if slices.ContainsFunc(algorithms, func(a algorithm) bool { return a != dpmmspfaAlone }) {
		parts.Forest, _, err = forest.FitClassifier(ctx, x, l.labels(l.group, l.rows), l.body.levels(l.group), levels, l.rand(levelsStream))
	}
	return parts, err
}

func (l lesson) fitDPMMSPFA(ctx context.Context) (*dpmmspfa.Model, error) {
	rows, rng, config := l.rows, l.rand(dpmmspfaStream), dpmmspfaConfig(l.spec)
	if brief(l.spec) {
		rows = sample(rows, briefRows, rng)
	}
	config.Progress = l.report("dpMMSPFA")
	return dpmmspfa.Fit(ctx, dense(l.features(rows)), l.labels(l.group, rows), config, rng)
}

// treeBytes returns what is left for trees beside the group's other parts.
func (l lesson) treeBytes(parts learner) (int, error) {
	sofar := *l.group
	sofar.Learner = parts
	file, err := model.New(kindName, 0, struct{}{}, sofar)
	if err != nil {
		return 0, err
	}
	left, least := maxGroupBytes-len(file.Body), minTreeBytes+featureBytes*len(l.Features)
	if left < least {
		return 0, fmt.Errorf("the model would take over 1 MiB (%d KiB before any trees): lower samples, factors or maxClusters in spec.dpmmspfa, or use fewer features",
			len(file.Body)>>10)
	}
	return min(left, maxTreeBytes, max(least, allTreeBytes/l.groupCount)), nil
}

func (l lesson) options(part string, trees, bytes int) forest.Options {
	return forest.Options{Trees: trees, MaxBytes: bytes, Progress: l.report(part)}
}

func (l lesson) report(part string) func(done, total int) {
	phase := strings.TrimSpace(l.phase+" "+l.group.Name) + ": " + part
	return func(done, total int) { l.progress(phase, done, total) }
}

// Random streams. A new one goes last, or every model would change.
const (
	splitStream = iota
	sampleStream
	noveltyStream
	trendStream
	directStream
	residualStream
	levelsStream
	dpmmspfaStream
)

func (f *fitter) rand(stream uint64) *rand.Rand { return kinds.Rand(f.object, stream) }
