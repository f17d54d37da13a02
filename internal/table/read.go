package table

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/joulemap/joulemap/ml/parallel"
)

const (
	maxRows = 50_000_000
	// collectBytes of chunks are joined between two garbage collections.
	collectBytes = 16 << 20
	// maxPieces is how finely the columns are shared among the cores.
	maxPieces = 16
	// workerCells are the fewest that are worth waking a thread for.
	workerCells = 2048
)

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
		parallel.For(parallel.Workers(len(rows)*len(t.Columns)/workerCells), pieces, func(_, piece int) {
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
		rest, r.mark = rest[len(rows):], marks[max(0, slices.IndexFunc(marks, DecimalMark.known))]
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
