package trace

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

// startBytes is how much of a file its format is told from.
const startBytes = 4 << 10

// lineFormats are the formats that are not tables with a header.
var lineFormats = []struct {
	format v1alpha1.TraceFormat
	sign   *regexp.Regexp
	read   func(*builder, *lines) error
}{
	{v1alpha1.FormatFioIOLog, regexp.MustCompile(`(?m)^fio version \d+ iolog`), readIOLog},
	{v1alpha1.FormatFioLog, regexp.MustCompile(`\A(\s*(#.*)?\n)*\d+(, \d+){3}`), readFioLog},
	{v1alpha1.FormatMSR, regexp.MustCompile(`(?mi)^"?1\d{17}[",;\t ]+[^,;\n]+[",;\t ]+\d+[",;\t ]+(read|write)`), readMSR},
	{v1alpha1.FormatBlkparse, regexp.MustCompile(`(?m)^ *\d+,\d+ +\d+ +\d+ +\d+\.\d{9} +\d+ +[A-Za-z]`), readBlkparse},
	{v1alpha1.FormatIostat, regexp.MustCompile(`(?m)^Device:? .*\b(r/s|tps) |^ +(r/s|tps) .* Device$`), readIostat},
}

// readFile adds one file to the trace.
func (b *builder) readFile(ctx context.Context, input table.Input) (err error) {
	file, err := input.Open()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	b.file = input.Name
	content := bufio.NewReaderSize(file, 2*startBytes)
	raw, err := content.Peek(2 * startBytes)
	if err != nil && !errors.Is(err, io.EOF) {
		return fmt.Errorf("%s: %w", b.file, err)
	}
	if bytes.HasPrefix(raw, []byte("\x07tae")) || bytes.HasPrefix(raw, []byte("eat\x07")) {
		return fmt.Errorf("%s is a binary blktrace file; convert it with: blkparse -i %[1]s -o trace.txt", b.file)
	}
	start, _ := io.ReadAll(io.LimitReader(table.Text(bytes.NewReader(raw)), startBytes)) // the full pass reports faults
	if len(raw) < startBytes && len(bytes.TrimSpace(start)) == 0 {
		return nil
	}
	var seen v1alpha1.TraceFormat
	for _, f := range lineFormats {
		if seen == "" && f.sign.Match(start) {
			seen = f.format
		}
	}
	if b.Format != "" && seen != "" && seen != b.Format && seen != v1alpha1.FormatMSR {
		return fmt.Errorf("%s looks like %s, but spec.format is %s", b.file, seen, b.Format)
	}
	for _, f := range lineFormats {
		if f.format == cmp.Or(b.Format, seen) {
			l := newLines(ctx, b.file, content)
			b.where = l.where
			return cmp.Or(f.read(b, l), l.err())
		}
	}
	return b.readTable(ctx, content)
}
