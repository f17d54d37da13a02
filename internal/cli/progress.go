package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"
)

// progressBar returns a callback that draws on a terminal and is silent
// elsewhere, and a function that wipes what it drew.
func progressBar(out io.Writer) (report func(phase string, done, total int), wipe func()) {
	if file, ok := out.(*os.File); !ok || !term.IsTerminal(int(file.Fd())) {
		return func(string, int, int) {}, func() {}
	}
	const width, clearLine = 30, "\r\x1b[K"
	report = throttled(100*time.Millisecond, func(phase string, done, total int) {
		filled := min(width, width*done/max(total, 1))
		_, _ = fmt.Fprintf(out, "%s[%-*s] %d/%d %.36s", clearLine, width, strings.Repeat("=", filled), done, total, phase)
	})
	return report, func() { _, _ = io.WriteString(out, clearLine) }
}

// throttled passes on the first report, and then at most one in each period.
func throttled(period time.Duration, report func(phase string, done, total int)) func(string, int, int) {
	var last time.Time
	return func(phase string, done, total int) {
		if time.Since(last) >= period {
			last = time.Now()
			report(phase, done, total)
		}
	}
}
