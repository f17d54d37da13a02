package hmm

import (
	"iter"
	"math/rand/v2"
)

// Generate yields n synthetic bins. The slice is reused from bin to bin.
//
// The hidden chain moves, and each state emits real bins, without replacement:
// every stretch as long as the window makes each of the window's transitions
// and emits each of its bins once, in an order drawn uniformly from all that
// are possible. This is the model conditioned on its counts. It keeps the
// chain's autocorrelation, while a load test no longer depends on how many of
// a trace's few bursts a seed happens to draw. Shorter stretches are unbiased.
func (t *Trace) Generate(n int, rng *rand.Rand) iter.Seq[[]float64] {
	return func(yield func([]float64) bool) {
		exits, pools := make([][]uint8, t.hmm.states), make([][]int32, t.hmm.states)
		for at, state := range t.path {
			exits[state] = append(exits[state], t.path[(at+1)%len(t.path)])
			pools[state] = append(pools[state], int32(at))
		}
		state := t.path[rng.IntN(len(t.path))]
		row, used := make([]float64, t.bins.columns), make([]int, t.hmm.states)
		for made := range n {
			if made%len(t.path) == 0 {
				reserveLastExits(exits, state, rng)
				clear(used)
			}
			// One step each of two Fisher-Yates shuffles; the last exit stays last.
			pool, exit := pools[state][used[state]:], exits[state][used[state]:]
			used[state]++
			moveToFront(pool, rng)
			moveToFront(exit[:max(1, len(exit)-1)], rng)
			copy(row, t.bins.row(int(pool[0])))
			if !yield(row) {
				return
			}
			state = exit[0]
		}
	}
}

func moveToFront[T any](deck []T, rng *rand.Rand) {
	pick := rng.IntN(len(deck))
	deck[0], deck[pick] = deck[pick], deck[0]
}

// reserveLastExits puts one exit of each state last, such that these lead from
// everywhere to root. A walk from root that saves them for last uses every
// exit before it ends there (the BEST theorem). Wilson's loop-erased walks make
// all such choices equally likely.
func reserveLastExits(exits [][]uint8, root uint8, rng *rand.Rand) {
	reserve := func(state uint8) uint8 {
		exit := exits[state]
		pick, last := rng.IntN(len(exit)), len(exit)-1
		exit[pick], exit[last] = exit[last], exit[pick]
		return exit[last]
	}
	var rooted [MaxStates]bool
	rooted[root] = true
	reserve(root)
	for first := range exits {
		if len(exits[first]) == 0 {
			continue
		}
		for state := uint8(first); !rooted[state]; {
			state = reserve(state)
		}
		for state := uint8(first); !rooted[state]; state = exits[state][len(exits[state])-1] {
			rooted[state] = true
		}
	}
}
