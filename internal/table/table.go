package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sort"
	"sync"
	"sync/atomic"
)

const (
	maxRows = 50_000_000
	// collectBytes of chunks are joined between two garbage collections.
	collectBytes = 16 << 20
)

// Table is the rows of one or more files with the same columns.
type Table struct {
	// Name is what messages call the data as a whole.
	Name    string
	Columns []*Column
	// Dropped counts the lines and rows that were left out.
	Dropped Tally
	// Warnings name things in the data that deserve a look.
	Warnings []string

	lines lineIndex
	files []span
}

// span is the file that the rows before end come from.
type span struct {
	name string
	end  int
}

// Options say how to read a table.
type Options struct {
	DecimalMark DecimalMark
	// Labels are columns to read as text exactly as spelled, even if they hold numbers.
	Labels []string
	// Packed halves the memory, by holding each value to seven digits of its distance
	// from the column's [Column.Origin]. The rows are then reached through
	// [Table.Scan] and [Table.Drain] alone, not through Values or Drop.
	Packed bool
}

// Read reads every input into one table. Later files may order their columns
// differently, but must have all those of the first.
func Read(ctx context.Context, inputs []Input, options Options) (*Table, error) {
	t := &Table{Name: inputs[0].Name}
	if len(inputs) > 1 {
		t.Name = fmt.Sprintf("%s and %d more files", t.Name, len(inputs)-1)
	}
	for _, input := range inputs {
		if err := t.append(ctx, input, options); err != nil {
			return nil, err
		}
	}
	if t.Rows() == 0 {
		return nil, fmt.Errorf("%s: no rows below the header", t.Name)
	}
	joined := 0
	for _, column := range t.Columns {
		if joined += column.join(); joined > collectBytes {
			runtime.GC() // so that the next columns take the place of the chunks
			joined = 0
		}
		column.settle()
	}
	if options.Packed {
		t.pack()
	}
	return t, nil
}

func (t *Table) append(ctx context.Context, input Input, options Options) (err error) {
	reader, err := NewReader(input, options.DecimalMark)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	if t.Columns == nil {
		t.name(reader.Header, options.Labels)
	}
	indexes, err := reader.Indexes(t.Names())
	if err != nil {
		return err
	}
	if extra := len(reader.Header) - len(indexes); extra > 0 {
		t.Warn("%s has %d columns that %s lacks; they are not used", input.Name, extra, t.files[0].name)
	}
	for b, err := range reader.blocks(ctx, t.Rows()) {
		if err != nil {
			return err
		}
		if t.Rows()+len(b.lines) > maxRows {
			return fmt.Errorf("%s: more than %d rows", b.position(maxRows-t.Rows()), maxRows)
		}
		if err := t.add(b, indexes, &reader.numbers, options.Packed); err != nil {
			return err
		}
	}
	t.files = append(t.files, span{input.Name, t.Rows()})
	t.Dropped.Merge(reader.Skipped)
	return nil
}

// add converts a block. Once the decimal mark is known, the columns share no state, and go in parallel.
func (t *Table) add(b *block, indexes []int, numbers *numberStyle, packed bool) error {
	workers := 1
	if numbers.mark != "" {
		workers = min(runtime.GOMAXPROCS(0), len(t.Columns), 4)
	}
	errs := make([]error, len(t.Columns))
	var next atomic.Int32
	work := func() {
		for i := int(next.Add(1)) - 1; i < len(t.Columns); i = int(next.Add(1)) - 1 {
			t.Columns[i].makeRoom(packed)
			errs[i] = t.Columns[i].add(b, indexes[i], numbers)
		}
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(work)
	}
	work()
	group.Wait()
	for _, line := range b.lines {
		t.lines.add(int(line))
	}
	return cmp.Or(errs...)
}

func (t *Table) name(header, labels []string) {
	for _, name := range header {
		t.Columns = append(t.Columns, &Column{Field: Field{Name: name}})
	}
	for _, label := range labels {
		// A missing column is reported by whoever asks for it, with its field's name.
		if i, err := Find(header, label); err == nil {
			t.Columns[i].Verbatim = true
		}
	}
}

// Indexes returns the position in the header of each named column.
func (r *Reader) Indexes(names []string) ([]int, error) {
	indexes := make([]int, len(names))
	for i, name := range names {
		var err error
		if indexes[i], err = Find(r.Header, name); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	return indexes, nil
}

// Rows returns the number of rows.
func (t *Table) Rows() int { return t.lines.rows }

// Names returns the column names in order.
func (t *Table) Names() []string { return Names(t.Columns) }

// Position names the file and line of a row.
func (t *Table) Position(row int) string {
	file := sort.Search(len(t.files), func(i int) bool { return t.files[i].end > row })
	return position(t.files[file].name, t.lines.at(row))
}

// Column returns the column that a field of the spec names.
func (t *Table) Column(field, name string) (*Column, error) {
	i, err := Find(t.Names(), name)
	if err != nil {
		return nil, fmt.Errorf("%s: %s has %w", field, t.Name, err)
	}
	return t.Columns[i], nil
}

// Numbers is like Column, for a field that needs numbers.
func (t *Table) Numbers(field, name string) (*Column, error) {
	column, err := t.Column(field, name)
	if err != nil {
		return nil, err
	}
	if column.Type == Categorical || column.Type == FreeText {
		return nil, fmt.Errorf("%s: column %q must hold numbers, but %s", field, column.Name, column.firstText)
	}
	return column, nil
}

// Warn adds a warning, unless it is there already or there are many.
func (t *Table) Warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); len(t.Warnings) < 20 && !slices.Contains(t.Warnings, warning) {
		t.Warnings = append(t.Warnings, warning)
	}
}

// Drop removes the rows for which reason returns a text, and counts them
// under it. It fails if no row is left.
func (t *Table) Drop(reason func(row int) string) error {
	kept := make([]int, 0, t.Rows())
	for row := range t.Rows() {
		if why := reason(row); why != "" {
			t.Dropped.Add(why, func() string { return t.Position(row) })
		} else {
			kept = append(kept, row)
		}
	}
	if len(kept) == 0 {
		return fmt.Errorf("%s: %s, and no other row is usable", t.Position(0), reason(0))
	}
	if len(kept) == t.Rows() {
		return nil
	}
	for i := range t.files {
		t.files[i].end = sort.SearchInts(kept, t.files[i].end)
	}
	t.lines = t.lines.keep(kept)
	for _, column := range t.Columns {
		column.Values = compact(column.Values, kept)
	}
	return nil
}

// DropGaps removes the rows that lack a value in any of the columns.
func (t *Table) DropGaps(columns ...*Column) error {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c *Column) bool { return c == nil || c.Gaps() == 0 })
	reasons := make([]string, len(columns))
	for i, column := range columns {
		reasons[i] = gapReason(column)
	}
	return t.Drop(func(row int) string {
		for i, column := range columns {
			if column.IsGap(row) {
				return reasons[i]
			}
		}
		return ""
	})
}

func gapReason(column *Column) string { return "no value in " + Shorten(column.Name) }

func compact(values []float64, kept []int) []float64 {
	for to, from := range kept {
		values[to] = values[from]
	}
	return values[:len(kept)]
}
