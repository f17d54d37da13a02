package workload_test

import (
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/internal/kinds/workload"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/trace"
)

func TestGeneratedCSV(t *testing.T) {
	m := train(t, "bin: 100ms", files{"t": "=cmd\n7\n7\n"}, nil)
	if got, want := generate(t, m.file, "", 4, 1), "second,'=cmd\n0,7\n0.1,7\n0.2,7\n0.3,7\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	m = train(t, "", files{"t": counts(0, 200, 1)}, nil)
	if first := generate(t, m.file, "", 200, 1); first != generate(t, m.file, "t", 200, 1) || first == generate(t, m.file, "", 200, 2) || first == counts(0, 200, 1) {
		t.Error("the seed alone must decide the load, which must not be the trace itself")
	}
}

func TestIOLogHoldsTheBinsAndTheSizes(t *testing.T) {
	m := train(t, "", files{"t": strings.Join(requests(200), "")}, nil)
	load, err := workload.NewLoad(m.file, "", 300, 5)
	must(t, err)
	var log strings.Builder
	const targetBytes = 100_000
	must(t, load.WriteIOLog(t.Context(), &log, workload.Target{Path: "/mnt/100%d", Bytes: targetBytes, RequestBytes: 512}))

	back, err := trace.Read(t.Context(), files{"log": log.String(), "table": generate(t, m.file, "", 300, 5)}.inputs(), trace.Options{})
	must(t, err)
	if fromLog, fromTable := back.Traces[0], back.Traces[1]; fmt.Sprint(fromLog.Counts) != fmt.Sprint(fromTable.Counts) || len(back.Dropped) > 0 {
		t.Errorf("the iolog counts %v, and the table %v", fromLog.Counts, fromTable.Counts)
	}
	sizes := back.Traces[0].Sizes
	if r, w := sizes.Reads, sizes.Writes; len(r) != 2 || len(w) != 1 || r[0].Bytes != 4<<10 || r[1].Bytes != 16<<10 || w[0].Bytes != 64<<10 ||
		!near(float64(r[0].Requests), 3*float64(r[1].Requests), 0.15) {
		t.Errorf("sizes %+v", sizes)
	}
	lines := strings.Split(log.String(), "\n")
	var last, firstHalves int64
	for _, line := range lines[3 : len(lines)-2] {
		var at, offset, size int64
		var path, action string
		if _, err := fmt.Sscan(line, &at, &path, &action, &offset, &size); err != nil || at < last || path != "/mnt/100%d" || offset%4096 != 0 || offset+size > targetBytes {
			t.Fatalf("line %q after the time %d: %v", line, last, err)
		}
		last, firstHalves = at, firstHalves+1-at%1e6/5e5
	}
	if !near(float64(2*firstHalves), float64(len(lines)), 0.06) {
		t.Errorf("%d of %d requests are in the first half of their bin", firstHalves, len(lines))
	}
}

func TestPredict(t *testing.T) {
	m := train(t, "states: 2", files{"a.csv": counts(0, 500, 1), "b.csv": counts(0, 500, 1)}, nil)
	want := "second,state\n"
	for bin := 1000; bin < 1100; bin++ {
		want += fmt.Sprintf("%d,%d\n", bin, map[bool]int{true: 1}[busy(bin)])
	}
	if got, err := predict(t, m.file, files{"today/b.csv": counts(1000, 1100, 1)}, "second"); got != want {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	if got, err := predict(t, m.file, files{"a": "note,writes,second,reads\n=x,11,2,45\ny,,1,1\nz,0,0,1\n"}, "note"); got != "note,state\n'=x,1\ny,\nz,0\n" {
		t.Errorf("rows out of order, one with a gap, gave %q and %v", got, err)
	}
	if got, err := predict(t, m.file, files{"a": "second,op\n7.5,R\n9.1,W\n9.2,W\n"}, "second", "writes"); got != "second,writes,state\n7,0,0\n8,0,0\n9,2,0\n" {
		t.Errorf("events gave %q and %v", got, err)
	}
	for want, data := range map[string]files{"among a, b": {"c": counts(0, 9, 1)}, `no column "writes"`: {"a": "second,reads\n0,1\n"}} {
		if got, err := predict(t, m.file, data); got != "" || err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %q and %v, want %s", got, err, want)
		}
	}
}

func TestPredictAnswersATableOfAnyLength(t *testing.T) {
	named := func(to int) files {
		return files{"a": strings.Replace(counts(0, to, 1), "reads,writes", "gets,puts", 1)}
	}
	m := train(t, "states: 2", named(500), nil)
	for _, rows := range []int{1, 100_000} {
		want := []byte("second,state\n")
		for bin := range rows {
			want = fmt.Appendf(want, "%d,%d\n", bin, map[bool]int{true: 1}[busy(bin)])
		}
		if got, err := predict(t, m.file, named(rows), "second"); got != string(want) {
			t.Errorf("%d rows gave %d bytes and %v, want %d", rows, len(got), err, len(want))
		}
	}
}

// The stored model was fitted to requests(300) with the default spec. It must never be made anew.
func TestFormat1StillOpens(t *testing.T) {
	data, err := os.ReadFile("testdata/format1.joulemap")
	must(t, err)
	file, err := model.Decode(data)
	must(t, err)
	want, err := os.ReadFile("testdata/format1-states.csv")
	must(t, err)
	if got, err := predict(t, file, files{"db": counts(30, 60, 1)}, "second"); got != string(want) {
		t.Errorf("got %q and %v, want %q", got, err, want)
	}
	if !sameBins(generate(t, file, "db", 300, 1), counts(0, 300, 1)) {
		t.Error("it generates other bins than it was fitted to")
	}
	if m := train(t, "", files{"db": strings.Join(requests(320), "")}, file); m.Update.NewBins != 20 || m.Update.RefitReason != "" {
		t.Errorf("going on from it gave %+v", m.Update)
	}
}

func FuzzDamagedBody(f *testing.F) {
	body := train(f, "", files{"t": strings.Join(requests(12), "")}, nil).file.Body
	for at := range body {
		altered := []byte(string(body))
		altered[at] ^= 1 << (at % 8)
		f.Add(altered)
	}
	f.Fuzz(func(t *testing.T, body []byte) {
		file := &model.File{Kind: workload.Kind.Name, Body: body}
		load, err := workload.NewLoad(file, "t", 20, 1)
		if err != nil {
			return
		}
		must(t, load.WriteCSV(t.Context(), io.Discard))
		// Whatever it now says of reading, it may refuse but must not crash.
		_ = workload.Kind.Predict(t.Context(), file, table.Stream{Inputs: files{"t": counts(0, 9, 1)}.inputs(), Out: io.Discard, Warn: func(string) {}})
	})
}
