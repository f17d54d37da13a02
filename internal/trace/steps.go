package trace

import (
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

const (
	// aheadRecords is how many records are held back to learn their spacing from.
	aheadRecords = 512
	fewRecords   = 5
)

// stepper puts records that each cover a step of time into bins.
type stepper struct {
	// rates is set if the values are per second, and describe the step that ends at their time.
	rates bool
	// length is zero until it is known, and the records wait in ahead.
	length time.Duration
	ahead  []stepRecord
	// shift moves times towards the middle of their step, where jitter does no harm.
	shift int64
}

type stepRecord struct {
	at     int64
	values []float64
	where  string
}

// step counts the values of the step at a time. It does not keep the slice.
func (b *builder) step(at int64, values []float64) error {
	b.records++
	s := b.steps
	if s.length > 0 {
		return b.place(at, values, b.where)
	}
	if s.ahead = append(s.ahead, stepRecord{at, slices.Clone(values), b.where()}); len(s.ahead) < aheadRecords {
		return nil
	}
	return b.settle()
}

// untimed returns the time of a record in a file that has no times, given how many came before it.
func (b *builder) untimed(before int64) int64 {
	interval := int64(b.interval())
	return min(before, maxNumber/interval) * interval
}

// interval is the length of a step where times do not tell.
func (b *builder) interval() time.Duration {
	for _, length := range []time.Duration{b.Interval.Value(), b.set.Bin} {
		if length > 0 {
			return length
		}
	}
	return time.Second
}

// settle fixes the length of a step and of a bin, and places the records that waited for it.
func (b *builder) settle() error {
	s, times := b.steps, make([]int64, len(b.steps.ahead))
	for i, record := range s.ahead {
		times[i] = record.at
	}
	s.length = b.interval()
	if b.Interval == "" {
		// fio writes a step's reads and writes on two lines, at times up to a few milliseconds apart.
		var same time.Duration
		if b.trace.Format == v1alpha1.FormatFioLog {
			same = 4 * time.Millisecond
		}
		spacing := spacingOf(times, same)
		if spacing.multiples < 0.7 {
			return fmt.Errorf("%s: the times are not evenly spaced; set spec.interval, or format: Events if each row is one request", b.file)
		}
		// A few records that are whole bins apart are more likely to have gaps than a longer step.
		if gaps := len(times) < fewRecords && b.set.Bin > 0 && spacing.step%b.set.Bin == 0; spacing.step > 0 && !gaps {
			s.length = spacing.step
		}
	}
	if b.set.Bin == 0 {
		b.set.Bin = max(s.length, time.Second.Round(s.length))
	}
	if b.set.Bin%s.length != 0 {
		return fmt.Errorf("%s: its records are %v apart, which bins of %v cannot hold; set spec.bin to %[2]v or a multiple, or correct spec.interval or spec.timeUnit",
			b.file, s.length, b.set.Bin)
	}
	length := int64(s.length)
	if phase := times[0] - floorDiv(times[0], length)*length; phase < length/4 || phase > length-length/4 {
		s.shift = length / 2
	}
	if s.rates {
		s.shift -= length
	}
	for _, record := range s.ahead {
		if err := b.place(record.at, record.values, func() string { return record.where }); err != nil {
			return err
		}
	}
	s.ahead = nil
	return nil
}

func (b *builder) stepPosition(at int64) int64 { return floorDiv(at+b.steps.shift, int64(b.set.Bin)) }

func (b *builder) place(at int64, values []float64, where func() string) error {
	position, width := b.stepPosition(at), len(values)
	if p, bin := b.pages[position>>pageBits], int(position&(pageBins-1)); !b.steps.rates && p != nil && p.records[bin] > 0 && p.latest[bin] == at {
		if p.records[bin] > 1 || !slices.Equal(p.counts[bin*width:][:width], values) {
			return fmt.Errorf("%s: an earlier row has the same time; Counts takes one row for each step, and format: Events one for each request", where())
		}
		b.dropped.Add("repeats an earlier row", where)
		return nil
	}
	p, bin, err := b.record(position, at, where)
	if err != nil {
		return err
	}
	scale := 1.0
	if b.steps.rates {
		scale = b.steps.length.Seconds()
	}
	floats.AddScaled(p.counts[bin*width:][:width], scale, values)
	return nil
}

// spacing describes the distances between neighbouring times.
type spacing struct {
	// step is the usual short distance, or zero if all times are the same.
	step time.Duration
	// single is the share of distances that are about one step, and multiples of those that are about a whole number.
	single, multiples float64
	// repeats is set if some times are the same.
	repeats bool
}

// spacingOf takes times that are no further apart than same for equal.
func spacingOf(times []int64, same time.Duration) spacing {
	var distances []time.Duration
	sorted := slices.Sorted(slices.Values(times))
	for i := 1; i < len(sorted); i++ {
		if distance := time.Duration(sorted[i] - sorted[i-1]); distance > same {
			distances = append(distances, distance)
		}
	}
	s := spacing{repeats: len(distances) < len(times)-1}
	if len(distances) == 0 {
		s.multiples = 1
		return s
	}
	slices.Sort(distances)
	short := len(distances) / 10
	long, _ := slices.BinarySearch(distances, distances[short]+distances[short]/2+1)
	s.step = tidy(distances[(short+max(long, short))/2])
	for _, distance := range distances {
		if nearest := distance.Round(s.step); nearest > 0 && (distance-nearest).Abs() <= s.step/5 {
			s.multiples += 1 / float64(len(distances))
			if nearest == s.step {
				s.single += 1 / float64(len(distances))
			}
		}
	}
	return s
}

// tidy returns the round length that a collector with this spacing was aiming at.
func tidy(step time.Duration) time.Duration {
	for _, unit := range []time.Duration{time.Minute, time.Second, 100 * time.Millisecond, 10 * time.Millisecond, time.Millisecond} {
		if round := step.Round(unit); (round - step).Abs() <= step/30 {
			return round
		}
	}
	return step
}
