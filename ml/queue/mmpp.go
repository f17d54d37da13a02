// Package queue tells how long requests wait for a single first-come,
// first-served server with exponential service times.
//
// [MMPP] solves the queue for a Markov-modulated Poisson process, [Replay]
// simulates it on counts of real arrivals, and [Load] sizes a server by both.
// Rates are per second. A wait is in seconds, and ends when service begins.
package queue

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ErrUnstable means that requests arrive at least as fast as they are served,
// so that waits grow without bound.
var ErrUnstable = errors.New("queue: unstable: requests arrive at least as fast as they are served")

// maxRate keeps products of rates finite.
const maxRate = 1e100

// MMPP is a Markov-modulated Poisson process: a chain of phases in continuous
// time, each with its own arrival rate. It is immutable.
type MMPP struct {
	generator *mat.Dense
	rates     []float64
	// shares is the stationary distribution of the phases.
	shares []float64
}

// NewMMPP returns the process that goes from phase i to phase j at the rate
// switching(i, j), and has arrivals at rates[i] while in phase i. The diagonal
// is ignored, and every phase must lead to the first.
func NewMMPP(switching mat.Matrix, rates []float64) (*MMPP, error) {
	n := len(rates)
	if rows, cols := switching.Dims(); n == 0 || rows != n || cols != n {
		return nil, fmt.Errorf("queue: %d arrival rates, but the switching rates are %d by %d", n, rows, cols)
	}
	p := &MMPP{generator: mat.DenseCopyOf(switching), rates: slices.Clone(rates)}
	invalid := func(rate float64) bool { return !(rate >= 0 && rate <= maxRate) }
	for i, rate := range rates {
		row := p.generator.RawRowView(i)
		if row[i] = 0; invalid(rate) || slices.ContainsFunc(row, invalid) {
			return nil, fmt.Errorf("queue: phase %d has a rate that is negative or not finite", i)
		}
		row[i] = -floats.Sum(row)
	}
	var err error
	if p.shares, err = stationary(p.generator); err != nil {
		return nil, err
	}
	return p, nil
}

// stationary solves p Q = 0 by the elimination of Grassmann, Taksar and Heyman,
// which never subtracts and so keeps its accuracy where phases are rare.
func stationary(generator *mat.Dense) ([]float64, error) {
	q := mat.DenseCopyOf(generator)
	n, _ := q.Dims()
	for k := n - 1; k > 0; k-- {
		exits := q.RawRowView(k)[:k]
		total := floats.Sum(exits)
		if total == 0 {
			return nil, fmt.Errorf("queue: phase %d never leads to phase 0", k)
		}
		for i := range k {
			row := q.RawRowView(i)
			row[k] /= total
			floats.AddScaled(row[:k], row[k], exits)
		}
	}
	shares := make([]float64, n)
	shares[0] = 1
	for k := 1; k < n; k++ {
		for i := range k {
			shares[k] += shares[i] * q.At(i, k)
		}
	}
	total := floats.Sum(shares)
	if !(total < math.Inf(1)) {
		return nil, errors.New("queue: the switching rates differ too widely")
	}
	floats.Scale(1/total, shares)
	return shares, nil
}

// ArrivalRate returns the mean rate of arrivals.
func (p *MMPP) ArrivalRate() float64 { return floats.Dot(p.shares, p.rates) }

// MeanWait returns the mean wait in the steady state, or ErrUnstable.
func (p *MMPP) MeanWait(ctx context.Context, serviceRate float64) (float64, error) {
	return p.MeanWaitOver(ctx, serviceRate, math.Inf(1))
}

// MeanWaitOver returns the mean wait over a run of so many seconds that begins
// with an empty queue, or ErrUnstable. It approximates the age of the run,
// which is uniform, by an exponential time of the same mean: the queue is
// emptied at the rate θ = 2/seconds.
//
// With Λ the arrival rates and μ the service rate, the number in the system is
// n with probability p (I - R) Rⁿ, where Λ + R (Q - Λ - μ - θ) + μ R² = 0. An
// arrival waits 1/μ for each, which comes to p R (I - R)⁻¹ Λ 1 / (λ μ).
func (p *MMPP) MeanWaitOver(ctx context.Context, serviceRate, seconds float64) (float64, error) {
	if err := checkServiceRate(serviceRate); err != nil {
		return 0, err
	}
	if !(seconds >= 1/maxRate) {
		return 0, fmt.Errorf("queue: a run of %v seconds, want a positive length", seconds)
	}
	arrivalRate := p.ArrivalRate()
	if arrivalRate >= serviceRate*(1-1e-12) {
		return 0, ErrUnstable
	}
	if arrivalRate == 0 {
		return 0, nil
	}
	r, err := p.firstPassage(ctx, serviceRate, 2/seconds)
	if err != nil {
		return 0, err
	}
	n := len(p.rates)
	for i, rate := range p.rates {
		floats.Scale(rate/serviceRate, r.RawRowView(i))
	}
	var ahead mat.VecDense
	if err := ahead.SolveVec(identityMinus(r), mat.NewVecDense(n, p.rates)); err != nil {
		return 0, fmt.Errorf("queue: too near saturation to solve: %w", err)
	}
	return mat.Inner(mat.NewVecDense(n, p.shares), r, &ahead) / (arrivalRate * serviceRate), nil
}

func checkServiceRate(rate float64) error {
	if !(rate >= 1/maxRate && rate <= maxRate) {
		return fmt.Errorf("queue: the service rate is %v, want a positive number", rate)
	}
	return nil
}

// firstPassage returns G, the distribution of the phase in which the queue is
// first one shorter, by the logarithmic reduction of Latouche and Ramaswami.
// Each step doubles the queue lengths accounted for. Then R = Λ G / μ.
func (p *MMPP) firstPassage(ctx context.Context, serviceRate, emptying float64) (*mat.Dense, error) {
	var stay, up, down, next, cross mat.Dense
	stay.Scale(-1, p.generator)
	for i, rate := range p.rates {
		stay.Set(i, i, stay.At(i, i)+rate+serviceRate+emptying)
	}
	if err := stay.Inverse(&stay); err != nil {
		return nil, fmt.Errorf("queue: the rates differ too widely to solve: %w", err)
	}
	up.Apply(func(_, j int, v float64) float64 { return v * p.rates[j] }, &stay)
	down.Scale(serviceRate, &stay)
	g, unreturned := mat.DenseCopyOf(&down), mat.DenseCopyOf(&up)
	for range 64 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if unreturned.Norm(math.Inf(1)) < 1e-14 {
			return g, nil
		}
		next.Mul(&up, &down)
		cross.Mul(&down, &up)
		cross.Add(&cross, &next)
		if stay.Inverse(identityMinus(&cross)) != nil {
			break
		}
		for _, move := range []*mat.Dense{&up, &down} {
			next.Mul(move, move)
			move.Mul(&stay, &next)
		}
		next.Mul(unreturned, &down)
		g.Add(g, &next)
		next.Mul(unreturned, &up)
		unreturned.Copy(&next)
	}
	return nil, errors.New("queue: too near saturation to solve")
}

func identityMinus(m *mat.Dense) *mat.Dense {
	var difference mat.Dense
	difference.Scale(-1, m)
	for i := range difference.RawMatrix().Rows {
		difference.Set(i, i, difference.At(i, i)+1)
	}
	return &difference
}
