package workload

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/joulemap/joulemap/internal/trace"
)

const (
	// alignment of offsets suits direct I/O on every disk.
	alignment = 4096
	// maxPathBytes is as much of a path as fio reads.
	maxPathBytes = 256
	// startMicroseconds is the log's first time: fio does not wait after a time of zero.
	startMicroseconds = 1
)

// Target is the file that fio is to read and write.
type Target struct {
	Path string
	// Bytes is the part of it, from its start, that requests fall in.
	Bytes int64
	// RequestBytes is the size of requests where the trace has none.
	RequestBytes int64
}

// sizeDraw draws request sizes as often as a trace had them.
type sizeDraw struct {
	sizes []trace.Size
	// upTo counts the requests of each size and the smaller ones.
	upTo []float64
}

func newSizeDraw(sizes []trace.Size, fallback int64) sizeDraw {
	if len(sizes) == 0 {
		sizes = []trace.Size{{Bytes: fallback, Requests: 1}}
	}
	d, total := sizeDraw{sizes: sizes}, 0.0
	for _, size := range sizes {
		total += float64(size.Requests)
		d.upTo = append(d.upTo, total)
	}
	return d
}

func (d sizeDraw) draw(rng *rand.Rand) int64 {
	i, _ := slices.BinarySearch(d.upTo, rng.Float64()*d.upTo[len(d.upTo)-1])
	return d.sizes[i].Bytes
}

func (t Target) check(draws [2]sizeDraw) error {
	switch {
	case t.Path == "":
		return errors.New("--format fio needs --target, the file that fio will read and overwrite")
	case len(t.Path) > maxPathBytes || strings.ContainsFunc(t.Path, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }):
		return fmt.Errorf("--target %q: an iolog cannot hold a path with spaces, or of more than %d bytes", t.Path, maxPathBytes)
	case t.RequestBytes < 1 || t.RequestBytes > trace.MaxRequestBytes:
		return fmt.Errorf("--request-size must be from 1 byte to %dMi", trace.MaxRequestBytes>>20)
	}
	for _, size := range slices.Concat(draws[0].sizes, draws[1].sizes) {
		if size.Bytes > t.Bytes {
			return fmt.Errorf("--target-size is %d bytes, but the load has requests of %d", t.Bytes, size.Bytes)
		}
	}
	return nil
}

// WriteIOLog writes the load as a fio iolog of version 3. Requests fall at
// random times in their bin and at random places in the target. Those of a
// column that is not named for writes are reads.
func (l *Load) WriteIOLog(ctx context.Context, out io.Writer, target Target) error {
	const reads, writes = 0, 1
	actions := [2]string{" " + target.Path + " read ", " " + target.Path + " write "}
	draws := [2]sizeDraw{newSizeDraw(l.member.Sizes.Reads, target.RequestBytes), newSizeDraw(l.member.Sizes.Writes, target.RequestBytes)}
	if err := target.check(draws); err != nil {
		return err
	}
	directions := make([]int, len(l.member.Columns))
	for j, column := range l.member.Columns {
		if trace.IsWrites(column) {
			directions[j] = writes
		}
	}
	lines, rng := newLineWriter(out), rand.New(rand.NewPCG(l.seed, requestStream))
	microsecond := func(bin int64) int64 { return bin * int64(l.width) / 1e3 }
	if err := lines.writeLine(ctx, fmt.Appendf(nil, "fio version 3 iolog\n%d %s add\n%[1]d %[2]s open", startMicroseconds, target.Path)); err != nil {
		return err
	}
	for bin, counts := range l.counts() {
		var left [2]int64
		for j, count := range counts {
			left[directions[j]] += int64(count)
		}
		// rest is the part of the bin after the last request. The earliest of n
		// uniform times leaves U^(1/n) of it, so no times need to be held and sorted.
		start, end, rest := microsecond(bin), microsecond(bin+1), 1.0
		for n := left[reads] + left[writes]; n > 0; n-- {
			rest *= math.Exp(-rng.ExpFloat64() / float64(n))
			direction := writes
			if rng.Int64N(n) < left[reads] {
				direction = reads
			}
			left[direction]--
			at, size := end-int64(math.Ceil(rest*float64(end-start))), draws[direction].draw(rng)
			line := append(strconv.AppendInt(lines.AvailableBuffer(), max(at, startMicroseconds), 10), actions[direction]...)
			line = append(strconv.AppendInt(line, alignment*rng.Int64N((target.Bytes-size)/alignment+1), 10), ' ')
			if err := lines.writeLine(ctx, strconv.AppendInt(line, size, 10)); err != nil {
				return err
			}
		}
	}
	if err := lines.writeLine(ctx, fmt.Appendf(nil, "%d %s close", microsecond(int64(l.bins)), target.Path)); err != nil {
		return err
	}
	return lines.Flush()
}
