package edge

import (
	"math"
	"slices"
)

// group stands for some rows, in the file's units. Groups can be joined and
// rescaled exactly, without the rows.
type group struct {
	Size int64     `json:"size"`
	Mean []float64 `json:"mean"`
	// Squares holds each feature's sum of squared distances from its mean.
	Squares []float64 `json:"squares"`
}

// join adds the rows of other, by Chan's formula. g may be empty.
func (g *group) join(other group) {
	if g.Size == 0 {
		*g = group{other.Size, slices.Clone(other.Mean), slices.Clone(other.Squares)}
		return
	}
	share := float64(other.Size) / float64(g.Size+other.Size)
	for j, mean := range other.Mean {
		step := mean - g.Mean[j]
		g.Mean[j] += share * step
		g.Squares[j] += other.Squares[j] + float64(g.Size)*share*step*step
	}
	g.Size += other.Size
}

func joined(groups []group) (all group) {
	for _, g := range groups {
		all.join(g)
	}
	return all
}

// pick returns the group with only the features at these positions.
func (g group) pick(features []int) group {
	picked := group{Size: g.Size}
	for _, j := range features {
		picked.Mean, picked.Squares = append(picked.Mean, g.Mean[j]), append(picked.Squares, g.Squares[j])
	}
	return picked
}

// deviation is the standard deviation of one feature, over all the rows there are.
func (g group) deviation(j int) float64 { return math.Sqrt(g.Squares[j] / float64(g.Size)) }

// inertia is the sum of the rows' squared distances from the mean, once scaled.
func (g group) inertia(scales []float64) (sum float64) {
	for j, scale := range scales {
		sum += g.Squares[j] / scale / scale
	}
	return sum
}

// apart is the squared distance between two means, once scaled.
func (g group) apart(other group, scales []float64) (sum float64) {
	for j, scale := range scales {
		step := (g.Mean[j] - other.Mean[j]) / scale
		sum += step * step
	}
	return sum
}
