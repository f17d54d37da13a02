package starter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/trace"
)

const (
	// headBytes of a trace are held in memory, to be read once for each guess.
	headBytes = 32 << 20
	// comparedDisks bounds the disks among which the busiest is sought.
	comparedDisks = 64
)

// readings are tried in turn, as iostat prints no times unless it is asked to.
var readings = []v1alpha1.TraceReading{{}, {Format: v1alpha1.FormatIostat, Interval: "1s"}}

// workload finds a way to read a trace, and picks its busiest disk.
func workload(ctx context.Context, d *draft, input table.Input, mark table.DecimalMark) error {
	input, whole, err := head(input)
	if err != nil {
		return err
	}
	disks := trace.Disks(ctx, input, mark)
	candidates := disks[:min(len(disks), comparedDisks)]
	if len(disks) == 0 || len(disks) == 1 && whole {
		candidates = []string{""}
	}
	var busiest *guess
	var failure error
	for _, disk := range candidates {
		g, err := guessReading(ctx, input, mark, disk)
		if failure = cmp.Or(failure, err); err == nil && (busiest == nil || floats.Sum(g.Counts) > floats.Sum(busiest.Counts)) {
			busiest = g
		}
	}
	if busiest == nil {
		return failure
	}
	d.line("  # Guessed from the content. It counts %s.\n  format: "+string(busiest.Format), busiest.Counted)
	if busiest.reading.Disk != "" {
		d.line("  # Guessed: the busiest of %s.\n  disk: %s", table.List(disks), busiest.reading.Disk)
	}
	if busiest.reading.Interval != "" || busiest.Format == v1alpha1.FormatCounts && !strings.Contains(busiest.Counted, "timed by") {
		d.line("  # Guessed: the file has no times. Set the time between its records, as every rate depends on it.\n  interval: 1s")
	}
	d.line("  # Asks how long requests would wait. Add targetWait: 10ms to learn how fast a disk must be.\n  queue: {}")
	return nil
}

// guess is a way to read a file, with the trace that it gives.
type guess struct {
	*trace.Trace
	reading v1alpha1.TraceReading
}

// guessReading returns the first of the readings that works, or the error of the plainest.
func guessReading(ctx context.Context, input table.Input, mark table.DecimalMark, disk string) (_ *guess, first error) {
	for _, reading := range readings {
		reading.Disk = disk
		set, err := trace.Read(ctx, []table.Input{input}, trace.Options{TraceReading: reading, DecimalMark: mark})
		if err == nil {
			return &guess{set.Traces[0], reading}, nil
		}
		first = cmp.Or(first, err)
	}
	return nil, first
}

// head returns the first lines of an input, which may be a pipe, as one that can be read again.
func head(input table.Input) (_ table.Input, whole bool, err error) {
	file, err := input.Open()
	if err != nil {
		return input, false, err
	}
	text, err := io.ReadAll(io.LimitReader(table.Text(file), headBytes))
	if err := errors.Join(err, file.Close()); err != nil {
		return input, false, fmt.Errorf("%s: %w", input.Name, err)
	}
	if whole = len(text) < headBytes; !whole {
		text = text[:bytes.LastIndexByte(text, '\n')+1]
	}
	return table.InMemory(input.Name, text), whole, nil
}
