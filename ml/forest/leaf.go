package forest

import "math"

const (
	// A regression leaf's word is the top valueBits of its mean as a float32,
	// which leaves five significant digits.
	valueBits = 24
	// A classification leaf's word is its class, if it has only one. Otherwise
	// it is the number of classes plus the leaf's place in the tree's shares,
	// which add up to wholeShare.
	shareBits  = 10
	wholeShare = 1 << shareBits
)

func valueWord(mean float32) key {
	const dropped = 32 - valueBits
	return key((math.Float32bits(mean) + 1<<(dropped-1)) >> dropped)
}

func wordValue(word key) float64 {
	return float64(math.Float32frombits(uint32(word) << (32 - valueBits)))
}

// sharesOf returns the shares of a leaf of several classes.
func (t *tree) sharesOf(word key, classes int) []uint16 {
	return t.shares[(int(word)-classes)*classes:][:classes]
}

// addShares makes room for a leaf of several classes.
func (t *tree) addShares(classes int) (word key, shares []uint16) {
	word = key(classes + len(t.shares)/classes)
	t.shares = append(t.shares, make([]uint16, classes)...)
	return word, t.sharesOf(word, classes)
}

// leafWord returns the word of a leaf that holds the samples.
func (t *tree) leafWord(samples []sample, classes int) key {
	first, last := samples[0], samples[len(samples)-1]
	if classes > 0 && first.class == last.class {
		return key(first.class)
	}
	if len(samples) == 1 {
		return valueWord(first.value)
	}
	weight, sum := totals(samples)
	if classes == 0 {
		return valueWord(float32(sum / weight))
	}
	word, shares := t.addShares(classes)
	// Rounding the running total makes the shares add up exactly.
	var running float64
	var given uint16
	for _, s := range samples {
		running += float64(s.weight)
		due := uint16(running/weight*wholeShare + 0.5)
		shares[s.class] += due - given
		given = due
	}
	return word
}

func totals(samples []sample) (weight, sum float64) {
	for _, s := range samples {
		weight += float64(s.weight)
		sum += float64(s.weight) * float64(s.value)
	}
	return weight, sum
}

// pure reports whether all samples have one target.
func pure(samples []sample) bool {
	first := samples[0]
	if first.class != samples[len(samples)-1].class {
		return false
	}
	for _, s := range samples[1:] {
		if s.value != first.value {
			return false
		}
	}
	return true
}

// sumOfSquares returns the samples' weight times their variance, which in
// classification is the Gini impurity.
func sumOfSquares(samples []sample) float64 {
	var weight, squares, explained, classSum float64
	for i, s := range samples {
		w, v := float64(s.weight), float64(s.value)
		weight += w
		squares += w * v * v
		classSum += w * v
		if i+1 == len(samples) || samples[i+1].class != s.class {
			explained += classSum * classSum
			classSum = 0
		}
	}
	return squares - explained/weight
}
