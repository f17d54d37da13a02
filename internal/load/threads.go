package load

import (
	"errors"
	"fmt"
	"io"
	"math"
	"math/bits"
	"math/rand/v2"
	"os"
)

// Scores are compared across runs and releases, so these sizes and the steps below must not change.
const (
	cpuOperations = 1 << 14
	memoryBytes   = 128 << 20
	memoryBlock   = 64 << 10
	diskBytes     = 32 << 20
	diskBlock     = 256 << 10
)

// A thread is one goroutine's part of a workload.
type thread interface {
	// step does a short piece of work, and returns its operations or bytes.
	step() (int, error)
}

func prepare(workload Workload, options Options) ([]thread, error) {
	if options.Threads < 1 || options.Threads > maxThreads {
		return nil, fmt.Errorf("load: %d threads, want 1 to %d", options.Threads, maxThreads)
	}
	threads := make([]thread, options.Threads)
	for i := range threads {
		random := rand.NewChaCha8([32]byte{byte(i), byte(i >> 8)})
		var err error
		switch workload {
		case CPU:
			threads[i] = &calculator{state: random.Uint64() | 1}
		case Memory:
			threads[i] = newCopier(memoryBytes / memoryBlock / options.Threads)
		case Disk:
			threads[i], err = newWriter(options.Dir, max(1, diskBytes/diskBlock/options.Threads), random)
		default:
			err = fmt.Errorf("load: unknown workload %q", workload)
		}
		if err != nil {
			return nil, errors.Join(err, release(threads[:i]))
		}
	}
	return threads, nil
}

func release(threads []thread) (err error) {
	for _, t := range threads {
		if closer, ok := t.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}

// calculator mixes integer and floating-point work with branches that cannot be predicted.
type calculator struct {
	state uint64
	sum   float64
	table [512]uint64
}

func (c *calculator) step() (int, error) {
	state, sum := c.state, c.sum
	for range cpuOperations {
		state ^= state << 13
		state ^= state >> 7
		state ^= state << 17
		slot := &c.table[state%uint64(len(c.table))]
		high, low := bits.Mul64(state, *slot|1)
		*slot = high ^ low
		if low&6 == 0 {
			sum = sum/2 + math.Sqrt(float64(high>>11))
		}
	}
	c.state, c.sum = state, sum
	return cpuOperations, nil
}

// copier sweeps a buffer, copying each block from half a buffer away.
type copier struct {
	buffer []byte
	at     int
}

func newCopier(blocks int) *copier {
	buffer := make([]byte, blocks*memoryBlock)
	// Pages that were never written all map to one, which stays in the cache.
	for i := 0; i < len(buffer); i += os.Getpagesize() {
		buffer[i] = 1
	}
	return &copier{buffer: buffer}
}

func (c *copier) step() (int, error) {
	blocks := len(c.buffer) / memoryBlock
	c.at = (c.at + 1) % blocks
	from := (c.at + blocks/2) % blocks
	return copy(c.buffer[c.at*memoryBlock:][:memoryBlock], c.buffer[from*memoryBlock:]), nil
}

// writer overwrites random blocks of its file with bytes that do not compress.
type writer struct {
	*os.File
	blocks uint64
	block  []byte
	random *rand.ChaCha8
}

func newWriter(dir string, blocks int, random *rand.ChaCha8) (*writer, error) {
	file, err := os.CreateTemp(dir, "load-")
	if err != nil {
		return nil, err
	}
	w := &writer{File: file, blocks: uint64(blocks), block: make([]byte, diskBlock), random: random}
	_, err = random.Read(w.block)
	if err := errors.Join(err, os.Remove(file.Name())); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return w, nil
}

func (w *writer) step() (int, error) {
	if _, err := w.WriteAt(w.block, int64(w.random.Uint64()%w.blocks)*diskBlock); err != nil {
		return 0, err
	}
	return diskBlock, w.Sync()
}
