package queue

import "math"

// A bucket of the histogram is a float64's exponent and the first bits of its
// mantissa: 64 buckets to each doubling, from 2⁻⁴⁰ s to 2⁴⁰ s.
const (
	bucketShift = 52 - 6
	firstBucket = (1023 - 40) << 6
	buckets     = 80 << 6
)

// Waits is the distribution of the waits in a replay.
type Waits struct {
	requests  int64
	sum       float64
	histogram [buckets]int64
}

func (w *Waits) add(wait float64) {
	w.requests++
	w.sum += wait
	w.histogram[min(max(int(math.Float64bits(wait)>>bucketShift)-firstBucket, 0), buckets-1)]++
}

// Mean returns the mean wait, or zero if there were no requests.
func (w *Waits) Mean() float64 { return w.sum / float64(max(w.requests, 1)) }

// Quantile returns, to within 1%, the wait that the share q of requests did not exceed.
func (w *Waits) Quantile(q float64) float64 {
	left, bucket := min(q, 1)*float64(w.requests)-float64(w.histogram[0]), 0
	for left > 0 {
		bucket++
		left -= float64(w.histogram[bucket])
	}
	if bucket == 0 {
		return 0
	}
	return math.Float64frombits(uint64(bucket+firstBucket)<<bucketShift | 1<<(bucketShift-1))
}
