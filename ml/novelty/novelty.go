// Package novelty measures how unlike a row is to the rows of a training set.
//
// Each value is replaced by its rank among the training values, so units and
// heavy tails do not matter. A row's distance is the sum of its differences in
// rank from the nearest of some stored training rows, plus a charge for values
// outside the training range. So a new combination of usual values shows too.
package novelty

import (
	"errors"
	"math"
	"slices"
	"sort"
)

const (
	// quantiles are kept for each feature. A rank counts those below a value
	// and those not above it, so it runs from 0 to fullRank.
	quantiles = 32
	fullRank  = 2 * quantiles
	// outsideCharge is the distance for each training range by which a value lies outside that range.
	outsideCharge = 2 * fullRank
	// At most maxPrototypes rows are stored, in at most maxPrototypeBytes.
	maxPrototypes, maxPrototypeBytes = 512, 32 << 10
	// The radius covers the share covered of up to probes training rows, and is
	// at least minRadius for each feature.
	probes, covered, minRadius = 512, 0.95, 3
)

// Detector holds a summary of the training rows, as plain fields for the caller to store.
type Detector struct {
	// Quantiles has, for each feature, evenly spaced order statistics from its least value to its greatest.
	Quantiles [][quantiles]float32 `json:"quantiles"`
	// Prototypes are the ranks of some training rows, one row after another.
	Prototypes []uint8 `json:"prototypes"`
	// Radius is the distance within which 95% of the training rows lie.
	Radius int `json:"radius"`
}

// Fit summarises x, which has a slice of values for each feature and no NaN.
// A random sample of a few thousand rows is enough.
func Fit(x [][]float64) (*Detector, error) {
	if len(x) == 0 || len(x[0]) < 2 || slices.ContainsFunc(x, func(values []float64) bool { return len(values) != len(x[0]) }) {
		return nil, errors.New("novelty: want at least one feature and two rows, and as many values of each feature")
	}
	rows, width := len(x[0]), len(x)
	d := &Detector{Quantiles: make([][quantiles]float32, width)}
	for j, values := range x {
		values = slices.Sorted(slices.Values(values))
		for q := range quantiles {
			d.Quantiles[j][q] = narrow(values[q*(rows-1)/(quantiles-1)])
		}
	}
	stored := make([]int, min(rows, maxPrototypes, max(2, maxPrototypeBytes/width)))
	d.Prototypes = make([]uint8, len(stored)*width)
	for p := range stored {
		stored[p] = p * rows / len(stored)
		d.rank(d.Prototypes[p*width:], x, stored[p])
	}
	distances, ranks := make([]int, min(rows, probes)), make([]uint8, width)
	for i := range distances {
		row := (2*i + 1) * rows / (2 * len(distances))
		d.rank(ranks, x, row)
		before, after := d.Prototypes, []uint8(nil)
		if p, found := slices.BinarySearch(stored, row); found { // a row is not its own neighbour
			before, after = before[:p*width], before[(p+1)*width:]
		}
		distances[i] = min(nearest(ranks, before, 0), nearest(ranks, after, 0))
	}
	slices.Sort(distances)
	d.Radius = max(minRadius*width, distances[int(covered*float64(len(distances)))])
	return d, nil
}

// Scores returns, for each row of x, by how many radii it lies beyond the
// radius: 0 for a row like the training rows. x has the features of training.
func (d *Detector) Scores(x [][]float64) []float64 {
	scores, ranks := make([]float64, len(x[0])), make([]uint8, len(x))
	for row := range scores {
		spare := float64(d.Radius) - d.rank(ranks, x, row)
		scores[row] = max(0, float64(nearest(ranks, d.Prototypes, int(max(0, spare))))-spare) / float64(d.Radius)
	}
	return scores
}

// rank fills in a row's ranks, and returns the charge for its values outside the training range.
func (d *Detector) rank(ranks []uint8, x [][]float64, row int) (charge float64) {
	for j := range d.Quantiles {
		q, value := &d.Quantiles[j], narrow(x[j][row])
		below := sort.Search(quantiles, func(i int) bool { return q[i] >= value })
		upTo := below
		for upTo < quantiles && q[upTo] == value {
			upTo++
		}
		ranks[j] = uint8(below + upTo)
		if low, high := float64(q[0]), float64(q[quantiles-1]); high > low && (upTo == 0 || below == quantiles) {
			charge += outsideCharge * max(low-float64(value), float64(value)-high) / (high - low)
		}
	}
	return charge
}

// nearest returns the least distance to a prototype, or the first that is at most enough.
func nearest(ranks, prototypes []uint8, enough int) int {
	least := math.MaxInt
	for ; len(prototypes) > 0 && least > enough; prototypes = prototypes[len(ranks):] {
		distance := 0
		for j, rank := range prototypes[:len(ranks)] {
			difference := int(rank) - int(ranks[j])
			distance += max(difference, -difference)
		}
		least = min(least, distance)
	}
	return least
}

func narrow(value float64) float32 {
	return float32(max(-math.MaxFloat32, min(value, math.MaxFloat32)))
}

// Validate reports why a detector from elsewhere, such as a file, cannot score rows of this many features.
func (d *Detector) Validate(features int) error {
	if n := len(d.Prototypes); features < 1 || len(d.Quantiles) != features || n == 0 || n%features != 0 || n/features > maxPrototypes || d.Radius < 1 {
		return errors.New("novelty: the detector does not match the features")
	}
	for _, q := range d.Quantiles {
		if !slices.IsSorted(q[:]) || !(q[0] >= -math.MaxFloat32 && q[quantiles-1] <= math.MaxFloat32) {
			return errors.New("novelty: the quantiles are not finite and in order")
		}
	}
	return nil
}
