package trace

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math/bits"

	"github.com/joulemap/joulemap/internal/table"
)

// checkEvery is the number of lines between looks at the context.
const checkEvery = 1 << 14

// lines streams a file that a program wrote, a record on each line.
type lines struct {
	cancelled func() error
	file      string
	scanner   *bufio.Scanner
	number    int
	// fields are the parts of the current line, which is never blank.
	fields [][]byte
}

func newLines(ctx context.Context, file string, content io.Reader) *lines {
	scanner := bufio.NewScanner(table.Text(content))
	scanner.Buffer(make([]byte, 64<<10), 4<<20) // table.Text refuses a long line first
	return &lines{cancelled: func() error { return context.Cause(ctx) }, file: file, scanner: scanner}
}

// separators marks the bytes that fields end at.
type separators [256]bool

var (
	spaces = &separators{' ': true, '\t': true}
	commas = &separators{' ': true, '\t': true, ',': true, ';': true, '"': true}
)

// next moves to the next line that is not blank, and splits it.
func (l *lines) next(between *separators) bool {
	for l.scanner.Scan() {
		if l.number++; l.number%checkEvery == 0 && l.cancelled() != nil {
			return false
		}
		line, fields := l.scanner.Bytes(), l.fields[:0]
		for at := 0; at < len(line); at++ {
			start := at
			for at < len(line) && !between[line[at]] {
				at++
			}
			if at > start {
				fields = append(fields, line[start:at])
			}
		}
		if l.fields = fields; len(fields) > 0 {
			return true
		}
	}
	return false
}

func (l *lines) where() string { return fmt.Sprintf("%s line %d", l.file, l.number) }

// err says why next stopped before the end of the file, if it did.
func (l *lines) err() error {
	if err := l.scanner.Err(); err != nil {
		return fmt.Errorf("%s after line %d: %w", l.file, l.number, err)
	}
	return l.cancelled()
}

type text interface{ string | []byte }

// maxNumber keeps the sum or difference of two times within 64 bits. In Unix
// nanoseconds it is in the year 2116.
const maxNumber = 1<<62 - 1

// whole reads a number that is all digits.
func whole[T text](digits T) (int64, bool) {
	var value uint64
	for i := range len(digits) {
		digit := digits[i] - '0'
		if digit > 9 {
			return 0, false
		}
		value = 10*value + uint64(digit)
	}
	return int64(value), len(digits) > 0 && len(digits) < 20 && value <= maxNumber
}

var powersOfTen = [...]int64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9}

// nanoseconds reads a decimal number of units of at most a second. A float64
// would put some requests of a Unix time in the wrong bin.
func nanoseconds[T text](number T, unit int64) (int64, bool) {
	var value uint64
	point := 0
	for ; point < len(number) && number[point]-'0' <= 9; point++ {
		value = 10*value + uint64(number[point]-'0')
	}
	overflow, value := bits.Mul64(value, uint64(unit))
	if point == 0 || point >= 20 || overflow != 0 || value >= maxNumber-1e9 {
		return 0, false
	}
	if point == len(number) {
		return int64(value), true
	}
	digits := number[point+1:]
	kept := min(len(digits), len(powersOfTen)-1)
	fraction, ok := whole(digits[:kept])
	if kept < len(digits) {
		_, rest := whole(digits[kept:])
		ok = ok && rest
	}
	return int64(value) + fraction*powersOfTen[9-kept]*unit/1e9, ok && number[point] == '.'
}
