package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sort"

	"github.com/joulemap/joulemap/ml/parallel"
)

const (
	maxRows = 50_000_000
	// collectBytes of chunks are joined between two garbage collections.
	collectBytes = 16 << 20
	// maxPieces is how finely the columns are shared among the cores.
	maxPieces = 16
)

// Table is the rows of one or more files with the same columns.
type Table struct {
	// Name is what messages call the data as a whole.
	Name    string
	Columns []*Column
	// Dropped counts the lines and rows that were left out.
	Dropped Tally
	Warnings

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
	for columns := range slices.Chunk(t.Columns, max(runtime.GOMAXPROCS(0), collectBytes/8/t.Rows())) {
		if columns[0] != t.Columns[0] && !options.Packed {
			runtime.GC() // so that these columns take the place of the last ones' chunks
		}
		parallel.For(parallel.Workers(len(columns)), len(columns), func(_, i int) {
			columns[i].join()
			columns[i].settle()
		})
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
	for b, err := range reader.blocks(ctx) {
		if err != nil {
			return err
		}
		if t.Rows()+len(b.records) > maxRows {
			return fmt.Errorf("%s: more than %d rows", position(input.Name, int(b.records[maxRows-t.Rows()].line)), maxRows)
		}
		if err := t.add(reader, b, indexes, options.Packed); err != nil {
			return err
		}
	}
	t.files = append(t.files, span{input.Name, t.Rows()})
	t.Dropped.Merge(reader.Skipped)
	return nil
}

// add converts a block, up to the end of a chunk at a time.
func (t *Table) add(r *Reader, b *block, indexes []int, packed bool) error {
	for rest := b.records; len(rest) > 0; {
		rows := rest[:min(len(rest), chunkRows-t.Rows()%chunkRows)]
		// A piece is some neighbouring columns, which take their own look at an unknown mark.
		pieces := min(len(t.Columns), maxPieces)
		marks, errs := slices.Repeat([]DecimalMark{r.mark}, pieces), make([]error, pieces)
		parallel.For(parallel.Workers(pieces/4), pieces, func(_, piece int) {
			for i := piece * len(t.Columns) / pieces; i < (piece+1)*len(t.Columns)/pieces && errs[piece] == nil; i++ {
				t.Columns[i].makeRoom(packed)
				errs[piece] = t.Columns[i].add(b, rows, indexes[i], r.Name, &marks[piece])
			}
		})
		if err := cmp.Or(errs...); err != nil {
			return err
		}
		for _, row := range rows {
			t.lines.add(int(row.line))
		}
		rest, r.mark = rest[len(rows):], cmp.Or(marks...)
	}
	return nil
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
