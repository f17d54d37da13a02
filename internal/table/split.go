package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"math/bits"
)

// block is a run of whole records of one file, cut into cells.
type block struct {
	text    []byte
	cells   []cell
	records []record
	// lines counts those that the records and the empty lines among them take.
	lines int32
	// malformed is the fault of the record after these, and ended what stopped the file here.
	malformed, ended error
	// ready is closed once the text is split.
	ready chan struct{}
}

// cell is a stretch of a block's text, without quotes and spaces around it.
type cell struct {
	// number is NaN unless the cell is one that [plainNumber] reads.
	number     float64
	start, end int32
}

// record is a stretch of a block's cells.
type record struct{ first, width, line int32 }

func (b *block) cellsOf(r record) []cell { return b.cells[r.first:][:r.width] }

func (b *block) bytes(c cell) []byte { return b.text[c.start:c.end] }

// strings appends the text of each cell.
func (b *block) strings(texts []string, cells []cell) []string {
	start := cells[0].start
	all := string(b.text[start:max(start, cells[len(cells)-1].end)])
	for _, c := range cells {
		texts = append(texts, all[c.start-start:c.end-start])
	}
	return texts
}

func filled(cells []cell) (count int) {
	for _, c := range cells {
		if c.end > c.start {
			count++
		}
	}
	return count
}

// syntax is how a file is punctuated.
type syntax struct {
	delimiter byte
	mark      DecimalMark
}

var (
	errOpenQuote  = errors.New("a quote is not closed")
	errInnerQuote = errors.New(`a quote stands inside a cell; put the cell in quotes, and write its own as ""`)
)

// split cuts text, which ends with a line feed, into at most so many records, and
// returns the bytes that they took. It reads numbers on the way, as a second pass
// over the cells would cost as much again. Quotes are as in RFC 4180.
func (b *block) split(s syntax, most int) int {
	text := append(b.text, "overhang"...)[:len(b.text)] // for words that are read past the end
	b.text, b.cells, b.records, b.lines, b.malformed = text, b.cells[:0], b.records[:0], 0, nil
	cells, mark := b.cells, s.mark.byte()
	if mark == s.delimiter {
		mark = noMark
	}
	at := 0
	for at < len(text) && len(b.records) < most {
		if text[at] == '\n' {
			at, b.lines = at+1, b.lines+1
			continue
		}
		first, line := len(cells), b.lines+1
		for last := false; !last; at++ {
			c, end := cell{number: gap, start: int32(at)}, at
			if text[at]-'-' <= '9'-'-' {
				c.number, end = plainNumber(text, at, mark)
			}
			if text[end] != s.delimiter && text[end] != '\n' {
				for found := 8; found == 8; end += found {
					found = firstStop(binary.LittleEndian.Uint64(text[end:end+8]), s.delimiter)
				}
				c.number = gap
			}
			if c.end = int32(end); math.IsNaN(c.number) && (text[end] == '"' || end > at && (maybeSpace(text[at]) || maybeSpace(text[end-1]))) {
				if c, end = b.wrappedCell(at, s); b.malformed != nil {
					return at
				}
			}
			cells, at, last = append(cells, c), end, text[end] == '\n'
		}
		b.cells, b.lines = cells, b.lines+1
		b.records = append(b.records, record{int32(first), int32(len(cells) - first), line})
	}
	return at
}

// firstStop returns the place among eight bytes of the first delimiter, line feed or quote, or 8.
func firstStop(word uint64, delimiter byte) int {
	const ones = 0x0101010101010101
	ends, feeds, quotes := word^ones*uint64(delimiter), word^ones*'\n', word^ones*'"'
	return int(uint(bits.TrailingZeros64(((ends-ones)&^ends|(feeds-ones)&^feeds|(quotes-ones)&^quotes)&(ones<<7))) / 8)
}

// maybeSpace holds for the bytes of multi-byte spaces too, which are negative if signed.
func maybeSpace(b byte) bool { return int8(b) <= ' ' }

// wrappedCell reads a cell with quotes or spaces, and returns the place of its delimiter.
func (b *block) wrappedCell(at int, s syntax) (c cell, stop int) {
	start := b.pastSpaces(at)
	var content []byte
	if b.text[start] == '"' {
		content, stop = b.unquote(start)
		if stop = b.pastSpaces(stop); b.malformed == nil && b.text[stop] != s.delimiter && b.text[stop] != '\n' {
			b.malformed = errInnerQuote
		}
	} else {
		// Here quotes are text, if they come in pairs.
		for stop = start; b.text[stop] != s.delimiter && b.text[stop] != '\n'; {
			stop++
		}
		if content = b.text[start:stop]; bytes.Count(content, []byte(`"`))%2 == 1 {
			b.malformed = errInnerQuote
		}
	}
	if content = bytes.TrimSpace(content); len(content) == 0 {
		return cell{gap, int32(start), int32(start)}, stop
	}
	start = cap(b.text) - cap(content)
	number, end := plainNumber(b.text, start, s.mark.byte())
	if end != start+len(content) {
		number = gap
	}
	return cell{number, int32(start), int32(start + len(content))}, stop
}

func (b *block) pastSpaces(at int) int {
	for b.text[at] == ' ' {
		at++
	}
	return at
}

// unquote returns what a quote encloses, and the place after its partner. Doubled quotes are made single in place.
func (b *block) unquote(open int) (content []byte, end int) {
	content, end = b.text[open+1:open+1], open+1
	for {
		length := bytes.IndexByte(b.text[end:], '"')
		if length < 0 {
			b.malformed = errOpenQuote
			return nil, open
		}
		content, end = append(content, b.text[end:end+length]...), end+length+1
		if b.text[end] != '"' {
			b.lines += int32(bytes.Count(content, []byte("\n")))
			return content, end
		}
		content, end = append(content, '"'), end+1
	}
}
