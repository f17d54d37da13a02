package load

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"
)

// Neighbours must be outside a benchmark's CPU limit, so they are another
// process. The two meet at a named pipe in a directory that they share. The
// kernel closes a pipe's end however its process dies, so no load is left running.
const (
	pipeName = "neighbours"
	// patience is how long either side waits for the other.
	patience = 2 * time.Minute
	// settle lets the neighbours get going.
	settle = 2 * period
	// A neighbour spends this share of its time copying memory, and the rest calculating.
	memoryShare = 0.25
)

// Neighbours keeps so many threads busy for as long as [BesideNeighbours] runs with the same directory.
func Neighbours(ctx context.Context, dir string, count int) error {
	pipe, err := meet(ctx, dir, os.O_RDONLY)
	if err != nil {
		return fmt.Errorf("waiting for the benchmark: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go func() {
		_, _ = io.Copy(io.Discard, pipe) // however it ends, the benchmark is over
		stop()
	}()
	copying := make(chan error)
	go func() { copying <- Hold(ctx, memoryShare, Options{Threads: count}, Memory) }()
	return errors.Join(Hold(ctx, 1-memoryShare, Options{Threads: count}, CPU), <-copying, pipe.Close())
}

// BesideNeighbours calls work while [Neighbours] are busy, and fails if they did not last.
func BesideNeighbours(ctx context.Context, dir string, work func() error) (err error) {
	pipe, err := meet(ctx, dir, os.O_WRONLY)
	if err != nil {
		return fmt.Errorf("waiting for the busy neighbours: %w", err)
	}
	defer func() { err = errors.Join(err, pipe.Close()) }()
	time.Sleep(settle)
	if err := work(); err != nil {
		return err
	}
	if _, err := pipe.Write([]byte{0}); err != nil {
		return errors.New("the busy neighbours ended before the benchmark did")
	}
	return nil
}

// meet opens one end of the pipe, which takes until the other end is opened too.
func meet(ctx context.Context, dir string, flag int) (*os.File, error) {
	name := filepath.Join(dir, pipeName)
	if err := unix.Mkfifo(name, 0o600); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("making %s: %w", name, err)
	}
	ctx, stop := context.WithTimeoutCause(ctx, patience, fmt.Errorf("no sign within %s", patience))
	defer stop()
	var pipe *os.File
	opened := make(chan error, 1)
	go func() {
		var err error
		pipe, err = os.OpenFile(name, flag, 0)
		opened <- err
	}()
	select {
	case err := <-opened:
		return pipe, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}
