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
	var last time.Time
	return func(phase string, done, total int) {
		if time.Since(last) >= 100*time.Millisecond {
			last = time.Now()
			filled := min(width, width*done/max(total, 1))
			_, _ = fmt.Fprintf(out, "%s[%-*s] %d/%d %.36s", clearLine, width, strings.Repeat("=", filled), done, total, phase)
		}
	}, func() { _, _ = io.WriteString(out, clearLine) }
}
