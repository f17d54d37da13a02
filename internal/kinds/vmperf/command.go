package vmperf

import (
	"context"
	"fmt"
	"math"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/joulemap/joulemap/internal/table"
)

// tail keeps the end of what is written to it.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	const most = 4096
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-most):]
	return len(p), nil
}

func (t *tail) lastLine() string {
	text := strings.TrimSpace(string(*t))
	return strings.TrimSpace(text[strings.LastIndexAny(text, "\r\n")+1:])
}

// runCommand runs a user's benchmark, and returns the number on its last line.
func runCommand(ctx context.Context, words []string, p point) (float64, error) {
	var output, complaint tail
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env = append(os.Environ(), fmt.Sprint("JOULEMAP_THREADS=", p.threads()), fmt.Sprint("JOULEMAP_MEMORY_BYTES=", p.memory.Value()))
	command.Stdout, command.Stderr = &output, &complaint
	command.WaitDelay = time.Second // a child that it leaves behind may hold the output open
	if err := command.Run(); command.ProcessState == nil {
		return 0, fmt.Errorf("spec.data.benchmark.command: %w", err)
	} else if !command.ProcessState.Success() {
		return 0, fmt.Errorf("spec.data.benchmark.command: %w: %q", err, table.Shorten(complaint.lastLine()))
	}
	score, err := strconv.ParseFloat(output.lastLine(), 64)
	if err != nil || !(math.Abs(score) <= math.MaxFloat32) {
		return 0, fmt.Errorf("spec.data.benchmark.command: its last line must be one number, but is %q", table.Shorten(output.lastLine()))
	}
	return score, nil
}
