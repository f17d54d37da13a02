package forest

import (
	"cmp"
	"fmt"
	"math"
)

const (
	maxTrees       = 1 << 16
	maxMinVariance = 0.01
)

// Options are the method's parameters. A zero field takes its default.
type Options struct {
	// Trees is the number of trees, 100 by default.
	Trees int
	// SampleFraction sizes each tree's bootstrap sample as a share of the
	// rows, in (0, 1]. The default is 1.
	SampleFraction float64
	// MaxDepth is the depth at which a node is a leaf; the root has depth 1.
	// The default is no limit.
	MaxDepth int
	// MinSamplesSplit is the fewest distinct rows that a node needs in order
	// to split, 2 by default.
	MinSamplesSplit int
	// FeaturesPerSplit is how many features a node draws, not counting those
	// that are constant there. The default is a third of the features
	// for regression and their square root for classification. More than there
	// are means all.
	FeaturesPerSplit int
	// SplitPoints is how many cuts a node tries on each drawn feature, at the
	// values of rows drawn from the node. A node with no more rows than this
	// tries every cut. The default is 8, and then up to 24 more around the winner.
	SplitPoints int
	// MinVariance, in [0, 0.01], ends growth below a split whose sides have a
	// size-weighted variance under this share of the target's variance.
	MinVariance float64
	// ReserveTrees is how many more trees to grow for each categorical column
	// of 32 or more categories (the three largest at most), without that column
	// or larger ones. They alone answer for a row whose value there is unknown,
	// having learnt to do without it. A third of Trees is enough; the default
	// is none.
	ReserveTrees int
	// MaxBytes bounds the length of the stored form. Each tree gets an equal
	// part and spends it on the splits that remove the most variance. The
	// default is no bound.
	MaxBytes int
	// Progress, if set, is called after each tree with the number grown so
	// far. Calls never overlap.
	Progress func(done, total int)
}

// resolve checks the options and fills in their defaults.
func (o Options) resolve(features, classes int) (Options, error) {
	switch {
	case o.Trees < 0 || o.Trees > maxTrees:
		return o, fmt.Errorf("forest: trees is %d, want 1 to %d", o.Trees, maxTrees)
	case !(o.SampleFraction >= 0 && o.SampleFraction <= 1):
		return o, fmt.Errorf("forest: sampleFraction is %v, want above 0 and at most 1", o.SampleFraction)
	case o.MaxDepth < 0:
		return o, fmt.Errorf("forest: maxDepth is %d, want at least 1", o.MaxDepth)
	case o.MinSamplesSplit < 0:
		return o, fmt.Errorf("forest: minSamplesSplit is %d, want at least 1", o.MinSamplesSplit)
	case o.FeaturesPerSplit < 0:
		return o, fmt.Errorf("forest: featuresPerSplit is %d, want at least 1", o.FeaturesPerSplit)
	case o.SplitPoints < 0:
		return o, fmt.Errorf("forest: splitPoints is %d, want at least 1", o.SplitPoints)
	case !(o.MinVariance >= 0 && o.MinVariance <= maxMinVariance):
		return o, fmt.Errorf("forest: minVariance is %v, want 0 to %v", o.MinVariance, maxMinVariance)
	case o.ReserveTrees < 0 || o.ReserveTrees > maxTrees:
		return o, fmt.Errorf("forest: reserveTrees is %d, want 0 to %d", o.ReserveTrees, maxTrees)
	case o.MaxBytes < 0:
		return o, fmt.Errorf("forest: maxBytes is %d, want at least 1", o.MaxBytes)
	}
	drawn := max(1, features/3)
	if classes > 0 {
		drawn = int(math.Sqrt(float64(features)))
	}
	o.Trees = cmp.Or(o.Trees, 100)
	o.SampleFraction = cmp.Or(o.SampleFraction, 1)
	o.MaxDepth = cmp.Or(o.MaxDepth, math.MaxInt)
	o.MinSamplesSplit = max(o.MinSamplesSplit, 2)
	o.FeaturesPerSplit = min(cmp.Or(o.FeaturesPerSplit, drawn), features)
	return o, nil
}
