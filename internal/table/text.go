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
	if l.afterCR || bytes.IndexByte(p[:n], '\r') >= 0 {
		kept := 0
		for _, b := range p[:n] {
			paired := l.afterCR && b == '\n'
			if l.afterCR = b == '\r'; l.afterCR {
				b = '\n'
			}
			if !paired {
				p[kept] = b
				kept++
			}
		}
		n = kept
	}
	if last := bytes.LastIndexByte(p[:n], '\n'); last >= 0 {
		l.run = n - last
	} else if l.run += n; l.run > maxLineBytes {
		return 0, errors.New("a line is longer than 1 MiB")
	}
	return n, err
}
