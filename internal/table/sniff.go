package table

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode"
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

// sniff picks the delimiter under which most records have the same number of
// cells, and takes the first record that fills most of them for the header.
func sniff(sample []byte) (layout, error) {
	if len(bytes.TrimSpace(sample)) == 0 {
		return layout{}, errors.New("the file is empty")
	}
	if bytes.HasPrefix(sample, []byte("PK\x03\x04")) {
		return layout{}, errors.New("this is a zip archive or a spreadsheet; export it as CSV")
	}
	best := layout{delimiter: ','}
	records, width, votes := sampleOf(sample, ','), 1, 0
	// Commas come last, so that they lose a tie: they also occur inside numbers.
	for _, delimiter := range []byte{'\t', ';', '|', ','} {
		if bytes.IndexByte(sample, delimiter) < 0 {
			continue
		}
		candidate := sampleOf(sample, delimiter)
		if w, v := commonestWidth(candidate); w > 1 && v > votes {
			best.delimiter, records, width, votes = delimiter, candidate, w, v
		}
	}
	best.header = slices.IndexFunc(records, func(cells []string) bool {
		return 2*filled(cells) > width && (len(cells) >= width-1 || width == 1) && !isComment(cells, width)
	})
	if best.header < 0 {
		return layout{}, errors.New("found no header: this is not a table of delimited text")
	}
	best.rows = records[best.header+1:]
	return best, nil
}

// hasUnits reports whether the first row gives units: below it, two or more columns
// are numbers, and it has a word in one of them and a number in none.
func (l layout) hasUnits() bool {
	const proof = 3 // rows
	if len(l.rows) <= proof {
		return false
	}
	isNumber := func(cell string) bool {
		_, ok, ambiguous := new(numberStyle).parse(cell)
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

func isComment(cells []string, width int) bool {
	return len(cells) != width && strings.HasPrefix(cells[0], "#")
}

// sampleOf reads the first records. One that is malformed stands as a single
// cell, so that indexes match those of the real pass, which reports it.
func sampleOf(sample []byte, delimiter byte) [][]string {
	var sampled [][]string
	for records := newRecords(bufio.NewReader(bytes.NewReader(sample)), delimiter); len(sampled) < sampleRecords; {
		cells, err := records.read()
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			cells = []string{""}
		}
		sampled = append(sampled, slices.Clone(cells))
	}
	return sampled
}

func commonestWidth(records [][]string) (width, votes int) {
	counts := map[int]int{}
	for _, cells := range records {
		n := len(cells)
		if counts[n]++; counts[n] > votes || counts[n] == votes && n > width {
			width, votes = n, counts[n]
		}
	}
	return width, votes
}

// columnNames checks a header and names its unnamed columns.
func columnNames(cells []string) ([]string, error) {
	for len(cells) > 1 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) > maxColumns {
		return nil, fmt.Errorf("%d columns; the limit is %d", len(cells), maxColumns)
	}
	names, seen, numbers := make([]string, len(cells)), map[string]bool{}, 0
	for i, cell := range cells {
		// Data frames name their columns 0, 1, 2 and so on by default.
		if _, err := strconv.ParseFloat(cell, 64); err == nil && cell != strconv.Itoa(i) && cell != strconv.Itoa(i-1) {
			numbers++
		}
		if names[i] = strings.Clone(cell); cell == "" {
			names[i] = fmt.Sprintf("unnamed_%d", i+1)
		}
	}
	if 2*numbers > len(cells) {
		return nil, errors.New("the first row holds numbers; add a header with the column names")
	}
	for _, name := range names {
		if seen[name] {
			return nil, fmt.Errorf("two columns are called %q", name)
		}
		seen[name] = true
	}
	return names, nil
}

// Key reduces a column name to its letters and digits, in lower case. Names
// with equal keys mean the same column.
func Key(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

// Find returns the index of name among names: the exact spelling, or else the
// only one with the same [Key].
func Find(names []string, name string) (int, error) {
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	key := Key(name)
	same := func(other string) bool { return Key(other) == key }
	i := slices.IndexFunc(names, same)
	if i < 0 || key == "" {
		return -1, fmt.Errorf("no column %q among %s", name, List(names))
	}
	if j := slices.IndexFunc(names[i+1:], same); j >= 0 {
		return -1, fmt.Errorf("%q could mean the column %q or %q", name, names[i], names[i+1+j])
	}
	return i, nil
}

// List joins names for a message, leaving out the tail of a long list.
func List(names []string) string {
	const most = 30
	shown := make([]string, min(len(names), most))
	for i := range shown {
		shown[i] = Shorten(names[i])
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// Shorten cuts text from a file to a length that suits a message or a status.
func Shorten(text string) string {
	const most = 100
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "..."
}
