package table

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// DecimalMark is the character between a number's whole part and its
// fraction. The zero value lets the file's own numbers decide.
type DecimalMark string

// The decimal marks, as spec.data.decimalMark spells them.
const (
	Point DecimalMark = "Point"
	Comma DecimalMark = "Comma"
)

var (
	pointNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}(,\d{3})+)(\.\d+)?([eE][-+]?\d+)?$`)
	commaNumber = regexp.MustCompile(`^[-+]?(\d*|[1-9]\d{0,2}(\.\d{3})+)(,\d+)?([eE][-+]?\d+)?$`)
	spacedGroup = regexp.MustCompile(`^[-+]?\d{1,3}([ '\x{a0}\x{202f}]\d{3})+([.,]\d+)?$`)
	ungroup     = strings.NewReplacer(" ", "", "'", "", "\u00a0", "", "\u202f", "")
	commaToGo   = strings.NewReplacer(".", "", ",", ".")
)

// numberStyle reads the numbers of one file, which has one decimal mark.
type numberStyle struct{ mark DecimalMark }

// learn takes the mark from whichever kind of unambiguous number is commoner.
func (s *numberStyle) learn(rows [][]string) {
	if s.mark != "" {
		return
	}
	lead := 0
	for _, cells := range rows {
		for _, cell := range cells {
			if !strings.ContainsAny(cell, ".,") {
				continue
			}
			switch cell = bare(strings.TrimSpace(cell)); {
			case pointNumber.MatchString(cell) == commaNumber.MatchString(cell):
			case pointNumber.MatchString(cell):
				lead++
			default:
				lead--
			}
			if lead >= 20 {
				s.mark = Point
				return
			}
		}
	}
	if lead > 0 {
		s.mark = Point
	} else if lead < 0 {
		s.mark = Comma
	}
}

// canonical gives one spelling to text that reads the same, such as composed and
// decomposed accents, or a no-break space and a plain one.
func canonical(cell string) string { return norm.NFKC.String(cell) }

// bare removes a percent sign, and spaces or apostrophes between thousands.
func bare(cell string) string {
	cell = strings.TrimSpace(strings.TrimSuffix(cell, "%"))
	if spacedGroup.MatchString(cell) {
		return ungroup.Replace(cell)
	}
	return cell
}

var powersOfTen = [16]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plain reads a number that has only digits, a minus and the file's decimal mark, as most do.
// Up to 15 digits, that is a quotient of two exact float64s, which is rounded correctly.
func (s *numberStyle) plain(cell string) (float64, bool) {
	text := strings.TrimPrefix(cell, "-")
	if len(text) >= len(powersOfTen) {
		if s.mark == Point && text[0]-'0' <= 9 && text[len(text)-1]-'0' <= 9 && text[4] != '-' { // not a date
			return finite(cell)
		}
		return 0, false
	}
	digits, mark := int64(0), -1
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			digits = 10*digits + int64(digit)
		} else if mark < 0 && (text[i] == '.' && s.mark == Point || text[i] == ',' && s.mark == Comma) {
			mark = i
		} else {
			return 0, false
		}
	}
	value := float64(digits)
	if mark >= 0 {
		value /= powersOfTen[len(text)-1-mark]
	}
	if len(text) < len(cell) {
		value = -value
	}
	return value, mark < len(text)-1
}

func (s *numberStyle) parse(cell string) (value float64, ok bool, err error) {
	if cell == "" || cell[0] > '9' {
		return 0, false, nil
	}
	if s.mark == Point || !strings.Contains(cell, ".") {
		if value, ok := finite(cell); ok {
			return value, true, nil
		}
	}
	cell = bare(cell)
	asPoint, asComma := pointNumber.MatchString(cell), commaNumber.MatchString(cell)
	if s.mark == "" && strings.ContainsAny(cell, ".,") {
		switch {
		case asPoint && asComma && strings.Contains(cell, ","):
			return 0, false, fmt.Errorf("the comma in %q may mark thousands or decimals; set data.decimalMark (--decimal-mark) to Point or Comma", cell)
		case asPoint:
			s.mark = Point
		case asComma:
			s.mark = Comma
		}
	}
	switch {
	case s.mark == Comma && asComma:
		value, ok = finite(commaToGo.Replace(cell))
	case s.mark != Comma && asPoint:
		value, ok = finite(strings.ReplaceAll(cell, ",", ""))
	}
	return value, ok, nil
}

// finite parses a plain decimal number. Magnitudes that float32 cannot hold
// are no measurements, and would overflow sums of squares.
func finite(cell string) (float64, bool) {
	value, err := strconv.ParseFloat(cell, 64)
	return value, err == nil && math.Abs(value) <= math.MaxFloat32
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
	if cell == "" || !strings.ContainsRune("=+-@\t\r", rune(cell[0])) {
		return cell
	}
	if number := bare(cell); pointNumber.MatchString(number) || commaNumber.MatchString(number) {
		return cell
	}
	return "'" + cell
}
