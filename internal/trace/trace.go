// Package trace reads I/O traces into bins of counts. Files are streamed, so
// memory follows the bins and not the requests.
package trace

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

const (
	// maxCounts bounds bins times columns, over all traces.
	maxCounts  = 20_000_000
	maxColumns = 16
	maxFiles   = 10_000
	// maxUnused bounds the unused columns that are named.
	maxUnused = 20
)

// joinedName is the name of the one trace that joined files make.
const joinedName = "joined"

// Options say how to read traces.
type Options struct {
	v1alpha1.TraceReading
	DecimalMark table.DecimalMark
	// WholeNames gives each trace its input's name as it stands.
	WholeNames bool
}

// Set is the traces of some files.
type Set struct {
	Traces []*Trace
	// Bin is the length of their bins.
	Bin time.Duration
	// Dropped counts the lines that were left out.
	Dropped table.Tally
	// Unused are columns of tables that were not read.
	Unused []v1alpha1.UnusedColumn
	table.Warnings

	// spent is the part of maxCounts that Traces hold.
	spent int64
}

// Trace is the bins of one disk or service.
type Trace struct {
	Name   string
	Format v1alpha1.TraceFormat
	// Counted says what was taken for a request.
	Counted string
	Columns []string
	// Positions are the bins' times over their length, in rising order. A number
	// that is left out is a gap in collection.
	Positions []int64
	// Counts holds a whole number for each column, bin after bin.
	Counts []float64
	// First and Last are the times of the first and last request in nanoseconds,
	// or zero where the file does not list requests.
	First, Last int64
	Sizes       Sizes
	// Rows are those of a Counts table, in the file's order. Only [Stream] gives them.
	Rows []Row
}

// Row is a row of a Counts table.
type Row struct {
	// Bin is the index of the bin that it went into, or -1.
	Bin  int
	Kept []string

	time  int64
	timed bool
}

// GapBins returns the number of bins that gaps in collection left out.
func (t *Trace) GapBins() int64 {
	return t.Positions[len(t.Positions)-1] - t.Positions[0] + 1 - int64(len(t.Positions))
}

// Arrange keeps the named columns, in that order.
func (t *Trace) Arrange(columns []string) error {
	if slices.Equal(columns, t.Columns) {
		return nil
	}
	counts := make([]float64, len(t.Positions)*len(columns))
	for to, name := range columns {
		from, err := table.Find(t.Columns, name)
		if err != nil {
			return err
		}
		for bin := range t.Positions {
			counts[bin*len(columns)+to] = t.Counts[bin*len(t.Columns)+from]
		}
	}
	t.Columns, t.Counts = columns, counts
	return nil
}

// Matrix returns the counts with a row for each bin.
func (t *Trace) Matrix() *mat.Dense { return mat.NewDense(len(t.Positions), len(t.Columns), t.Counts) }

// OnlyInTables reports whether columns of these names can come only from a Counts table.
func OnlyInTables(columns []string) bool {
	return !slices.Equal(columns, readsAndWrites) && !slices.Equal(columns, requestsOnly)
}

// IsWrites reports whether a column of this name counts writes.
func IsWrites(column string) bool { return strings.Contains(table.Key(column), "write") }

// errEmpty marks a file with nothing in it yet, as a log is just after it was rotated.
var errEmpty = errors.New("holds no requests or counts")

// Read makes a trace of each input, or one of them all if they are to be joined.
func Read(ctx context.Context, inputs []table.Input, options Options) (*Set, error) {
	return readAll(ctx, inputs, options, nil)
}

// Listener takes traces as they are read.
type Listener struct {
	// Keep names the columns whose cells each [Row] carries.
	Keep []string
	// Part is given the next part of a trace, and whether that is its last.
	Part func(part *Trace, last bool) error
}

// Stream is like [Read], but hands each trace to a listener and keeps none. A Counts
// table comes in parts for as long as its times rise, so memory does not grow with it.
func Stream(ctx context.Context, inputs []table.Input, options Options, listener Listener) (*Set, error) {
	return readAll(ctx, inputs, options, &listener)
}

func readAll(ctx context.Context, inputs []table.Input, options Options, listener *Listener) (*Set, error) {
	if len(inputs) == 0 || len(inputs) > maxFiles {
		return nil, fmt.Errorf("spec.data: %d files; a model takes 1 to %d", len(inputs), maxFiles)
	}
	names, groups := []string{joinedName}, [][]table.Input{inputs}
	if !options.JoinFiles {
		names, groups = namesOf(inputs, options.WholeNames), slices.Collect(slices.Chunk(inputs, 1))
	}
	set := &Set{Bin: options.Bin.Value()}
	var empty error
	found := false
	for i, files := range groups {
		b := newBuilder(set, options)
		b.trace.Name, b.listener = names[i], listener
		t, err := b.read(ctx, files)
		switch {
		case errors.Is(err, errEmpty):
			set.Warn("%v", err)
			empty = err
			continue
		case err == nil && listener != nil:
			err = listener.Part(t, true)
		case err == nil:
			set.Traces, set.spent = append(set.Traces, t), set.spent+int64(len(t.Counts))
		}
		if found = true; err != nil {
			return nil, err
		}
	}
	if !found {
		return nil, empty
	}
	return set, nil
}

var extension = regexp.MustCompile(`(?i)(\.(csv|tsv|txt|log))?(\.gz)?$`)

// Find returns the entry of the trace that has this name, or that a file with this path would make.
func Find[T any](traces map[string]T, name string) (entry T, found bool) {
	for rest, more := filepath.ToSlash(name), true; more && !found; _, rest, more = strings.Cut(rest, "/") {
		if entry, found = traces[rest]; !found {
			entry, found = traces[extension.ReplaceAllString(rest, "")]
		}
	}
	return entry, found
}

// namesOf leaves out each file's folder and extension, unless two names would then be the same.
func namesOf(inputs []table.Input, whole bool) []string {
	names, uses := make([]string, len(inputs)), map[string]int{}
	for i, input := range inputs {
		names[i] = extension.ReplaceAllString(filepath.Base(input.Name), "")
		uses[names[i]]++
	}
	for i, name := range names {
		if whole || uses[name] > 1 || name == "" {
			names[i] = inputs[i].Name
		}
	}
	return names
}
