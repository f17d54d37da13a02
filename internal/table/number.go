package table

import (
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"
	"strings"
)

// DecimalMark is the character between a number's whole part and its
// fraction. The zero value lets the file's own numbers decide.
type DecimalMark string

// The decimal marks, as spec.data.decimalMark spells them.
const (
	Point DecimalMark = "Point"
	Comma DecimalMark = "Comma"
)

// doubtful is an unknown mark among semicolons, where 1.234 may well be over a thousand.
const doubtful DecimalMark = "doubtful"

func (m DecimalMark) known() bool { return m == Point || m == Comma }

// noMark can never follow a run of digits.
const noMark = '0'

func (m DecimalMark) byte() byte {
	switch m {
	case Point:
		return '.'
	case Comma:
		return ','
	}
	return noMark
}

var (
	pointNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([eE][-+]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][-+]?\d+)?$`)
	spacedGroup = regexp.MustCompile(`^[-+]?\d{1,3}([ '\x{a0}\x{202f}]\d{3})+([.,]\d+)?$`)
	ungroup     = strings.NewReplacer(" ", "", "'", "", "\u00a0", "", "\u202f", "")
	commaToGo   = strings.NewReplacer(".", "", ",", ".")
)

// learn takes an unknown mark from whichever kind of unambiguous number is commoner.
func (m *DecimalMark) learn(rows [][]string) {
	const proof = 20
	lead := 0
	for _, cells := range rows {
		for _, cell := range cells {
			if *m != "" || lead == proof || lead == -proof {
				break
			}
			var shown DecimalMark
			if strings.ContainsAny(cell, ".,") {
				if _, ok, _ := shown.parse(cell); ok && shown == Comma {
					lead--
				} else if ok && !commaNumber.MatchString(bare(cell)) {
					lead++
				}
			}
		}
	}
	if lead > 0 {
		*m = Point
	} else if lead < 0 {
		*m = Comma
	}
}

// bare removes a percent sign, and spaces or apostrophes between thousands.
func bare(cell string) string {
	cell = strings.TrimSpace(strings.TrimSuffix(cell, "%"))
	if strings.ContainsAny(cell, " '\u00a0\u202f") && spacedGroup.MatchString(cell) {
		return ungroup.Replace(cell)
	}
	return cell
}

// parse reads a number in any spelling. An unknown mark is set by the first number that has one.
func (m *DecimalMark) parse(cell string) (value float64, ok bool, err error) {
	if cell == "" || cell[0] > '9' {
		return 0, false, nil
	}
	if cell = bare(cell); *m == Point || !strings.Contains(cell, ".") {
		if value, ok := finite(cell); ok {
			return value, true, nil
		}
	}
	if !strings.ContainsAny(cell, ".,") {
		return 0, false, nil
	}
	asPoint, asComma := pointNumber.MatchString(cell), commaNumber.MatchString(cell)
	if !m.known() {
		switch {
		case asPoint && asComma && (*m == doubtful || strings.Contains(cell, ",")):
			return 0, false, fmt.Errorf("the separator in %q may mark thousands or decimals; set data.decimalMark (--decimal-mark) to Point or Comma", cell)
		case asPoint:
			*m = Point
		case asComma:
			*m = Comma
		}
	}
	switch {
	case *m == Comma && asComma:
		value, ok = finite(commaToGo.Replace(cell))
	case *m == Point && asPoint:
		value, ok = finite(strings.ReplaceAll(cell, ",", ""))
	}
	return value, ok, nil
}

// Spell writes a number in full, with no exponent.
func Spell(number float64) string { return strconv.FormatFloat(number, 'f', -1, 64) }

// finite parses a plain decimal number. Magnitudes that float32 cannot hold
// are no measurements, and would overflow sums of squares.
func finite(cell string) (float64, bool) {
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil && math.Abs(value) <= math.MaxFloat32
}

var powersOfTen = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

// plainNumber reads what most numbers are: a minus, digits, a decimal mark and an exponent.
// It returns where these end, and NaN if they make no number. The text must end with a line feed.
func plainNumber(text []byte, start int, mark byte) (value float64, end int) {
	first, sign := start, uint64(0)
	if text[start] == '-' {
		first, sign = start+1, 1<<63
	}
	digits, end := digitRun(text, first, 0)
	last := first // where the last run of digits starts
	if text[end] == mark {
		last = end + 1
		digits, end = digitRun(text, last, digits)
	}
	switch {
	case end == last:
		return gap, end
	case end-first-min(last-first, 1) >= len(powersOfTen) || text[end]|' ' == 'e':
		return longNumber(text, start, end)
	case last == first:
		value = float64(digits)
	case digits < 1<<53: // both are exact as float64, so their quotient is rounded correctly
		value = float64(int64(digits)) / float64(powersOfTen[end-last])
	default:
		value = quotient(digits, powersOfTen[end-last])
	}
	return math.Float64frombits(math.Float64bits(value) | sign), end
}

// digitRun appends the digits at a place to value, and returns where they end.
func digitRun(text []byte, at int, value uint64) (uint64, int) {
	for ; text[at]-'0' <= 9; at++ {
		value = 10*value + uint64(text[at]-'0')
	}
	return value, at
}

// longNumber finishes a plain number that has too many digits for 64 bits, or an exponent.
func longNumber(text []byte, start, end int) (float64, int) {
	if text[end]|' ' == 'e' {
		if end++; text[end] == '-' || text[end] == '+' {
			end++
		}
		_, end = digitRun(text, end, 0)
	}
	if value, ok := finite(strings.Replace(string(text[start:end]), ",", ".", 1)); ok {
		return value, end
	}
	return gap, end
}

// quotient rounds a/b correctly: it takes over 60 bits of it, and sets the last if more would follow.
func quotient(a, b uint64) float64 {
	shiftA, shiftB := bits.LeadingZeros64(a), bits.LeadingZeros64(b)
	a <<= shiftA
	q, rest := bits.Div64(a>>2, a<<62, b<<shiftB)
	return math.Ldexp(float64(int64(q|min(rest, 1))), shiftB-shiftA-62)
}
