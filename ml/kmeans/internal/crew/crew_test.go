package crew

import (
	"sync/atomic"
	"testing"
	"time"
)

func TestEachPieceRunsOnce(t *testing.T) {
	for name, test := range map[string]struct {
		size, loops int
		pause       time.Duration
	}{
		"alone":                  {size: 1, loops: 50},
		"helpers polling":        {size: 2, loops: 500},
		"more members than work": {size: 9, loops: 100},
		"members asleep":         {size: 3, loops: 10, pause: 3 * patience},
	} {
		t.Run(name, func(t *testing.T) {
			c := New(test.size)
			defer c.Dismiss()
			busy := make([]atomic.Bool, test.size)
			for loop := range test.loops {
				runs := make([]int, loop%17)
				time.Sleep(test.pause)
				c.For(len(runs), func(member, piece int) {
					if busy[member].Swap(true) {
						t.Errorf("member %d runs two pieces at once", member)
					}
					time.Sleep(test.pause * time.Duration(member))
					runs[piece]++
					busy[member].Store(false)
				})
				for piece, n := range runs {
					if n != 1 {
						t.Fatalf("loop %d ran piece %d %d times", loop, piece, n)
					}
				}
			}
		})
	}
}
