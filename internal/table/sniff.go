package table

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
)

const (
	sampleBytes   = 256 << 10
	sampleRecords = 200
)

// layout is what the start of a file shows about its form.
type layout struct {
	delimiter byte
	header    int        // index of the header among the records
	rows      [][]string // the sampled records below the header
}

// sniff picks the delimiter under which most records have the same number of cells,
// and takes the first record that fills most of them for the header. It works in b.
func sniff(sample []byte, b *block) (layout, error) {
	if len(bytes.TrimSpace(sample)) == 0 {
		return layout{}, errors.New("the file is empty")
	}
	if bytes.HasPrefix(sample, []byte("PK\x03\x04")) {
		return layout{}, errors.New("this is a zip archive or a spreadsheet; export it as CSV")
	}
	best, width, votes := layout{delimiter: ','}, 1, 0
	// Commas come last, so that they lose a tie: they also occur inside numbers.
	var tried byte
	for _, delimiter := range []byte{'\t', ';', '|', ','} {
		if bytes.IndexByte(sample, delimiter) < 0 {
			continue
		}
		b.splitCopy(sample, delimiter, sampleRecords)
		tried = delimiter
		if w, v := commonestWidth(b.records); w > 1 && v > votes {
			best.delimiter, width, votes = delimiter, w, v
		}
	}
	if tried != best.delimiter {
		b.splitCopy(sample, best.delimiter, sampleRecords)
	}
	best.header = slices.IndexFunc(b.records, func(r record) bool {
		cells := b.cellsOf(r)
		comment := len(cells) != width && bytes.HasPrefix(b.bytes(cells[0]), []byte("#"))
		return 2*filled(cells) > width && (len(cells) >= width-1 || width == 1) && !comment
	})
	switch {
	case best.header < 0 && b.malformed != nil:
		return layout{}, fmt.Errorf("line %d: %w", b.lines+1, b.malformed)
	case best.header < 0:
		return layout{}, errors.New("found no header: this is not a table of delimited text")
	}
	for _, row := range b.records[best.header+1:] {
		best.rows = append(best.rows, b.strings(make([]string, 0, row.width), b.cellsOf(row)))
	}
	return best, nil
}

// splitCopy splits the first records of a text, and leaves the text as it is.
func (b *block) splitCopy(text []byte, delimiter byte, most int) int {
	b.text = append(b.text[:0], text...)
	return b.split(syntax{delimiter, Point}, most)
}

// hasUnits reports whether the first row gives units: below it, two or more columns
// are numbers, and it has a word in one of them and a number in none.
func (l layout) hasUnits() bool {
	const proof = 3 // rows
	if len(l.rows) <= proof {
		return false
	}
	isNumber := func(cell string) bool {
		_, ok, ambiguous := new(DecimalMark).parse(cell)
		return ok || ambiguous != nil
	}
	numeric, words := 0, 0
	for i, cell := range l.rows[0] {
		if isNumber(cell) {
			return false
		}
		if !slices.ContainsFunc(l.rows[1:proof+1], func(cells []string) bool { return i >= len(cells) || !isNumber(cells[i]) }) {
			if numeric++; !isGap(cell) {
				words++
			}
		}
	}
	return numeric >= 2 && words > 0
}

func commonestWidth(records []record) (width, votes int) {
	counts := map[int]int{}
	for _, r := range records {
		n := int(r.width)
		if counts[n]++; counts[n] > votes || counts[n] == votes && n > width {
			width, votes = n, counts[n]
		}
	}
	return width, votes
}
