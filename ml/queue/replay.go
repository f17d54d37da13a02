package queue

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"
)

const (
	// A short trace is replayed up to maxRounds times, to reach fewRequests.
	fewRequests = 1 << 18
	maxRounds   = 32
	// A trace of more than manyRequests is replayed in compressed time.
	manyRequests = 1 << 24
	// batchRequests is the most arrivals drawn at once.
	batchRequests = 1 << 16
)

// Replay simulates the queue, from empty, once for each service rate. counts
// gives the arrivals in successive bins of the given width; within a bin they
// fall uniformly. All rates see the same arrivals and the same work, so waits
// never rise with the rate.
//
// A short trace is replayed several times over. Beyond 2²⁴ requests each bin is
// shortened, at the same arrival rate, to keep to that number. That preserves
// the waits that chance causes, but shrinks the backlog that overload causes,
// and so the missing part of that backlog is computed and added to each wait.
func Replay(ctx context.Context, counts []float64, width time.Duration, serviceRates []float64, rng *rand.Rand) ([]*Waits, error) {
	if err := checkBins(counts, width); err != nil {
		return nil, err
	}
	return replay(ctx, counts, width.Seconds(), serviceRates, min(1, manyRequests/floats.Sum(counts)), rng)
}

func checkBins(counts []float64, width time.Duration) error {
	if len(counts) == 0 || width <= 0 {
		return fmt.Errorf("queue: %d bins of %v, want at least one and a positive width", len(counts), width)
	}
	for t, count := range counts {
		if !(count >= 0 && count <= 1e30) {
			return fmt.Errorf("queue: bin %d has %v arrivals", t, count)
		}
	}
	return nil
}

// replay simulates the part kept of each bin of so many seconds.
func replay(ctx context.Context, counts []float64, seconds float64, serviceRates []float64, kept float64, rng *rand.Rand) ([]*Waits, error) {
	waits := make([]*Waits, len(serviceRates))
	for i, rate := range serviceRates {
		if err := checkServiceRate(rate); err != nil {
			return nil, err
		}
		waits[i] = new(Waits)
	}
	var b batch
	for range int(min(maxRounds, math.Ceil(fewRequests/floats.Sum(counts)))) {
		servers := make([]server, len(serviceRates))
		for i, rate := range serviceRates {
			servers[i] = server{rate: rate, waits: waits[i]}
		}
		owed, idle := 0.5, 0.0
		for _, count := range counts {
			owed += count * kept
			left := int(owed)
			owed -= float64(left)
			if left == 0 {
				idle += seconds
			}
			for perRequest := seconds / float64(left); left > 0; left -= len(b.work) {
				if err := ctx.Err(); err != nil {
					return nil, err
				}
				size := min(left, batchRequests)
				b.draw(size, perRequest*float64(size)*kept, rng)
				for i := range servers {
					servers[i].rest(idle, kept)
					servers[i].serve(&b, count/seconds, kept)
				}
				idle = 0
			}
		}
	}
	return waits, nil
}

// batch is requests that fall uniformly in a stretch of time.
type batch struct {
	// gaps has the time before each request, and then the time after the last.
	gaps []float64
	// work is each request's service time at rate 1.
	work []float64
}

// draw uses that the gaps between sorted uniform times are exponential
// variables scaled to their sum.
func (b *batch) draw(size int, seconds float64, rng *rand.Rand) {
	b.gaps, b.work = slices.Grow(b.gaps[:0], size+1)[:size+1], slices.Grow(b.work[:0], size)[:size]
	for i := range b.work {
		b.gaps[i], b.work[i] = rng.ExpFloat64(), rng.ExpFloat64()
	}
	b.gaps[size] = rng.ExpFloat64()
	floats.Scale(seconds/floats.Sum(b.gaps), b.gaps)
}

type server struct {
	rate float64
	// backlog is the seconds of work in hand. omitted is the further backlog of
	// a steady flow over the parts of bins that were not simulated.
	backlog, omitted float64
	waits            *Waits
}

func (s *server) rest(seconds, kept float64) {
	s.backlog, s.omitted = positive(s.backlog-seconds*kept), positive(s.omitted-seconds*(1-kept))
}

// serve is Lindley's recursion.
func (s *server) serve(b *batch, arrivalRate, kept float64) {
	backlog, omitted, serviceTime := s.backlog, s.omitted, 1/s.rate
	growth := (arrivalRate*serviceTime - 1) * (1 - kept) / kept
	for i, work := range b.work {
		backlog, omitted = positive(backlog-b.gaps[i]), positive(omitted+growth*b.gaps[i])
		s.waits.add(backlog + omitted)
		backlog += work * serviceTime
	}
	tail := b.gaps[len(b.work)]
	s.backlog, s.omitted = positive(backlog-tail), positive(omitted+growth*tail)
}

// positive is max(x, 0) without a branch, which the processor could not predict.
func positive(x float64) float64 { return (x + math.Abs(x)) / 2 }
