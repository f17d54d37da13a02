package forest

// A stream is a tree's random numbers: the high half of Knuth's 64-bit linear
// congruential generator. A node draws a dozen, so they must cost next to nothing.
type stream uint64

// below returns a number in [0, n).
func (s *stream) below(n uint32) uint32 {
	*s = *s*6364136223846793005 + 1442695040888963407
	return uint32(uint64(*s) >> 32 * uint64(n) >> 32)
}

// A splitter draws and tries the cuts of one node after another.
type splitter struct {
	keys     []key
	features []span // in the order of the last draw
	drawn    int    // features for each node
	points   int    // cuts for each feature
	centred  bool   // whether values are targets rather than class indicators
	random   stream
	trial    trial
}

// draw moves a random one of the features from i on to place i, and returns
// it with one of its views.
func (s *splitter) draw(i int) (feature span, view uint32) {
	j := i + int(s.random.below(uint32(len(s.features)-i)))
	feature = s.features[j]
	s.features[i], s.features[j] = feature, s.features[i]
	return feature, feature.first + s.random.below(feature.count)
}

// choose returns the best of the cuts drawn for a node. Its view is 0 only if
// the rows are alike in every feature.
func (s *splitter) choose(samples []sample) cut {
	if len(samples) == 2 {
		return s.separate(samples)
	}
	if s.centred {
		s.trial.centre = samples[len(samples)/2].value
	}
	for from := 0; from < len(s.features); from += s.drawn {
		views := s.trial.views[:0]
		for i := from; i < min(from+s.drawn, len(s.features)); i++ {
			_, view := s.draw(i)
			views = append(views, view)
		}
		for len(views)%viewsPerPass != 0 {
			views = append(views, views[0])
		}
		s.trial.views = views
		if c := s.try(samples); c.view != 0 {
			return c
		}
	}
	return s.separate(samples)
}

// try returns the best cut on the trial's views.
func (s *splitter) try(samples []sample) cut {
	var best cut
	for done := 0; done < min(s.points, len(samples)); done += lanes {
		if len(samples) <= s.points {
			s.listCuts(samples[done:])
		} else {
			s.drawCuts(samples, min(s.points-done, lanes))
		}
		if c := bestCut(s.keys, samples, &s.trial); best.view == 0 || c.view != 0 && c.gain > best.gain {
			best = c
		}
	}
	return best
}

// listCuts puts the trial's cuts at the first samples.
func (s *splitter) listCuts(samples []sample) {
	s.trial.shift[0] = 0
	for lane := range lanes {
		s.trial.at[lane] = samples[min(lane, len(samples)-1)].at
	}
}

// drawCuts puts the trial's cuts at n random samples. The first cut passes
// just below its sample, or a value that nearly all rows share could be parted
// only from greater ones.
func (s *splitter) drawCuts(samples []sample, n int) {
	for lane := range n {
		s.trial.at[lane] = samples[s.random.below(uint32(len(samples)))].at
	}
	for lane := n; lane < lanes; lane++ {
		s.trial.at[lane] = s.trial.at[n-1]
	}
	s.trial.shift[0] = 1
}

// separate returns a cut on a random feature in which some sample differs from
// the first. Between two rows every such cut is perfect; for more, it is the
// last resort when no drawn cut parts them.
func (s *splitter) separate(samples []sample) cut {
	for i := range s.features {
		feature, view := s.draw(i)
		for range feature.count {
			first := s.keys[samples[0].at+view]
			for _, other := range samples[1:] {
				if k := s.keys[other.at+view]; k != first {
					return cut{key: min(k, first), view: view}
				}
			}
			if view++; view == feature.first+feature.count {
				view = feature.first
			}
		}
	}
	return cut{}
}
