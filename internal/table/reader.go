// Package table reads delimited text as people and programs save it, and
// chooses the columns and rows that a model learns from.
package table

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const maxColumns = 4096

// Input is one file, already decompressed. Read it to the end: a checksum is
// only known to hold there.
type Input struct {
	// Name is what messages call the file.
	Name string
	Open func() (io.ReadCloser, error)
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

	file    io.Closer
	text    rationed
	records *records
	numbers numberStyle
	spelled []string // the header as the file spells it
	rows    int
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
	reader := &Reader{Name: input.Name, file: file, numbers: numberStyle{mark: mark}}
	if err := reader.start(file); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return reader, nil
}

func (r *Reader) start(file io.Reader) error {
	r.text.Reader = Text(file)
	text := bufio.NewReaderSize(&r.text, sampleBytes)
	sample, err := text.Peek(sampleBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	layout, err := sniff(sample)
	if err != nil {
		return fmt.Errorf("%s: %w", r.Name, err)
	}
	r.numbers.learn(layout.rows)
	r.records = newRecords(text, layout.delimiter)
	for index := 0; ; index++ {
		cells, err := r.read()
		if err != nil {
			return err
		}
		if index == layout.header {
			r.spelled = slices.Clone(cells)
			break
		}
		if filled(cells) > 0 {
			r.Skipped.Add("text above the header", r.Position)
		}
	}
	if r.Header, err = columnNames(r.spelled); err != nil {
		return fmt.Errorf("%s: %w", r.Position(), err)
	}
	if layout.hasUnits() {
		_, err = r.read()
		r.Skipped.Add("units below the header", r.Position)
	}
	return err
}

// Close closes the file.
func (r *Reader) Close() error { return r.file.Close() }

// Position names the file and line of the last row read.
func (r *Reader) Position() string { return position(r.Name, r.records.first) }

func position(file string, line int) string { return fmt.Sprintf("%s line %d", file, line) }

// rationed bounds what one record may take. After a stray quote, that is the rest of the file.
type rationed struct {
	io.Reader
	taken int
}

func (r *rationed) Read(p []byte) (int, error) {
	if r.taken > 16<<20 {
		return 0, errors.New("the row does not end within 16 MiB: look for a quote that is not closed")
	}
	n, err := r.Reader.Read(p)
	r.taken += n
	return n, err
}

func (r *Reader) read() ([]string, error) {
	r.text.taken = 0
	cells, err := r.records.read()
	if err == nil || errors.Is(err, io.EOF) {
		return cells, err
	}
	return nil, fmt.Errorf("%s: %w", r.Position(), err)
}

// Next returns one cell for each column of the next row, or io.EOF. The slice
// is reused by the following call.
func (r *Reader) Next() ([]string, error) {
	width := len(r.Header)
	for {
		cells, err := r.read()
		if err != nil {
			return nil, err
		}
		switch {
		case cells[0] == "" && filled(cells) == 0:
		case slices.Equal(cells, r.spelled):
			r.Skipped.Add("repeated header", r.Position)
		case r.isNote(cells):
			r.Skipped.Add("note, total or footer", r.Position)
		case len(cells) < width:
			r.Skipped.Add("incomplete line at the end", r.Position)
			if r.short == nil {
				r.short = r.wrongWidth(cells)
			}
		case filled(cells[width:]) > 0:
			return nil, r.wrongWidth(cells)
		case r.short != nil:
			return nil, r.short
		default:
			r.rows++
			return cells[:width], nil
		}
	}
}

func (r *Reader) wrongWidth(cells []string) error {
	return fmt.Errorf("%s: %d cells, but the header has %d", r.Position(), len(cells), len(r.Header))
}

// isNote recognises a comment, a line of prose, and a spreadsheet's total.
func (r *Reader) isNote(cells []string) bool {
	if len(cells) != len(r.Header) && (len(cells) == 1 || strings.HasPrefix(cells[0], "#")) {
		return true
	}
	if first := cells[0]; r.rows == 0 || first == "" || first[0] <= '9' {
		return false
	}
	return slices.ContainsFunc(totalWords, func(word string) bool {
		return strings.EqualFold(strings.TrimSuffix(cells[0], ":"), word)
	})
}

var totalWords = []string{"total", "totals", "grand total", "sum", "average"}

func filled(cells []string) int {
	count := 0
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			count++
		}
	}
	return count
}

// Number reads a cell in this file's way of writing numbers. ok is false for
// a gap and for text. The error is for a number that can be read two ways.
func (r *Reader) Number(cell string) (value float64, ok bool, err error) {
	if value, ok = r.numbers.plain(cell); ok {
		return value, true, nil
	}
	value, ok, err = r.numbers.parse(cell)
	if err != nil {
		err = fmt.Errorf("%s: %w", r.Position(), err)
	}
	return value, ok, err
}
