// Package crew runs many short parallel loops on goroutines that stay awake
// between them. A pruned k-means pass can take ten microseconds, which is less
// than waking a thread does.
package crew

import (
	"runtime"
	"sync"
	"sync/atomic"
	"time"
)

// patience is how long an idle member polls before it sleeps.
const patience = 200 * time.Microsecond

// Crew is the calling goroutine, as member 0, and its helpers.
type Crew struct {
	size    int
	current atomic.Pointer[loop] // nil once the crew is dismissed
	asleep  atomic.Int32
	bell    *sync.Cond
	helpers sync.WaitGroup
}

// loop is one call of For.
type loop struct {
	work      func(member, piece int)
	shares    []share
	remaining atomic.Int64
}

// share is the run of pieces that one member starts with. It is the same in
// every loop of the same length, so data stays in that core's cache.
type share struct {
	next atomic.Int64
	end  int64
	_    [112]byte // keeps other shares off this pair of cache lines
}

// New starts size-1 helpers. Call Dismiss to stop them.
func New(size int) *Crew {
	c := &Crew{size: size, bell: sync.NewCond(new(sync.Mutex))}
	idle := new(loop)
	c.current.Store(idle)
	for member := 1; member < size; member++ {
		c.helpers.Go(func() {
			for l := idle; l != nil; l = c.current.Load() {
				c.drain(l, member)
				c.await(func() bool { return c.current.Load() != l })
			}
		})
	}
	return c
}

// For calls work once for each piece in [0, n) and returns when all are done.
// No two concurrent calls of work share a member number.
func (c *Crew) For(n int, work func(member, piece int)) {
	l := &loop{work: work, shares: make([]share, c.size)}
	l.remaining.Store(int64(n))
	for member := range l.shares {
		l.shares[member].next.Store(int64(n * member / c.size))
		l.shares[member].end = int64(n * (member + 1) / c.size)
	}
	c.current.Store(l)
	c.wake()
	c.drain(l, 0)
	c.await(func() bool { return l.remaining.Load() == 0 })
}

// Dismiss stops the helpers and waits for them.
func (c *Crew) Dismiss() {
	c.current.Store(nil)
	c.wake()
	c.helpers.Wait()
}

// drain works through the member's own share, then through what is left of the others'.
func (c *Crew) drain(l *loop, member int) {
	var done int64
	for offset := range l.shares {
		s := &l.shares[(member+offset)%c.size]
		for piece := s.next.Add(1) - 1; piece < s.end; piece = s.next.Add(1) - 1 {
			l.work(member, int(piece))
			done++
		}
	}
	if done > 0 && l.remaining.Add(-done) == 0 {
		c.wake()
	}
}

func (c *Crew) await(ready func() bool) {
	var began time.Time
	for began.IsZero() || time.Since(began) < patience {
		for range 1 << 13 {
			if ready() {
				return
			}
		}
		if began.IsZero() {
			began = time.Now()
		}
		runtime.Gosched()
	}
	c.bell.L.Lock()
	defer c.bell.L.Unlock()
	c.asleep.Add(1)
	defer c.asleep.Add(-1)
	for !ready() {
		c.bell.Wait()
	}
}

func (c *Crew) wake() {
	if c.asleep.Load() > 0 {
		c.bell.L.Lock()
		defer c.bell.L.Unlock()
		c.bell.Broadcast()
	}
}
