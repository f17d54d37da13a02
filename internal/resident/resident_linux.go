// Package resident keeps a long-running process small.
package resident

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"golang.org/x/sys/unix"
)

// ShedStartUp gives back what only start-up needed. All commands share one
// program, whose packages initialise themselves in every process and so
// map in most of the file. Pages that are used again come back by themselves.
func ShedStartUp() error {
	debug.FreeOSMemory()
	maps, err := os.ReadFile("/proc/self/smaps")
	if err != nil {
		return err
	}
	var start, end uintptr
	var readOnlyFile bool
	for line := range strings.Lines(string(maps)) {
		fields := strings.Fields(line)
		if len(fields) >= 5 && !strings.HasSuffix(fields[0], ":") {
			_, err := fmt.Sscanf(fields[0], "%x-%x", &start, &end)
			readOnlyFile = err == nil && (fields[1] == "r-xp" || fields[1] == "r--p") && fields[4] != "0"
		}
		// A mapping that has been written to, as by a dynamic linker, differs from its file.
		if readOnlyFile && len(fields) == 3 && fields[0] == "Anonymous:" && fields[1] == "0" {
			if _, _, errno := unix.Syscall(unix.SYS_MADVISE, start, end-start, unix.MADV_DONTNEED); errno != 0 {
				return errno
			}
		}
	}
	return nil
}
