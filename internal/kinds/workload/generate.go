package workload

import (
	"bufio"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"strconv"
	"time"

	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
)

// checkEvery is the number of lines between looks at the context.
const checkEvery = 1 << 12

// Load is synthetic load from one trace of a model. Its two forms hold the same bins.
type Load struct {
	member member
	width  time.Duration
	bins   int
	seed   uint64
}

// NewLoad prepares so many bins like those of the named trace. A model of one trace needs no name.
func NewLoad(file *model.File, name string, bins int, seed uint64) (*Load, error) {
	b, err := open(file)
	if err != nil {
		return nil, err
	}
	if most := min(1e9, int(100*365*24*time.Hour/b.bin())); bins < 1 || bins > most {
		return nil, fmt.Errorf("--bins is %d; it must be from 1 to %d", bins, most)
	}
	l := &Load{member: b.members()[0], width: b.bin(), bins: bins, seed: seed}
	if name != "" {
		l.member, err = b.find(name)
	} else if len(b.Shapes) > 1 {
		err = fmt.Errorf("the model has %d traces: choose one of %s with --trace", len(b.Shapes), b.names())
	}
	return l, err
}

// counts yields each bin's number and counts.
func (l *Load) counts() iter.Seq2[int64, []float64] {
	return func(yield func(int64, []float64) bool) {
		var bin int64
		for counts := range l.member.Generate(l.bins, rand.New(rand.NewPCG(l.seed, binStream))) {
			if !yield(bin, counts) {
				return
			}
			bin++
		}
	}
}

// WriteCSV writes each bin's second and counts.
func (l *Load) WriteCSV(ctx context.Context, out io.Writer) error {
	header := csv.NewWriter(out)
	table.WriteRow(header, append([]string{secondColumn}, l.member.Columns...))
	if header.Flush(); header.Error() != nil {
		return header.Error()
	}
	lines := newLineWriter(out)
	for bin, counts := range l.counts() {
		line := strconv.AppendFloat(lines.AvailableBuffer(), startOf(bin, l.width), 'f', -1, 64)
		for _, count := range counts {
			line = strconv.AppendInt(append(line, ','), int64(count), 10)
		}
		if err := lines.writeLine(ctx, line); err != nil {
			return err
		}
	}
	return lines.Flush()
}

// lineWriter writes many short lines until it is cancelled.
type lineWriter struct {
	*bufio.Writer
	lines int
}

func newLineWriter(out io.Writer) *lineWriter {
	return &lineWriter{Writer: bufio.NewWriterSize(out, 64<<10)}
}

func (w *lineWriter) writeLine(ctx context.Context, line []byte) error {
	if w.lines++; w.lines%checkEvery == 0 && ctx.Err() != nil {
		return context.Cause(ctx)
	}
	_, err := w.Write(append(line, '\n'))
	return err
}
