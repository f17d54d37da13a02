package trace

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

// The columns of a trace that tells reads from writes, by their index.
const (
	reads = iota
	writes
)

var (
	readsAndWrites = []string{"reads", "writes"}
	requestsOnly   = []string{"requests"}
)

// notTransfer is the reason for leaving out a trim, a flush and the like.
const notTransfer = "neither a read nor a write"

// Bins are allocated in pages, so that a wrong time costs one page however far off it is.
const (
	pageBits = 6
	pageBins = 1 << pageBits
)

type page struct {
	counts  []float64
	records [pageBins]int64
	// earliest is the time of the page's earliest record, and latest that of each bin's latest.
	earliest int64
	latest   [pageBins]int64
	// where is the place of the first record that was put here.
	where string
}

// builder gathers one trace.
type builder struct {
	Options
	set   *Set
	trace Trace
	// listener, if set, wants rows, and takes a Counts table in parts.
	listener *Listener
	parts    parts
	disks    disks
	// file is being read, and where names its current line.
	file  string
	where func() string

	pages     map[int64]*page
	recent    *page
	recentKey int64
	// steps is set if the records are steps of time and not requests.
	steps *stepper
	// action is the index in blkActions of the events being counted.
	action int
	sizes  [2]map[int32]int64

	// records counts those that were read, and unread those that could not be.
	records, unread int64
	firstUnread     string
	dropped         table.Tally
}

func newBuilder(set *Set, options Options) *builder {
	b := &builder{Options: options, set: set, disks: disks{wanted: options.Disk}, action: len(blkActions)}
	b.forget()
	return b
}

// forget discards all that was counted.
func (b *builder) forget() {
	b.pages, b.recent, b.records, b.sizes = map[int64]*page{}, nil, 0, [2]map[int32]int64{{}, {}}
}

func (b *builder) read(ctx context.Context, files []table.Input) (*Trace, error) {
	for _, input := range files {
		if err := b.readFile(ctx, input); err != nil {
			return nil, err
		}
	}
	if len(files) > 1 {
		b.file = fmt.Sprintf("%s and %d more files", files[0].Name, len(files)-1)
	}
	if b.unread > b.records && b.disks.passed < b.unread {
		return nil, fmt.Errorf("%s; %d of %d records cannot be read as %s", b.firstUnread, b.unread, b.unread+b.records, cmp.Or(b.trace.Format, b.Format))
	}
	if err := b.disks.check(); err != nil {
		return nil, fmt.Errorf("%s: %w", b.file, err)
	}
	if b.records == 0 {
		return nil, fmt.Errorf("%s %w", b.file, errEmpty)
	}
	return b.finish()
}

// holds records what a file counts, which must be the same for joined files.
func (b *builder) holds(format v1alpha1.TraceFormat, columns []string, counted string) error {
	t := &b.trace
	if t.Format != "" && (t.Format != format || !slices.Equal(t.Columns, columns)) {
		return fmt.Errorf("spec.joinFiles: %s is %s with %s, but the files before it are %s with %s",
			b.file, format, table.List(columns), t.Format, table.List(t.Columns))
	}
	t.Format, t.Columns, t.Counted = format, columns, cmp.Or(counted, t.Counted)
	return nil
}

// skip leaves out a line that is well formed.
func (b *builder) skip(reason string) { b.dropped.Add(reason, b.where) }

// unreadable leaves out a record that is not. A trace with more of them than of others is refused.
func (b *builder) unreadable(reason string) {
	if b.unread++; b.unread == 1 {
		b.firstUnread = b.where() + ": " + reason
	}
	b.skip(reason)
}

// request counts one request, whose size in bytes is zero if unknown.
func (b *builder) request(at int64, column int, size int64) error {
	if b.set.Bin == 0 {
		b.set.Bin = time.Second
	}
	p, bin, err := b.record(floorDiv(at, int64(b.set.Bin)), at, b.where)
	if err != nil {
		return err
	}
	p.counts[bin*len(b.trace.Columns)+column]++
	b.records++
	b.sized(column, size, 1)
	return nil
}

// record notes a record in the bin at a position, and returns the bin's page and its index there.
func (b *builder) record(position, at int64, where func() string) (*page, int, error) {
	if key := position >> pageBits; b.recent == nil || key != b.recentKey {
		if b.recent, b.recentKey = b.pages[key], key; b.recent == nil {
			if err := b.afford(int64(len(b.pages))*pageBins, where); err != nil {
				return nil, 0, err
			}
			b.recent = &page{counts: make([]float64, pageBins*len(b.trace.Columns)), earliest: math.MaxInt64, where: where()}
			b.pages[key] = b.recent
		}
	}
	p, bin := b.recent, int(position&(pageBins-1))
	if p.records[bin]++; p.records[bin] == 1 || at > p.latest[bin] {
		p.latest[bin] = at
	}
	p.earliest = min(p.earliest, at)
	return p, bin, nil
}

// afford refuses a trace of so many bins if it would pass the limit.
func (b *builder) afford(bins int64, where func() string) error {
	if b.set.spent+bins*int64(len(b.trace.Columns)) <= maxCounts {
		return nil
	}
	return fmt.Errorf("%s: bins of %v make more than %d million counts, which is the limit; check spec.timeUnit, or raise spec.bin",
		where(), b.set.Bin, maxCounts/1_000_000)
}

func floorDiv(a, b int64) int64 {
	quotient := a / b
	if a < quotient*b {
		quotient--
	}
	return quotient
}
