package table

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"errors"
	"math/bits"
	"strings"
)

// records splits text into records of trimmed cells. encoding/csv reads those
// that have quotes. The others need no parser, and are cut three times as fast.
type records struct {
	text      *bufio.Reader
	quoted    *csv.Reader // reads from text too, and no further than its record
	delimiter byte
	cells     []string
	// first and last are the lines of the latest record.
	first, last int
}

func newRecords(text *bufio.Reader, delimiter byte) *records {
	quoted := csv.NewReader(text)
	quoted.Comma = rune(delimiter)
	quoted.FieldsPerRecord = -1
	quoted.TrimLeadingSpace = delimiter != '\t'
	quoted.ReuseRecord = true
	return &records{text: text, quoted: quoted, delimiter: delimiter}
}

// read returns the next record that is not an empty line. The slice is reused.
func (r *records) read() ([]string, error) {
	for {
		r.last++
		r.first = r.last
		buffered, _ := r.text.Peek(r.text.Buffered())
		end := bytes.IndexByte(buffered, '\n')
		if len(buffered) == 0 {
			if _, err := r.text.Peek(1); err != nil {
				return nil, err
			}
			r.last--
			continue
		}
		if end < 0 || bytes.IndexByte(buffered[:end], '"') >= 0 {
			return r.readQuoted()
		}
		_, _ = r.text.Discard(end + 1) // they are buffered, and stay in place until the next read
		if end > 0 {
			return r.split(buffered[:end]), nil
		}
	}
}

func (r *records) readQuoted() ([]string, error) {
	cells, err := r.quoted.Read()
	if parse, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, parse.Err // its line numbers leave out the lines that it did not read
	}
	for i, cell := range cells {
		r.last += strings.Count(cell, "\n")
		cells[i] = strings.TrimSpace(cell)
	}
	return cells, err
}

// split finds the delimiters eight bytes at a time.
func (r *records) split(line []byte) []string {
	const ones, lows = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	text, cells, start, at := string(line), r.cells[:0], 0, 0
	for ; at+8 <= len(line); at += 8 {
		word := binary.LittleEndian.Uint64(line[at:]) ^ ones*uint64(r.delimiter)
		for zeros := ^((word&lows + lows) | word | lows); zeros != 0; zeros &= zeros - 1 {
			end := at + bits.TrailingZeros64(zeros)/8
			cells, start = append(cells, trim(text[start:end])), end+1
		}
	}
	for ; at < len(line); at++ {
		if line[at] == r.delimiter {
			cells, start = append(cells, trim(text[start:at])), at+1
		}
	}
	cells = append(cells, trim(text[start:]))
	r.cells = cells
	return cells
}

func trim(cell string) string {
	// As signed bytes, those of multi-byte spaces are negative.
	if cell != "" && int8(cell[0]) > ' ' && int8(cell[len(cell)-1]) > ' ' {
		return cell
	}
	return strings.TrimSpace(cell)
}
