// Package parallel spreads numbered pieces of work over the available cores.
//
// Results do not depend on the thread count as long as the pieces do not:
// give each piece its own output and random stream, and combine the outputs
// in the order of their numbers.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// Workers returns how many goroutines are worth starting for n pieces.
func Workers(n int) int {
	return max(1, min(n, runtime.GOMAXPROCS(0)))
}

// For calls work once for each piece in [0, n), on at most workers goroutines,
// and returns when all are done. No two concurrent calls share a worker
// number, so it can index scratch space.
func For(workers, n int, work func(worker, piece int)) {
	// Pieces are waited for, not goroutines, so one that starts late delays nothing.
	var unfinished sync.WaitGroup
	unfinished.Add(n)
	var next atomic.Int64
	drain := func(worker int) {
		done := 0
		for piece := int(next.Add(1)) - 1; piece < n; piece = int(next.Add(1)) - 1 {
			work(worker, piece)
			done++
		}
		if done > 0 {
			unfinished.Add(-done)
		}
	}
	for worker := 1; worker < min(workers, n); worker++ {
		go drain(worker)
	}
	drain(0)
	unfinished.Wait()
}
