package queue

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"
)

// Load is a trace of arrivals together with a model of it. It is immutable.
type Load struct {
	process *MMPP
	counts  []float64
	width   time.Duration
}

// NewLoad pairs a process with the counts, in bins of the given width, that it models.
func NewLoad(process *MMPP, counts []float64, width time.Duration) (*Load, error) {
	if err := checkBins(counts, width); err != nil {
		return nil, err
	}
	return &Load{process, slices.Clone(counts), width}, nil
}

// Process returns the model.
func (l *Load) Process() *MMPP { return l.process }

// ServiceRate returns the service rate at which the server is busy for the
// given share of the time. It is zero for a trace without requests.
func (l *Load) ServiceRate(utilization float64) float64 { return l.process.ArrivalRate() / utilization }

// Answer is how a server of one speed copes with a Load.
type Answer struct {
	// ServiceRate is the server's speed, and Utilization the arrival rate over it.
	ServiceRate, Utilization float64
	// Unstable is set where Utilization is 1 or more. The model then has no mean
	// wait, and the replay's waits depend on where the trace happens to end.
	Unstable bool
	// ModelWait is the model's mean wait over a run as long as the trace.
	ModelWait float64
	// Replay holds the waits of the trace itself.
	Replay *Waits
}

// Ask answers for each service rate.
func (l *Load) Ask(ctx context.Context, serviceRates []float64, rng *rand.Rand) ([]Answer, error) {
	waits, err := Replay(ctx, l.counts, l.width, serviceRates, rng)
	if err != nil {
		return nil, err
	}
	answers := make([]Answer, len(serviceRates))
	for i, rate := range serviceRates {
		wait, err := l.modelWait(ctx, rate)
		if err != nil && !errors.Is(err, ErrUnstable) {
			return nil, err
		}
		answers[i] = Answer{rate, l.process.ArrivalRate() / rate, err != nil, wait, waits[i]}
	}
	return answers, nil
}

func (l *Load) modelWait(ctx context.Context, serviceRate float64) (float64, error) {
	return l.process.MeanWaitOver(ctx, serviceRate, l.width.Seconds()*float64(len(l.counts)))
}

// RequiredRate returns the lowest service rate, to within 0.5%, at which the
// mean wait is at most target in the model, in a replay, and for Poisson
// arrivals in the steady state. It is zero for a trace without requests.
func (l *Load) RequiredRate(ctx context.Context, target time.Duration, rng *rand.Rand) (float64, error) {
	if target <= 0 {
		return 0, fmt.Errorf("queue: the target wait is %v, want more than zero", target)
	}
	arrivalRate, wait := l.process.ArrivalRate(), target.Seconds()
	if arrivalRate == 0 {
		return 0, nil
	}
	// Poisson arrivals at the mean rate wait less than the process, and at its
	// highest rate more. They wait λ / (μ (μ - λ)).
	poisson := func(rate float64) float64 { return (rate + math.Sqrt(rate*rate+4*rate/wait)) / 2 }
	low, high := poisson(arrivalRate), poisson(slices.Max(l.process.rates))
	for high > low*precision {
		middle := math.Sqrt(low * high)
		got, err := l.modelWait(ctx, middle)
		switch {
		case err != nil:
			return 0, err
		case got <= wait:
			high = middle
		default:
			low = middle
		}
	}
	return l.raiseForReplay(ctx, max(high, arrivalRate*precision), wait, rng.Uint64())
}

// precision is the ratio within which RequiredRate finds its answer.
const precision = 1.005

// raiseForReplay returns the lowest rate from least upwards at which the
// replay's mean wait is at most target. Drawing the requests is most of a
// replay's cost, so each one tries a ladder of rates, ever finer.
func (l *Load) raiseForReplay(ctx context.Context, least, target float64, seed uint64) (float64, error) {
	const rungs = 6
	for low, ratio := least, math.Pow(precision, rungs*rungs); ; {
		rates := make([]float64, rungs+1)
		for i := range rates {
			rates[i] = low * math.Pow(ratio, float64(i))
		}
		waits, err := Replay(ctx, l.counts, l.width, rates, rand.New(rand.NewPCG(seed, 0)))
		if err != nil {
			return 0, err
		}
		switch first := slices.IndexFunc(waits, func(w *Waits) bool { return w.Mean() <= target }); {
		case first < 0:
			low = rates[rungs]
		case first == 0 || ratio < precision*precision:
			return rates[first], nil
		default:
			low, ratio = rates[first-1], math.Pow(ratio, 1.0/rungs)
		}
	}
}
