package trace

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

const (
	day = 24 * time.Hour
	// maxCount is the most requests of one kind in a bin.
	maxCount = 1e15
)

// finish turns the pages into a run of bins.
func (b *builder) finish() (*Trace, error) {
	if b.steps != nil && b.steps.length == 0 {
		if err := b.settle(); err != nil {
			return nil, err
		}
	}
	// A collector of steps writes its zeros down, but fio leaves them out.
	maxIdle := b.MaxIdle.Value()
	if maxIdle == 0 && (b.steps == nil || b.trace.Format == v1alpha1.FormatFioLog) {
		maxIdle = day
	}
	filled := b.withoutStrays(b.filled(maxIdle == 0), maxIdle)
	if len(filled) == 0 && b.parts.sent == 0 {
		return nil, fmt.Errorf("%s: no bin of %v has all of its rows; lower spec.bin, or set spec.maxIdle if missing rows mean idle time", b.file, b.set.Bin)
	}
	if err := b.lay(filled, int64(maxIdle/b.set.Bin)); err != nil {
		return nil, err
	}
	t := new(b.trace) // a copy, so that the pages can be freed
	if err := b.round(); err != nil {
		return nil, err
	}
	if b.steps == nil {
		first, _ := b.at(filled[0])
		last, bin := b.at(filled[len(filled)-1])
		t.First, t.Last = first.earliest, last.latest[bin]
	}
	for i, row := range t.Rows {
		if bin, found := slices.BinarySearch(t.Positions, b.stepPosition(row.time)); found && row.timed {
			t.Rows[i].Bin = bin
		}
	}
	t.Sizes = Sizes{sortedSizes(b.sizes[reads]), sortedSizes(b.sizes[writes])}
	if t.Format == v1alpha1.FormatCounts && len(filled) > 0 {
		b.doubtCounts()
	}
	b.set.Dropped.Merge(b.dropped)
	b.dropped = nil
	return t, nil
}

func (b *builder) at(position int64) (p *page, bin int) {
	return b.pages[position>>pageBits], int(position & (pageBins - 1))
}

// leaveOut counts the records of a bin as dropped.
func (b *builder) leaveOut(position int64, reason, near string) {
	p, bin := b.at(position)
	b.dropped.Merge([]v1alpha1.DroppedRows{{Reason: reason, Rows: p.records[bin], First: near + p.where}})
}

// filled returns the positions of the bins that have records. If they must be
// whole, it leaves out those that lack more than a tenth of their steps.
func (b *builder) filled(whole bool) []int64 {
	needed := int64(1)
	if whole {
		steps := int64(b.set.Bin / b.steps.length)
		needed = steps - steps/10
	}
	var positions []int64
	for _, key := range slices.Sorted(maps.Keys(b.pages)) {
		for bin, records := range b.pages[key].records {
			if position := key<<pageBits + int64(bin); records >= needed {
				positions = append(positions, position)
			} else if records > 0 {
				b.leaveOut(position, "in a bin that lacks some of its rows", "at or after ")
			}
		}
	}
	return positions
}

// withoutStrays leaves out a bin or two that lie days from a real stretch of
// data. Kept, one in the future would make all later bins look old.
func (b *builder) withoutStrays(positions []int64, maxIdle time.Duration) []int64 {
	const stray, stretch = 2, 10
	far := max(int64(max(day, maxIdle)/b.set.Bin), 1000)
	var parts [][]int64
	for from, to := 0, 1; from < len(positions); to++ {
		if to == len(positions) || positions[to]-positions[to-1] > far+1 {
			parts, from = append(parts, positions[from:to]), to
		}
	}
	if !slices.ContainsFunc(parts, func(part []int64) bool { return len(part) >= stretch }) {
		return positions
	}
	kept := positions[:0]
	for _, part := range parts {
		if len(part) > stray {
			kept = append(kept, part...)
			continue
		}
		for _, position := range part {
			b.leaveOut(position, "its time is far from all the others", "")
		}
	}
	return kept
}

// lay copies the filled bins into the trace, with zeros for each silence of up to maxIdle bins.
func (b *builder) lay(filled []int64, maxIdle int64) error {
	idleBefore := func(i int) int64 {
		if i == 0 || filled[i]-filled[i-1]-1 > maxIdle {
			return 0
		}
		return filled[i] - filled[i-1] - 1
	}
	var bins, longest int64
	for i := range filled {
		bins, longest = bins+1+idleBefore(i), max(longest, idleBefore(i))
	}
	if err := b.afford(min(bins, maxCounts+1), func() string { return b.file }); err != nil {
		return err
	}
	if silence := time.Duration(longest) * b.set.Bin; b.MaxIdle == "" && silence >= time.Hour && longest > bins/4 {
		b.set.Warn("%s has no record for %v, which counts as idle time; if collection had stopped, set spec.maxIdle", b.file, silence)
	}
	t, width := &b.trace, len(b.trace.Columns)
	t.Positions, t.Counts = make([]int64, 0, bins), make([]float64, int(bins)*width)
	for i, position := range filled {
		for idle := position - idleBefore(i); idle < position; idle++ {
			t.Positions = append(t.Positions, idle)
		}
		p, bin := b.at(position)
		copy(t.Counts[len(t.Positions)*width:], p.counts[bin*width:][:width])
		t.Positions = append(t.Positions, position)
	}
	return nil
}

// round makes whole numbers of counts that came from rates.
func (b *builder) round() error {
	var before, after float64
	for i, count := range b.trace.Counts {
		if count > maxCount {
			return fmt.Errorf("%s: a bin has %g requests; the limit is %g", b.file, count, maxCount)
		}
		b.trace.Counts[i] = math.Round(count)
		before, after = before+count, after+b.trace.Counts[i]
	}
	if math.Abs(after-before) > before/50 {
		b.set.Warn("%s: rounding each bin to whole requests turned %.6g into %.6g; a longer spec.bin loses less", b.file, before, after)
	}
	return nil
}

// doubtCounts warns of tables that may not mean what they were read as.
func (b *builder) doubtCounts() {
	t, width := &b.trace, len(b.trace.Columns)
	for j, name := range t.Columns {
		rises, falls := 0, 0
		for at := width + j; at < len(t.Counts); at += width {
			if t.Counts[at] > t.Counts[at-width] {
				rises++
			} else if t.Counts[at] < t.Counts[at-width] {
				falls++
			}
		}
		if rises >= 20 && falls <= rises/100 {
			b.set.Warn("%s: %q keeps rising like a running total, but is read as each step's own count", b.file, name)
		}
	}
	if gaps := t.GapBins(); b.MaxIdle == "" && gaps > int64(len(t.Positions))/20 && !slices.Contains(t.Counts, 0) {
		b.set.Warn("%s has no zeros, and no rows for %d bins, which count as gaps in collection; if they were idle, set spec.maxIdle", b.file, gaps)
	}
}
