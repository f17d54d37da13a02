package forest

import (
	"cmp"
	"math"
	"math/bits"
)

// A stream is a tree's random numbers: the high half of Knuth's 64-bit linear
// congruential generator. A node draws a dozen, so they must cost next to nothing.
type stream uint64

// below returns a number in [0, n).
func (s *stream) below(n uint32) uint32 {
	*s = *s*6364136223846793005 + 1442695040888963407
	return uint32(uint64(*s) >> 32 * uint64(n) >> 32)
}

// jurySize rows rank a few dozen cuts about as well as a million do.
const jurySize = 8192

// A splitter draws and tries the cuts of one node after another.
type splitter struct {
	*encoder
	keys    []key    // with room to read maskViews past the end
	allowed []uint32 // masks of the features to choose from
	drawn   int      // features for each node
	points  int      // cuts for each feature; 0 means one for each lane, then sharpen
	centred bool     // whether values are targets rather than class indicators
	random  stream
	trial   trial
	varying []uint32
	jury    []sample
}

// choose returns the best of the cuts drawn for a node. Its view is 0 only if
// the rows are alike in every feature.
func (s *splitter) choose(samples []sample) cut {
	varying := s.listVarying(samples)
	if len(varying) == 0 {
		return cut{}
	}
	if len(samples) == 2 {
		// Any cut that parts two rows is perfect.
		return s.anyCut(samples, varying)
	}
	s.drawViews(varying)
	jury := s.empanel(samples)
	if s.centred {
		s.trial.centre = jury[len(jury)/2].value
	}
	best := s.try(jury)
	if best.view == 0 {
		return s.anyCut(samples, varying)
	}
	if s.points == 0 && len(samples) > lanes {
		return s.sharpen(jury, best)
	}
	return best
}

// empanel returns the samples that judge a node's cuts: all of them, or for a
// large node a random one of each of jurySize equal runs.
func (s *splitter) empanel(samples []sample) []sample {
	if len(samples) < 2*jurySize {
		return samples
	}
	s.jury = s.jury[:0]
	for i := range jurySize {
		from, to := int64(i)*int64(len(samples))/jurySize, int64(i+1)*int64(len(samples))/jurySize
		s.jury = append(s.jury, samples[uint32(from)+s.random.below(uint32(to-from))])
	}
	return s.jury
}

// listVarying returns the features in which the samples differ.
func (s *splitter) listVarying(samples []sample) []uint32 {
	varying := s.varying[:0]
	for i, all := range s.allowed {
		first := i * maskViews
		keys := s.keys[1+first : cap(s.keys)]
		// A few rows settle it for most tables of measurements.
		mask := differences(keys, samples[:min(len(samples), 2*lanes)]) & all
		if mask != all && len(samples) > 2*lanes {
			mask = differences(keys, samples) & all
		}
		for ; mask != 0; mask &= mask - 1 {
			varying = append(varying, uint32(first+bits.TrailingZeros32(mask)))
		}
	}
	s.varying = varying
	return varying
}

// drawViews gives the trial a random view of each of some random features.
func (s *splitter) drawViews(features []uint32) {
	random, views := s.random, s.trial.views[:0]
	for i := range min(s.drawn, len(features)) {
		j := i + int(random.below(uint32(len(features)-i)))
		feature := features[j]
		features[i], features[j] = feature, features[i]
		views = append(views, s.position(feature, random.below(1+s.further[feature].count)))
	}
	for len(views)%viewsPerPass != 0 {
		views = append(views, views[0])
	}
	s.random, s.trial.views = random, views
}

// anyCut returns a cut on a random one of the varying features, without its score.
func (s *splitter) anyCut(samples []sample, varying []uint32) cut {
	feature := varying[s.random.below(uint32(len(varying)))]
	view := s.position(feature, s.random.below(1+s.further[feature].count))
	for ; ; view = s.position(feature, 0) {
		first := s.keys[samples[0].at+view]
		for _, other := range samples[1:] {
			if k := s.keys[other.at+view]; k != first {
				return cut{key: min(first, k), view: view}
			}
		}
	}
}

// try returns the best cut on the trial's views.
func (s *splitter) try(samples []sample) cut {
	best := cut{score: -1}
	points := cmp.Or(s.points, lanes)
	for done := 0; done < min(points, len(samples)); done += lanes {
		if len(samples) <= points {
			s.listCuts(samples[done:])
		} else {
			s.drawCuts(samples, min(points-done, lanes))
		}
		best = better(best, bestCut(s.keys, samples, &s.trial))
	}
	return best
}

func better(a, b cut) cut {
	if b.score > a.score {
		return b
	}
	return a
}

// listCuts puts the trial's cuts at the first samples.
func (s *splitter) listCuts(samples []sample) {
	for lane := range lanes {
		s.trial.at[lane] = samples[min(lane, len(samples)-1)].at
	}
	s.trial.stride, s.trial.shift[0] = 0, 0
}

// drawCuts puts the trial's cuts at a random sample of each of n equal runs.
// The first cut passes just below its sample, or a value that nearly all rows
// share could be parted only from greater ones.
func (s *splitter) drawCuts(samples []sample, n int) {
	random, step := s.random, uint64(len(samples))<<16/uint64(n)
	for lane := range n {
		from, to := uint32(uint64(lane)*step>>16), uint32((uint64(lane+1)*step+lanes)>>16)
		s.trial.at[lane] = samples[from+random.below(to-from)].at
	}
	for lane := n; lane < lanes; lane++ {
		s.trial.at[lane] = s.trial.at[n-1]
	}
	s.random, s.trial.stride, s.trial.shift[0] = random, 0, 1
}

// sharpen spends one more pass on the winning view alone, with cuts between
// the two that were tried on either side of c. That finds a sharp step about
// as well as a hundred cuts on every view would.
func (s *splitter) sharpen(samples []sample, c cut) cut {
	const wanted = uint32(len(s.trial.at))
	// As unsigned numbers, distances to the wrong side are too large to count.
	// A cut may lie one below its row's key, so above starts from two.
	keys, at := s.keys[c.view:], &s.trial.at
	below, above := uint32(c.key), uint32(math.MaxInt32)
	for _, row := range at[:lanes] {
		below, above = min(below, uint32(c.key-1-keys[row])), min(above, uint32(keys[row]-c.key-2))
	}
	found, stride := uint32(0), 1+len(samples)/int(lanes*wanted)
	for i := int(s.random.below(uint32(stride))); i < len(samples) && found < wanted; i += stride {
		at[found] = samples[i].at
		distance := uint32(keys[samples[i].at] - c.key)
		var near uint32
		if distance+below <= below+above+1 {
			near = 1
		}
		if distance == 0 {
			near = 0
		}
		found += near
	}
	if found == 0 {
		return c
	}
	for i := found; i < wanted; i++ {
		at[i] = at[0]
	}
	s.trial.stride, s.trial.shift[0] = lanes, 0
	s.trial.views = append(s.trial.views[:0], c.view, c.view, c.view)
	return better(c, bestCut(s.keys, samples, &s.trial))
}
