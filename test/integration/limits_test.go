package integration

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/test/harness"
)

// lines writes a header and this many lines, or lines without end for -1.
func lines(header string, count int, line func(i int) string) func(io.Writer) {
	return func(w io.Writer) {
		_, err := io.WriteString(w, header)
		for i := 0; i != count && err == nil; i++ {
			_, err = io.WriteString(w, line(i))
		}
	}
}

func always(text string) func(int) string { return func(int) string { return text } }

// wide writes a table of this many columns beside power_w.
func wide(columns int) func(io.Writer) {
	cells := func(first string, cell func(column int) string) string {
		all := []string{first}
		for column := range columns {
			all = append(all, cell(column))
		}
		return strings.Join(all, ",") + "\n"
	}
	return lines(cells("power_w", func(column int) string { return fmt.Sprint("c", column) }), 20, func(row int) string {
		return cells(fmt.Sprint(100+row), func(column int) string { return fmt.Sprint(row * (column + 1)) })
	})
}

// Some inputs have no end, so that only a refusal can end the test.
func TestEachLimitRefusesUnderAMemoryCap(t *testing.T) {
	t.Parallel()
	const energy, workload, performance, edge = "EnergyModel", "WorkloadTrace", "VMPerformanceModel", "EdgeClusterJob"
	named := lines("cpu,name,power_w\n", 10_000, func(i int) string { return fmt.Sprintf("%d,n%d,%d\n", i%100, i%1000, 100+i%100) })
	endlessLine := lines("power_w,b\n1,2\n", -1, always("0123456789"))
	for name, c := range map[string]struct {
		kind, spec string
		input      func(io.Writer)
		refusal    string
		capMiB     int
	}{
		"a line":            {energy, "", endlessLine, "longer than 1 MiB", 256},
		"a line of a trace": {workload, "", endlessLine, "longer than 1 MiB", 256},
		"a line of points":  {edge, "", endlessLine, "longer than 1 MiB", 256},
		"an open quote":     {energy, "", lines("power_w,b\n1,2\n3,\"4\n", -1, always("5,6\n")), "quote", 256},
		"columns":           {edge, "", wide(4096), "the limit is 4096", 256},
		"features":          {energy, "", wide(513), "the limit is 512", 256},
		"columns of counts": {workload, "", wide(20), "1 to 16", 256},
		"classes":           {energy, "classColumn: name", named, "64", 256},
		"groups":            {energy, "groupBy: name", named, "64", 256},
		"rows":              {edge, "", lines("a\n", -1, always(strings.Repeat("1\n2\n", 1024))), "more than 50000000 rows", 2048},
		"bins":              {workload, "", lines("second\n", 100_000, func(i int) string { return fmt.Sprintln(i * 1000) }), "20 million counts", 512},
		"trees":             {performance, "target: a, forest: {trees: 5001}", named, "spec.forest.trees", 256},
		"states":            {workload, "states: 33", named, "spec.states", 256},
		"a list":            {performance, "target: a, predict: [" + questions(101) + "]", named, "at most 100", 256},
	} {
		t.Run(name, func(t *testing.T) {
			manifest := filepath.Join(t.TempDir(), "resource.yaml")
			harness.Must(t, os.WriteFile(manifest, fmt.Appendf(nil, "apiVersion: joulemap.dev/v1alpha1\nkind: %s\nmetadata: {name: a}\nspec: {%s}\n", c.kind, c.spec), 0o600))
			// Each thread's stack counts against the cap too, so their number is fixed.
			command := exec.CommandContext(t.Context(), "sh", "-c", fmt.Sprintf(`ulimit -d %d && GOMAXPROCS=2 exec "$@"`, c.capMiB<<10),
				"-", cluster.Binary, "train", "-f", manifest, "--data", "-")
			stdin, err := command.StdinPipe()
			harness.Must(t, err)
			go func() {
				buffered := bufio.NewWriter(stdin)
				c.input(buffered)
				_, _ = buffered.Flush(), stdin.Close() // a refusal breaks the pipe
			}()
			printed, err := command.CombinedOutput()
			if text := string(printed); err == nil || !strings.HasPrefix(text, "joulemap: ") || !strings.Contains(text, c.refusal) || len(text) > 1000 {
				t.Errorf("got %v and %.1000q, want a short refusal with %q", err, text, c.refusal)
			}
		})
	}
}

func questions(count int) string {
	var list strings.Builder
	lines("", count, func(i int) string { return fmt.Sprintf("{name: q%d, features: {a: 1}},", i) })(&list)
	return list.String()
}
