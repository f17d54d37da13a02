//go:build e2e

// Package fio checks against real fio, 3.31 or later, that it replays generated load and that its logs are read rightly.
package fio

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/cli"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/trace"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func joulemap(t *testing.T, stdin, args string) []byte {
	t.Helper()
	var out bytes.Buffer
	root := cli.New("test")
	root.SetArgs(strings.Fields(args))
	root.SetIn(strings.NewReader(stdin))
	root.SetOut(&out)
	must(t, root.ExecuteContext(t.Context()))
	return out.Bytes()
}

type transfers struct {
	Requests int64 `json:"total_ios"`
	Bytes    int64 `json:"io_bytes"`
}

// job is what fio reports of one.
type job struct {
	Read, Write  transfers
	Milliseconds float64 `json:"job_runtime"`
}

func fio(t *testing.T, args string) job {
	t.Helper()
	if printed, err := exec.CommandContext(t.Context(), "fio", strings.Fields("--output-format=json --output=report.json --name=job "+args)...).CombinedOutput(); err != nil {
		t.Fatalf("fio %s: %v: %s", args, err, printed)
	}
	text, err := os.ReadFile("report.json")
	must(t, err)
	var report struct{ Jobs []job }
	must(t, json.Unmarshal(text, &report))
	return report.Jobs[0]
}

// agree checks that a log holds the requests and bytes that fio reports, and returns their sizes.
func agree(t *testing.T, log string, reported job) (sizes []int64) {
	t.Helper()
	set, err := trace.Read(t.Context(), source.Files([]string{log}, nil), trace.Options{TraceReading: v1alpha1.TraceReading{Bin: "100ms"}})
	must(t, err)
	sum := func(all []trace.Size) (total transfers) {
		for _, size := range all {
			total.Requests, total.Bytes, sizes = total.Requests+size.Requests, total.Bytes+size.Requests*size.Bytes, append(sizes, size.Bytes)
		}
		return total
	}
	if reads, writes := sum(set.Traces[0].Sizes.Reads), sum(set.Traces[0].Sizes.Writes); reads != reported.Read || writes != reported.Write || reads.Requests == 0 {
		t.Errorf("%s holds reads %+v and writes %+v, but fio reports %+v", log, reads, writes, reported)
	}
	return sizes
}

func TestFioReplaysLoadLearntFromItsOwnLog(t *testing.T) {
	t.Chdir(t.TempDir())
	target, err := filepath.Abs("target.dat")
	must(t, err)
	recorded := fio(t, "--filename="+target+" --size=8M --rw=randrw --bssplit=4k/75:64k/25,16k/100 --thinktime=200ms --thinktime_blocks=20 "+
		"--time_based --runtime=2 --write_iolog=recorded.iolog --write_lat_log=recorded")
	sizes := agree(t, "recorded.iolog", recorded)
	agree(t, "recorded_lat.1.log", recorded)

	const manifest = "{apiVersion: joulemap.dev/v1alpha1, kind: WorkloadTrace, metadata: {name: t}, spec: {bin: 100ms}}"
	joulemap(t, manifest, "train -f - --data recorded.iolog --model t.joulemap")
	must(t, os.WriteFile("load.iolog", joulemap(t, "", "generate t.joulemap --bins 30 --format fio --target-size 8Mi --target "+target), 0o644))

	replayed := fio(t, "--read_iolog=load.iolog")
	if got := agree(t, "load.iolog", replayed); !slices.Equal(got, sizes) {
		t.Errorf("the load has requests of %v bytes, and the recording of %v", got, sizes)
	}
	// A busy machine can only make it slower.
	if replayed.Milliseconds < 2500 {
		t.Errorf("fio took %v ms over three seconds of load, so it did not keep to the times", replayed.Milliseconds)
	}
	file, err := os.Stat(target)
	must(t, err)
	if file.Size() != 8<<20 {
		t.Errorf("the target has grown to %d bytes", file.Size())
	}
}
