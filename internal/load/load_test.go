package load

import (
	"context"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestMeasureGivesARateAndLeavesNothing(t *testing.T) {
	for _, workload := range []Workload{CPU, Memory, Disk} {
		dir := t.TempDir()
		rate, err := Measure(t.Context(), workload, Options{Threads: 3, Dir: dir}, 10*time.Millisecond)
		if err != nil || !(rate > 0 && rate < 1e7) {
			t.Errorf("%s: rate %v, error %v", workload, rate, err)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%s left %v", workload, left)
		}
	}
}

func TestMeasureGivesNoRateWhenInterrupted(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	stop()
	if _, err := Measure(ctx, CPU, Options{Threads: 1}, time.Hour); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

// sleeper is a thread whose steps take a set time on the test's fake clock.
type sleeper struct{ each, worked time.Duration }

func (s *sleeper) step() (int, error) {
	time.Sleep(s.each)
	s.worked += s.each
	return 1, nil
}

func TestIntensityIsTheShareOfTimeWorked(t *testing.T) {
	for _, each := range []time.Duration{time.Millisecond, 170 * time.Millisecond} {
		for _, intensity := range []float64{0, 0.05, 0.5, 0.9, 1} {
			synctest.Test(t, func(t *testing.T) {
				ctx, stop := context.WithTimeout(t.Context(), 30*time.Second)
				defer stop()
				s := &sleeper{each: each}
				err := cycle(ctx, s, intensity, 0)
				if share := s.worked.Seconds() / 30; err != nil || math.Abs(share-intensity) > 0.01 {
					t.Errorf("steps of %s at %v: worked %v of the time, error %v", each, intensity, share, err)
				}
			})
		}
	}
}

func TestHoldLastsUntilItsContextEnds(t *testing.T) {
	ctx, stop := context.WithTimeout(t.Context(), 150*time.Millisecond)
	defer stop()
	if err := Hold(ctx, 0.3, Options{Threads: 1, Dir: t.TempDir()}, CPU, Disk); err != nil || ctx.Err() == nil {
		t.Errorf("returned %v with the context at %v", err, ctx.Err())
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	one := Options{Threads: 1, Dir: filepath.Join(t.TempDir(), "absent")}
	for want, err := range map[string]error{
		"intensity is 1.5": Hold(t.Context(), 1.5, one, CPU),
		"intensity is NaN": Hold(t.Context(), math.NaN(), one, CPU),
		"0 threads":        Hold(t.Context(), 1, Options{}, CPU),
		`workload "gpu"`:   Hold(t.Context(), 1, one, CPU, "gpu"),
		"absent":           Hold(t.Context(), 1, one, Disk),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestNeighboursLastAsLongAsTheWork(t *testing.T) {
	dir, ended := t.TempDir(), make(chan error, 1)
	go func() { ended <- Neighbours(t.Context(), dir, 1) }()
	failure := errors.New("the benchmark failed")
	err := BesideNeighbours(t.Context(), dir, func() error {
		if len(ended) > 0 {
			t.Error("the neighbours ended early")
		}
		return failure
	})
	if neighbours := <-ended; !errors.Is(err, failure) || neighbours != nil {
		t.Errorf("the work gave %v and the neighbours %v", err, neighbours)
	}
}

func TestWorkThatOutlivesItsNeighboursFails(t *testing.T) {
	dir, ended := t.TempDir(), make(chan error, 1)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	go func() { ended <- Neighbours(ctx, dir, 1) }()
	err := BesideNeighbours(t.Context(), dir, func() error {
		stop()
		return <-ended
	})
	if err == nil || !strings.Contains(err.Error(), "ended before") {
		t.Errorf("got %v", err)
	}
}
