package workload_test

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/kinds/workload"
	"github.com/joulemap/joulemap/internal/manifest"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/table"
	"github.com/joulemap/joulemap/internal/worker"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// files holds contents by name.
type files map[string]string

func (f files) inputs() (inputs []table.Input) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		inputs = append(inputs, table.Input{Name: name, Open: func() (io.ReadCloser, error) { return io.NopCloser(strings.NewReader(f[name])), nil }})
	}
	return inputs
}

// admit defaults and validates a resource with these fields in its spec.
func admit(t testing.TB, spec string) (kinds.Resource, error) {
	resources, err := manifest.Read(t.Context(), strings.NewReader("{apiVersion: joulemap.dev/v1alpha1, kind: WorkloadTrace, metadata: {name: t}, spec: {"+spec+"}}"))
	if err != nil {
		return nil, err
	}
	return resources[0], nil
}

// trained is a model as it comes back from storage, with the status of its run.
type trained struct {
	v1alpha1.WorkloadFindings
	file            *model.File
	digest, refusal string
}

func train(t testing.TB, spec string, data files, parent *model.File) trained {
	t.Helper()
	resource, err := admit(t, spec)
	must(t, err)
	env := kinds.Env{Inputs: data.inputs(), Parent: parent, Progress: func(string, int, int) {}}
	run, err := worker.Train(t.Context(), resource, env, resource.(kinds.Answerer).Questions(nil))
	must(t, err)
	must(t, resource.SetFindings(run.Result.Findings, run.Result.Measured, run.Result.Answers))
	file, err := model.Decode(run.Data)
	must(t, err)
	return trained{resource.Object().(*v1alpha1.WorkloadTrace).Status.WorkloadFindings, file, run.Result.Model.Digest, run.Result.Refusal}
}

func predict(t testing.TB, file *model.File, data files, keep ...string) (string, error) {
	var out strings.Builder
	err := workload.Kind.Predict(t.Context(), file, table.Stream{Inputs: data.inputs(), Keep: keep, Out: &out, Warn: func(string) {}})
	return out.String(), err
}

func generate(t testing.TB, file *model.File, name string, bins int, seed uint64) string {
	t.Helper()
	load, err := workload.NewLoad(file, name, bins, seed)
	must(t, err)
	var out strings.Builder
	must(t, load.WriteCSV(t.Context(), &out))
	return out.String()
}

// busy says which bins of the test data are so: ten in every fifty.
func busy(bin int) bool { return bin%50 >= 40 }

// load returns the reads and writes of a bin.
func load(bin int) (reads, writes int) {
	rng := rand.New(rand.NewPCG(1, uint64(bin)))
	if busy(bin) {
		return 40 + rng.IntN(10), 10 + rng.IntN(3)
	}
	return 1 + rng.IntN(3), rng.IntN(2)
}

// counts returns a table of those bins, step seconds apart.
func counts(from, to, step int) string {
	text := []byte("second,reads,writes\n")
	for bin := from; bin < to; bin++ {
		reads, writes := load(bin)
		text = fmt.Appendf(text, "%d,%d,%d\n", bin*step, reads, writes)
	}
	return string(text)
}

// requests lists those of so many seconds in the MSR form. Writes are 64 KiB,
// and every fourth read is 16 KiB where the others are 4.
func requests(seconds int) (lines []string) {
	for bin, read := 0, 0; bin < seconds; bin++ {
		reads, writes := load(bin)
		for i := range reads + writes {
			kind, size := "Write", 64<<10
			if i < reads {
				kind, size, read = "Read", []int{4, 4, 4, 16}[read%4]<<10, read+1
			}
			lines = append(lines, fmt.Sprintf("%d,db,0,%s,0,%d,1\n", 128166372000000000+bin*1e7+i*1e5, kind, size))
		}
	}
	return lines
}

// sameBins reports whether two tables hold the same counts, in any order.
func sameBins(a, b string) bool {
	bins := func(text string) (rows []string) {
		for line := range strings.Lines(text) {
			_, row, _ := strings.Cut(line, ",")
			rows = append(rows, row)
		}
		slices.Sort(rows)
		return rows
	}
	return slices.Equal(bins(a), bins(b))
}
