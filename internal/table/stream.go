package table

import (
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
)

// A batch ends at batchRows rows or batchCells cells. Large ones let a large forest stay in the cache.
const batchRows, batchCells = 16 << 10, 512 << 10

// Stream is a request to answer every row of some files, as CSV.
type Stream struct {
	Inputs      []Input
	DecimalMark DecimalMark
	// Keep names input columns to copy in front of the answers.
	Keep []string
	Out  io.Writer
	// Warn hears of lines that were skipped and cells that could not be read.
	Warn func(message string)
}

// Batch is a run of rows: one slice for each field, with NaN for a gap and
// [Field.Code] for a category.
type Batch [][]float64

// Answer returns the output cells for each row of a batch.
type Answer func(Batch) ([][]string, error)

// Map writes the header, then one row of answers for each input row, in
// order. Its memory does not grow with the rows.
func (s Stream) Map(ctx context.Context, fields []Field, header []string, answer Answer) error {
	m := mapper{Stream: s, fields: fields, answer: answer, out: csv.NewWriter(s.Out), batch: make(Batch, len(fields))}
	m.header = slices.Concat(s.Keep, header)
	for range fields {
		m.codes = append(m.codes, map[string]float64{})
	}
	for _, input := range s.Inputs {
		if err := m.file(ctx, input); err != nil {
			return err
		}
	}
	m.notes.Tell("", s.Warn)
	return nil
}

type mapper struct {
	Stream
	fields []Field
	answer Answer
	out    *csv.Writer
	header []string // nil once written
	batch  Batch
	kept   []string // len(Keep) cells for each row of the batch
	notes  Tally
	// codes holds for each field the categories that were met as text.
	codes []map[string]float64
}

func (m *mapper) file(ctx context.Context, input Input) (err error) {
	reader, err := NewReader(input, m.DecimalMark)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, reader.Close()) }()
	indexes, err := reader.Indexes(slices.Concat(FieldNames(m.fields), m.Keep))
	if err != nil {
		return err
	}
	for b, err := range reader.blocks(ctx) {
		if err == nil {
			err = m.add(reader, b, indexes)
		}
		if err == nil && len(m.batch[0]) >= min(batchRows, batchCells/len(m.batch)) {
			err = m.flush()
		}
		if err != nil {
			return err
		}
	}
	for _, skipped := range reader.Skipped {
		skipped.Reason = "skipped: " + skipped.Reason
		m.notes.Merge(Tally{skipped})
	}
	return m.flush()
}

func (m *mapper) add(r *Reader, b *block, indexes []int) error {
	for _, row := range b.records {
		cells := b.cellsOf(row)
		for i := range m.fields {
			cell := cells[indexes[i]]
			value := cell.number
			if math.IsNaN(value) || m.fields[i].Type == Categorical {
				r.line = row.line
				var err error
				if value, err = m.value(i, b.bytes(cell), r); err != nil {
					return r.fault(err)
				}
			}
			m.batch[i] = append(m.batch[i], value)
		}
		for _, index := range indexes[len(m.fields):] {
			m.kept = append(m.kept, string(b.bytes(cells[index])))
		}
	}
	return nil
}

// value reads a cell the way that its field's column was read.
func (m *mapper) value(i int, raw []byte, r *Reader) (float64, error) {
	if code, known := m.codes[i][string(raw)]; known {
		return code, nil
	}
	field := &m.fields[i]
	value, holds, err := field.read(canonical(string(raw)), &r.mark)
	switch {
	case holds != aText || err != nil:
	case field.Type != Categorical:
		m.notes.Add(fmt.Sprintf("%q holds text, which counts as a gap", Shorten(field.Name)), r.Position)
	case len(m.codes[i]) < maxCategories:
		m.codes[i][string(raw)] = value
	}
	return value, err
}

func (m *mapper) flush() error {
	if m.header != nil {
		WriteRow(m.out, m.header)
		m.header = nil
	}
	if len(m.batch[0]) > 0 {
		answers, err := m.answer(m.batch)
		if err != nil {
			return err
		}
		var row []string
		for i, cells := range answers {
			row = append(append(row[:0], m.kept[i*len(m.Keep):(i+1)*len(m.Keep)]...), cells...)
			WriteRow(m.out, row)
		}
	}
	for i := range m.batch {
		m.batch[i] = m.batch[i][:0]
	}
	m.kept = m.kept[:0]
	m.out.Flush()
	return m.out.Error()
}

// WriteRow escapes cells in place and writes them. It leaves errors to the writer, which keeps the first until it is asked.
func WriteRow(out *csv.Writer, cells []string) {
	for i, cell := range cells {
		cells[i] = Escape(cell)
	}
	_ = out.Write(cells)
}
