// Package stopwatch serves the programs that time a library for a benchmark script. Any error ends them.
package stopwatch

import (
	"log"
	"math"
	"time"
)

// Fastest returns the seconds of the shortest of several runs.
func Fastest(runs int, work func()) float64 {
	best := math.Inf(1)
	for range runs {
		began := time.Now()
		work()
		best = min(best, time.Since(began).Seconds())
	}
	return best
}

// Check ends the program on an error.
func Check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// Must is Check for a call that returns a value too.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}
