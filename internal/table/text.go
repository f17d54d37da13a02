package table

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxLineBytes = 1 << 20

// Text returns the content of file as UTF-8, if it has a byte-order mark, and else as
// it is. Line ends become line feeds. It fails on a line of more than 1 MiB.
func Text(file io.Reader) io.Reader {
	return &lineFeeds{source: transform.NewReader(file, unicode.BOMOverride(transform.Nop))}
}

// lineFeeds turns CR and CRLF into LF, and bounds the length of a line.
type lineFeeds struct {
	source  io.Reader
	afterCR bool
	run     int
}

func (l *lineFeeds) Read(p []byte) (int, error) {
	n, err := l.source.Read(p)
	n = l.feed(p[:n])
	if last := bytes.LastIndexByte(p[:n], '\n'); last >= 0 {
		l.run = n - last
	} else if l.run += n; l.run > maxLineBytes {
		return 0, errors.New("a line is longer than 1 MiB")
	}
	return n, err
}

// feed changes the line ends of text in place, and returns its new length.
func (l *lineFeeds) feed(text []byte) (kept int) {
	for rest := text; len(rest) > 0; {
		if l.afterCR && rest[0] == '\n' {
			rest = rest[1:]
		}
		var line []byte
		line, rest, l.afterCR = bytes.Cut(rest, []byte("\r"))
		if kept += copy(text[kept:], line); l.afterCR {
			text[kept] = '\n'
			kept++
		}
	}
	return kept
}
