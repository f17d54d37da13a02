package trace

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/joulemap/joulemap/internal/table"
)

// files takes names and contents in turn.
func files(namesAndContents ...string) []table.Input {
	var inputs []table.Input
	for i := 0; i < len(namesAndContents); i += 2 {
		inputs = append(inputs, table.Input{Name: namesAndContents[i], Open: func() (io.ReadCloser, error) {
			return io.NopCloser(strings.NewReader(namesAndContents[i+1])), nil
		}})
	}
	return inputs
}

// read takes the options as the fields of a spec.
func read(t testing.TB, spec string, inputs []table.Input) (*Set, error) {
	t.Helper()
	var options Options
	if err := yaml.UnmarshalStrict([]byte("{"+spec+"}"), &options.TraceReading); err != nil {
		t.Fatal(err)
	}
	return Read(t.Context(), inputs, options)
}

// summary spells the first trace as its format, bin and columns, and then each
// run of bins as @position and its counts.
func summary(set *Set) string {
	t := set.Traces[0]
	text := fmt.Sprintf("%s %v %s", t.Format, set.Bin, strings.Join(t.Columns, "/"))
	for i, position := range t.Positions {
		if i == 0 || position != t.Positions[i-1]+1 {
			text += fmt.Sprintf(" @%d", position)
		}
		text += " " + strings.ReplaceAll(strings.Trim(fmt.Sprint(t.Matrix().RawRowView(i)), "[]"), " ", "/")
	}
	return text
}

// notes spells all that a set reports besides its bins.
func notes(set *Set) string {
	var lines []string
	for _, dropped := range set.Dropped {
		lines = append(lines, fmt.Sprintf("%d from %s: %s", dropped.Rows, dropped.First, dropped.Reason))
	}
	return strings.Join(append(lines, set.Warnings...), "\n")
}

// repeat joins what line returns for 0 to n-1.
func repeat(n int, line func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(line(i) + "\n")
	}
	return text.String()
}

const (
	msrLog = `128166372000000000,web,0,Read,0,4096,10
128166372009999999,web,0,Write,8192,1000,10
128166372020000000,web,0,Read,0,65536,10
`
	// blkLog has two requests and a flush. The read is merged from two, and the write is requeued.
	blkLog = `  8,0    0        1     0.000000000   700  Q   R 100 + 8 [db]
  8,0    0        2     0.000001000   700  G   R 100 + 8 [db]
  8,0    0        3     0.000002000   700  Q   R 108 + 8 [db]
  8,0    0        4     0.000003000   700  M   R 108 + 8 [db]
  8,0    0        5     0.000004000   700  U   N [db] 1
  8,0    0        6     0.000005000   700  I   R 100 + 16 [db]
  8,0    0        7     0.000006000   700  D   R 100 + 16 [db]
  8,0    0        8     1.000100000     0  C   R 100 + 16 [0]
  8,0    1        1     2.000000000   700  D FWS 900 + 8 [db]
  8,0    1        2     2.000001000   700  R FWS 900 + 8 [0]
  8,0    1        3     2.000002000   700  D FWS 900 + 8 [db]
  8,0    1        4     2.000003000   700  D  FN [db]
  8,0    1        5     2.000100000     0  C FWS 900 + 8 [0]
Total (8,0):
 Reads Queued:           2,        8KiB	 Writes Queued:           0,        0KiB
`
	ioLog = `fio version 3 iolog
20 /a add
30 /a open
100 /a read 0 4096
999999 /b write 0 8192
2000000 /a read 4096 4096
2000001 /a trim 0 4096
2000002 /a close
`
	iostatBanner = "Linux 6.1.0 (db) \t01/31/26 \t_x86_64_\t(2 CPU)\n\n"
)

// report is one of iostat's, in which sda has these rates and sdb is idle.
func report(stamp, reads, writes string) string {
	return stamp + "\navg-cpu:  %user   %idle\n           1.00   99.00\n\nDevice  r/s rareq-sz  w/s wareq-sz\n" +
		"sda  " + reads + " 8.00 " + writes + " 64.00\nsdb  0.00 0.00 0.00 0.00\n\n"
}
