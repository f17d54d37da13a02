package table

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// gap is the value of a cell that has none.
var gap = math.NaN()

// content is what a cell holds.
type content uint8

const (
	aGap content = iota
	aNumber
	aDate
	aText
)

// canonical gives one spelling to text that reads the same, such as composed and
// decomposed accents, or a no-break space and a plain one.
func canonical(cell string) string { return norm.NFKC.String(cell) }

// interpret returns what a canonical cell holds, with its number or its seconds since 1970.
func interpret(cell string, mark *DecimalMark) (float64, content, error) {
	if isGap(cell) {
		return gap, aGap, nil
	}
	if moment, ok := Time(cell); ok {
		return float64(moment.UnixMicro()) / 1e6, aDate, nil
	}
	value, ok, err := mark.parse(cell)
	if !ok {
		return gap, aText, err
	}
	return value, aNumber, nil
}

var gapWords = []string{"na", "n/a", "nan", "null", "nil", "undefined", "-", "--", "?", "inf", "+inf", "-inf", "infinity", "-infinity"}

// isGap reports whether a cell stands for a missing value.
func isGap(cell string) bool {
	if cell == "" || cell[0] == '#' && strings.ContainsAny(cell, "!/?") { // #N/A, #DIV/0!
		return true
	}
	return slices.ContainsFunc(gapWords, func(word string) bool {
		return len(word) == len(cell) && strings.EqualFold(word, cell)
	})
}

// Escape keeps text from being run as a formula when a spreadsheet opens it.
func Escape(cell string) string {
	if cell == "" || strings.IndexByte("=+-@\t\r", cell[0]) < 0 {
		return cell
	}
	if _, ok := finite(cell); ok || pointNumber.MatchString(bare(cell)) || commaNumber.MatchString(bare(cell)) {
		return cell
	}
	return "'" + cell
}
