package trace

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/table"
)

func mustRead(t testing.TB, spec string, inputs []table.Input) *Set {
	t.Helper()
	set, err := read(t, spec, inputs)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestEachFileIsATrace(t *testing.T) {
	const counts = "second,reads\n0,1\n1,2\n"
	set := mustRead(t, "", files("a/sda.csv", counts, "b/sda.csv", counts, "b/new.csv", "", "b/web.example.csv.gz", msrLog))
	var names []string
	for _, trace := range set.Traces {
		names = append(names, trace.Name)
	}
	if want := []string{"a/sda.csv", "b/sda.csv", "web.example"}; !slices.Equal(names, want) || notes(set) != "b/new.csv holds no requests or counts" {
		t.Errorf("read %q with %q, want %q", names, notes(set), want)
	}
}

func TestJoinedFiles(t *testing.T) {
	for want, inputs := range map[string][]table.Input{
		"Counts 1s a/b @0 1/2 3/4 5/6":          files("1", "second,a,b\n0,1,2\n1,3,4\n", "2", "", "3", "b,second,a\n4,1,3\n6,2,5\n"),
		"FioLog 1s reads/writes @0 11/0 22/0":   files("j_iops.1.log", "1000, 1, 0, 0\n2000, 2, 0, 0\n", "j_iops.2.log", "1000, 10, 0, 0\n2001, 20, 0, 0\n"),
		"Events 1s requests @0 1 0 0 2 1":       files("1", "second\n0.5\n3.1\n", "2", "second\n3.2\n4\n"),
		"Iostat 1s reads/writes @0 1/0 2/0 3/0": files("1", report("", "1", "0")+report("", "2", "0"), "2", report("", "3", "0")),
	} {
		if got := summary(mustRead(t, "joinFiles: true, disk: sda, interval: 1s", inputs)); got != want {
			t.Errorf("read %q, want %q", got, want)
		}
	}
	if _, err := read(t, "joinFiles: true", files("1", msrLog, "2", ioLog)); err == nil || !strings.Contains(err.Error(), "2 is FioIOLog") {
		t.Errorf("joining two formats gave %v", err)
	}
}

func TestSizesAndTimes(t *testing.T) {
	for content, want := range map[string]Sizes{
		msrLog:                                 {[]Size{{4096, 1}, {65536, 1}}, []Size{{1024, 1}}},
		blkLog:                                 {[]Size{{8192, 1}}, []Size{{4096, 1}}},
		ioLog:                                  {[]Size{{4096, 2}}, []Size{{8192, 1}}},
		"second,bytes\n0,1\n0,1e12\n5,\n":      {Reads: []Size{{512, 1}, {MaxRequestBytes, 1}}},
		"Device r/s rareq-sz w/s\nsda 3 8.0 1": {Reads: []Size{{8192, 3}}},
	} {
		if got := mustRead(t, "interval: 1s", files("t", content)).Traces[0].Sizes; !reflect.DeepEqual(got, want) {
			t.Errorf("%q has the sizes %v, want %v", content, got, want)
		}
	}
	if got := mustRead(t, "", files("t", "second\n200.5\n0.25\n200.75\n0.5\n")).Traces[0]; got.First != 0.25e9 || got.Last != 200.75e9 {
		t.Errorf("the requests are from %d to %d", got.First, got.Last)
	}
}

func TestDoubtfulData(t *testing.T) {
	for want, content := range map[string]string{
		"keeps rising like a running total": "second,reads\n" + repeat(30, func(i int) string { return fmt.Sprintf("%d,%d", i, i*i) }),
		"no record for 1h59m58s":            "second\n0\n1\n7200\n",
	} {
		if got := notes(mustRead(t, "", files("t", content))); !strings.Contains(got, want) {
			t.Errorf("noted %q, want %q", got, want)
		}
	}
}

// Every format that lists requests gives the bins that plain division does, in any order of lines.
func TestRequestsLandInTheirBins(t *testing.T) {
	const start = 1_767_225_600_000 // ms
	type format struct {
		header string
		line   func(ms int64, column int) string
	}
	formats := map[string]format{
		"seconds": {"timestamp,op\n", func(ms int64, c int) string { return fmt.Sprintf("%d.%03d,%c", ms/1000, ms%1000, "RW"[c]) }},
		"dates": {"op,time\n", func(ms int64, c int) string {
			return fmt.Sprintf("%c,%s", "rw"[c], time.UnixMilli(ms).In(time.FixedZone("", int(ms%2)*3600)).Format(time.RFC3339Nano))
		}},
		"MSR": {"", func(ms int64, c int) string {
			return fmt.Sprintf("%d,h,0,%s,0,512,1", unixTicks+ms*1e4, []string{"Read", "Write"}[c])
		}},
		"blkparse": {"", func(ms int64, c int) string {
			return fmt.Sprintf("8,0 0 1 %d.%03d000000 1 D %c 0 + 8 [a]", ms/1000, ms%1000, "RW"[c])
		}},
		"fio": {"", func(ms int64, c int) string { return fmt.Sprintf("%d, 1, %d, 512, 0", ms, c) }},
		"iolog": {"fio version 3 iolog\n", func(ms int64, c int) string {
			return fmt.Sprintf("%d000 /a %s 0 512", ms, []string{"read", "write"}[c])
		}},
	}
	rapid.Check(t, func(rt *rapid.T) {
		f := formats[rapid.SampledFrom(slices.Sorted(maps.Keys(formats))).Draw(rt, "format")]
		bin := rapid.Int64Range(1, 5000).Draw(rt, "bin")
		times := rapid.SliceOfN(rapid.Int64Range(start, start+200*bin), 1, 300).Draw(rt, "times")
		first := slices.Min(times) / bin
		want := make([]float64, 2*(slices.Max(times)/bin-first+1))
		content := f.header + repeat(len(times), func(i int) string {
			want[2*(times[i]/bin-first)+int64(i%2)]++
			return f.line(times[i], i%2)
		})
		got := mustRead(t, fmt.Sprintf("bin: %dms", bin), files("t", content)).Traces[0]
		if got.Positions[0] != first || got.GapBins() != 0 || !slices.Equal(got.Counts, want) {
			rt.Fatalf("read %v from %d, want %v from %d", got.Counts, got.Positions[0], want, first)
		}
	})
}

func TestRowsKnowTheirBins(t *testing.T) {
	got := ""
	_, err := Stream(t.Context(), files("t", "second,reads,note\n3,1,d\n2,,c\n1,1,b\n0,1,a\n"), Options{}, Listener{Keep: []string{"note"}, Part: func(part *Trace, _ bool) error {
		for _, row := range part.Rows {
			got += fmt.Sprint(row.Kept, row.Bin)
		}
		return nil
	}})
	if want := "[d] 2[c] -1[b] 1[a] 0"; got != want || err != nil {
		t.Errorf("got %s and %v, want %s", got, err, want)
	}
}

func TestALongTableComesInPartsOfWholeBins(t *testing.T) {
	// The last part is one row, of a bin that is not whole.
	const perPart = (partRows + 6) / 7 * 7
	text := []byte("second,reads\n")
	for second := range 3*perPart + 1 {
		text = fmt.Appendf(text, "%d,%d\n", second, second%5)
	}
	options := Options{TraceReading: v1alpha1.TraceReading{Bin: "7s"}}
	whole, err := Read(t.Context(), files("t", string(text)), options)
	if err != nil {
		t.Fatal(err)
	}
	var counts []float64
	var rows []int
	set, err := Stream(t.Context(), files("t", string(text)), options, Listener{Part: func(part *Trace, _ bool) error {
		counts, rows = append(counts, part.Counts...), append(rows, len(part.Rows))
		return nil
	}})
	if err != nil || !slices.Equal(rows, []int{perPart, perPart, perPart, 1}) || !slices.Equal(counts, whole.Traces[0].Counts) || len(set.Dropped) != 1 || set.Dropped[0].Rows != 1 {
		t.Errorf("parts of %v rows hold %d bins of %d; %v", rows, len(counts), len(whole.Traces[0].Counts), err)
	}
}

func TestMemoryFollowsTheBins(t *testing.T) {
	inputs := files("t", strings.Repeat(msrLog, 100_000)+"148166372000000000,web,0,Read,0,4096,10\n")
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	got := mustRead(t, "", inputs).Traces[0]
	runtime.ReadMemStats(&after)
	if spent := after.TotalAlloc - before.TotalAlloc; spent > 1<<20 || floats.Sum(got.Counts) != 300_001 || len(got.Positions) != 4 {
		t.Errorf("%v requests over 63 years took %d bins and %d bytes", floats.Sum(got.Counts), len(got.Positions), spent)
	}
}

func TestReadingCanBeCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for _, content := range []string{strings.Repeat(msrLog, checkEvery), "second\n" + strings.Repeat("1\n", checkEvery)} {
		if _, err := Read(ctx, files("t", content), Options{}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	}
}

// The totals were counted with awk.
func TestFilesAsFound(t *testing.T) {
	if os.Getenv("JOULEMAP_DATA") == "" {
		t.Skip("JOULEMAP_DATA is not set")
	}
	for name, c := range map[string]struct{ spec, want string }{
		"azure_llm_code.csv":           {"", "Events 1090 bins [2999] one request a row"},
		"blkparse_leveldb.txt":         {"", "Blkparse 31 bins [0 840] C events"},
		"blkparse_wiscsee.txt":         {"", "Blkparse 1 bins [161 512] D events"},
		"fio_iops_4col.log":            {"", "FioLog 299 bins [2311177 0] average IOPS"},
		"fio_iops_randrw_5col.log":     {"", "FioLog 60 bins [238503 444077] average IOPS"},
		"iostat_x_multidevice.log":     {"disk: nvme0n1, interval: 2s", "Iostat 19 bins [0 791] r/s"},
		"iostat_x_old_timestamped.log": {"disk: vdc", "Iostat 11 bins [4971 1728] r/s"},
		"msr_hm_0.csv":                 {"", "MSR 125 bins [2152 848] each"},
	} {
		content, err := os.ReadFile(filepath.Join(os.Getenv("JOULEMAP_DATA"), "as-found", name))
		if err != nil {
			t.Fatal(err)
		}
		set := mustRead(t, c.spec, files(name, string(content)))
		trace := set.Traces[0]
		var totals []int
		for j := range trace.Columns {
			totals = append(totals, int(floats.Sum(mat.Col(nil, j, trace.Matrix()))))
		}
		got := fmt.Sprint(trace.Format, " ", len(trace.Positions), " bins ", totals, " ", trace.Counted)
		if !strings.HasPrefix(got, c.want) || trace.GapBins() > 0 || len(set.Warnings) > 0 {
			t.Errorf("%s: read %s with %d gaps and %q, want %s", name, got, trace.GapBins(), set.Warnings, c.want)
		}
	}
}

func FuzzRead(f *testing.F) {
	specs := []string{"", "disk: sda, interval: 2s", "bin: 1m, maxIdle: 1h, timeUnit: ns", "joinFiles: true, maxIdle: 1m",
		"format: Counts", "format: Events", "format: MSR", "format: Blkparse", "format: FioLog", "format: FioIOLog", "format: Iostat, disk: sda"}
	for _, c := range readings {
		for spec := range uint8(4) {
			f.Add(c.content, spec)
		}
	}
	f.Fuzz(func(t *testing.T, content string, spec uint8) {
		set, err := read(t, specs[int(spec)%len(specs)], files("a", content, "b", content))
		if err != nil {
			return
		}
		for _, trace := range set.Traces {
			rising := slices.IsSorted(trace.Positions) && len(slices.Compact(slices.Clone(trace.Positions))) == len(trace.Positions)
			counts := !slices.ContainsFunc(trace.Counts, func(c float64) bool { return !(c >= 0 && c <= maxCount) || c != math.Trunc(c) })
			if !rising || !counts || set.Bin <= 0 || len(trace.Counts) == 0 || len(trace.Counts) != len(trace.Positions)*len(trace.Columns) {
				t.Fatalf("read %+v", trace)
			}
		}
	})
}
