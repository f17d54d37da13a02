// Package table reads delimited text as people and programs save it, and
// chooses the columns and rows that a model learns from.
package table

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// Input is one file, already decompressed. Read it to the end: a checksum is
// only known to hold there.
type Input struct {
	// Name is what messages call the file.
	Name string
	Open func() (io.ReadCloser, error)
}

// InMemory returns a file that holds data.
func InMemory(name string, data []byte) Input {
	return Input{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(data)), nil }}
}

// Reader streams the rows of one file. It finds the delimiter and the header,
// and passes over titles, notes, repeated headers and footers, counting them.
type Reader struct {
	// Name is the file's name.
	Name string
	// Header holds the column names, trimmed and distinct.
	Header []string
	// Skipped counts the lines so far that were neither header nor row.
	Skipped Tally

	file     io.Closer
	pipeline *pipeline
	mark     DecimalMark
	spelled  []string // the header as the file spells it
	// lines counts those before the next block, and line is that of the latest record.
	lines, line int32
	hasRows     bool
	// short is the complaint about a row with too few cells. It becomes an
	// error only if a whole row follows; until then it may be a footer.
	short error
}

// NewReader opens input and reads up to its header. Close it when done.
func NewReader(input Input, mark DecimalMark) (*Reader, error) {
	file, err := input.Open()
	if err != nil {
		return nil, err
	}
	reader := &Reader{Name: input.Name, file: file, mark: mark}
	if err := reader.start(&cutter{source: Text(file)}); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return reader, nil
}

func (r *Reader) start(text *cutter) error {
	sample := spare.Get().(*block)
	defer spare.Put(sample)
	var err error
	if sample.text, err = text.cut(sample.text, sampleBytes); err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	whole := bytes.Clone(sample.text)
	layout, err := sniff(whole, sample)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	if r.mark.learn(layout.rows); r.mark == "" && layout.delimiter == ';' {
		r.mark = doubtful
	}
	above := layout.header + 1
	if layout.hasUnits() {
		above++
	}
	taken := sample.splitCopy(whole, layout.delimiter, above)
	for i, record := range sample.records {
		switch r.line = record.line; {
		case i == layout.header:
			r.spelled = sample.strings(nil, sample.cellsOf(record))
			if r.Header, err = columnNames(r.spelled); err != nil {
				return r.fault(err)
			}
		case i > layout.header:
			r.Skipped.Add("units below the header", r.Position)
		case filled(sample.cellsOf(record)) > 0:
			r.Skipped.Add("text above the header", r.Position)
		}
	}
	below := io.MultiReader(bytes.NewReader(whole[taken:]), bytes.NewReader(text.rest), text.source)
	r.lines, r.pipeline = sample.lines, startPipeline(&cutter{source: below}, syntax{layout.delimiter, r.mark})
	return nil
}

// Close closes the file.
func (r *Reader) Close() error {
	close(r.pipeline.stop)
	return r.file.Close()
}

// Position names the file and line of the last row read.
func (r *Reader) Position() string { return position(r.Name, int(r.line)) }

func position(file string, line int) string { return fmt.Sprintf("%s line %d", file, line) }

func (r *Reader) fault(err error) error { return fmt.Errorf("%s: %w", r.Position(), err) }

// Indexes returns the position in the header of each named column.
func (r *Reader) Indexes(names []string) ([]int, error) {
	indexes := make([]int, len(names))
	for i, name := range names {
		if indexes[i] = i; i < len(r.Header) && r.Header[i] == name {
			continue
		}
		var err error
		if indexes[i], err = Find(r.Header, name); err != nil {
			return nil, fmt.Errorf("%s: %w", r.Name, err)
		}
	}
	return indexes, nil
}

// Rows yields one cell for each column of each row, in a slice that it reuses.
func (r *Reader) Rows(ctx context.Context) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		var cells []string
		for b, err := range r.blocks(ctx) {
			if err != nil {
				yield(nil, err)
				return
			}
			for _, row := range b.records {
				if r.line, cells = row.line, b.strings(cells[:0], b.cellsOf(row)[:len(r.Header)]); !yield(cells, nil) {
					return
				}
			}
		}
	}
}

// Number reads a cell in this file's way of writing numbers. ok is false for
// a gap and for text. The error is for a number that can be read two ways.
func (r *Reader) Number(cell string) (value float64, ok bool, err error) {
	if value, ok, err = r.mark.parse(canonical(cell)); err != nil {
		err = r.fault(err)
	}
	return value, ok, err
}

// blocks yields the file's rows. Each block is reused after its turn.
func (r *Reader) blocks(ctx context.Context) iter.Seq2[*block, error] {
	return func(yield func(*block, error) bool) {
		var err error
		for err = context.Cause(ctx); err == nil; {
			select {
			case <-ctx.Done():
				err = context.Cause(ctx)
			case b := <-r.pipeline.blocks:
				<-b.ready
				if err = r.sift(b); len(b.records) > 0 && !yield(b, nil) {
					return
				}
				spare.Put(b)
				r.pipeline.syntax.Store(&syntax{r.pipeline.syntax.Load().delimiter, r.mark})
			}
		}
		if !errors.Is(err, io.EOF) {
			yield(nil, err)
		}
	}
}

// sift keeps the records that are rows, numbered by their lines in the file. It returns what comes after them.
func (r *Reader) sift(b *block) error {
	records, width := b.records, len(r.Header)
	b.records = records[:0]
	for _, record := range records {
		record.line += r.lines
		r.line = record.line
		switch cells := b.cellsOf(record); {
		case cells[0].start == cells[0].end && filled(cells) == 0:
		case slices.EqualFunc(cells, r.spelled, func(c cell, name string) bool { return string(b.bytes(c)) == name }):
			r.Skipped.Add("repeated header", r.Position)
		case r.isNote(b.bytes(cells[0]), len(cells)):
			r.Skipped.Add("note, total or footer", r.Position)
		case len(cells) < width:
			r.Skipped.Add("incomplete line at the end", r.Position)
			if r.short == nil {
				r.short = r.wrongWidth(cells)
			}
		case filled(cells[width:]) > 0:
			return r.wrongWidth(cells)
		case r.short != nil:
			return r.short
		default:
			b.records, r.hasRows = append(b.records, record), true
		}
	}
	r.lines += b.lines
	switch r.line = r.lines + 1; {
	case b.malformed != nil:
		return r.fault(b.malformed)
	case b.ended == nil || errors.Is(b.ended, io.EOF):
		return b.ended
	}
	return r.fault(b.ended)
}

func (r *Reader) wrongWidth(cells []cell) error {
	return r.fault(fmt.Errorf("%d cells, but the header has %d", len(cells), len(r.Header)))
}

// isNote recognises by its first cell a comment, a line of prose, and a spreadsheet's total.
func (r *Reader) isNote(first []byte, width int) bool {
	if width != len(r.Header) && (width == 1 || bytes.HasPrefix(first, []byte("#"))) {
		return true
	}
	if !r.hasRows || len(first) == 0 || first[0] <= '9' {
		return false
	}
	first = bytes.TrimSuffix(first, []byte(":"))
	return slices.ContainsFunc(totalWords, func(word string) bool { return len(word) == len(first) && strings.EqualFold(string(first), word) })
}

var totalWords = []string{"total", "totals", "grand total", "sum", "average"}
