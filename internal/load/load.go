// Package load is synthetic work for a processor, its memory and a disk. The
// same work serves as a benchmark, and as a steady load at a chosen intensity.
package load

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// Workload is a kind of work.
type Workload string

// The workloads, and the units that [Measure] gives their rates in.
const (
	// CPU hashes, multiplies and branches within the first-level cache: million operations a second.
	CPU Workload = "cpu"
	// Memory copies through 128 MiB: MB a second.
	Memory Workload = "memory"
	// Disk writes 256 KiB blocks at random places in 32 MiB of files, and syncs each: MB a second.
	Disk Workload = "disk"
)

const (
	maxThreads = 1024
	// period is one cycle of work and rest: long beside a timer's error, short beside a meter's interval.
	period = 100 * time.Millisecond
)

// Options say how wide a workload runs, and where.
type Options struct {
	// Threads work at once, from 1 to 1024.
	Threads int
	// Dir holds the files of [Disk]. They have no names, so nothing is left behind.
	Dir string
}

// Measure runs a workload flat out for about the given time, and returns its rate over all threads.
func Measure(ctx context.Context, workload Workload, options Options, duration time.Duration) (rate float64, err error) {
	threads, err := prepare(workload, options)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, release(threads)) }()
	var units atomic.Int64
	began := time.Now()
	group, working := errgroup.WithContext(ctx)
	for _, t := range threads {
		group.Go(func() error {
			done, err := workUntil(working, t, began.Add(duration))
			units.Add(done)
			return err
		})
	}
	if err := errors.Join(group.Wait(), context.Cause(ctx)); err != nil {
		return 0, err
	}
	return float64(units.Load()) / 1e6 / time.Since(began).Seconds(), nil
}

// Hold keeps each thread of each workload busy for a share of the time, from 0
// to 1, and returns nil when ctx ends. Several workloads make a mixed load.
func Hold(ctx context.Context, intensity float64, options Options, workloads ...Workload) (err error) {
	if !(intensity >= 0 && intensity <= 1) {
		return fmt.Errorf("load: intensity is %v, want 0 to 1", intensity)
	}
	var threads []thread
	defer func() { err = errors.Join(err, release(threads)) }()
	for _, workload := range workloads {
		more, err := prepare(workload, options)
		if err != nil {
			return err
		}
		threads = append(threads, more...)
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, t := range threads {
		// Staggered threads add up to an even load, not to pulses.
		group.Go(func() error { return cycle(ctx, t, intensity, period*time.Duration(i)/time.Duration(len(threads))) })
	}
	return group.Wait()
}

// cycle rests in proportion to the time really worked, so a slow step does not raise the intensity.
func cycle(ctx context.Context, t thread, intensity float64, delay time.Duration) error {
	if intensity == 0 {
		<-ctx.Done()
		return nil
	}
	// With no rest, select alone could go on choosing the timer over an ended context.
	for rest := delay; ctx.Err() == nil; {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(rest):
		}
		began := time.Now()
		if _, err := workUntil(ctx, t, began.Add(time.Duration(intensity*float64(period)))); err != nil {
			return err
		}
		rest = time.Duration(min(float64(time.Since(began))*(1-intensity)/intensity, float64(time.Hour)))
	}
	return nil
}

// workUntil takes at least one step, and returns the operations or bytes done.
func workUntil(ctx context.Context, t thread, end time.Time) (int64, error) {
	var units int64
	for {
		done, err := t.step()
		units += int64(done)
		if err != nil || ctx.Err() != nil || !time.Now().Before(end) {
			return units, err
		}
	}
}
