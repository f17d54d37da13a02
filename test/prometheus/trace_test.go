//go:build e2e

package prometheus_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/joulemap/joulemap/api/v1alpha1"
)

func TestATraceFromPrometheusIsTheModelOfItsCounts(t *testing.T) {
	t.Parallel()
	data, rng, plain := past{}, rand.New(rand.NewPCG(1, 2)), "timestamp,reads,writes\n"
	var reads, writes int
	scrapes(time.Now().Truncate(30*time.Second), 30*time.Second, 500, func(at time.Time, seconds float64) {
		r, w := rng.IntN(10+int(seconds)/1500%2*400), rng.IntN(50)
		if reads, writes = reads+r, writes+w; seconds > 0 {
			plain += fmt.Sprintf("%d,%d,%d\n", at.Unix()-30, r, w)
		}
		data.add(at, float64(reads), `node_disk_reads_completed_total{instance="a:9100",device="sda"}`)
		data.add(at, float64(writes), `node_disk_writes_completed_total{instance="a:9100",device="sda"}`)
	})
	generate := func(spec string, args ...string) string {
		manifest, file := write(t, "trace.yaml", "apiVersion: joulemap.dev/v1alpha1\nkind: WorkloadTrace\nmetadata: {name: test}\nspec: "+spec), t.TempDir()+"/model"
		stdout, _ := joulemap(t, append([]string{"train", "-f", manifest, "-o", "json", "--model", file}, args...)...)
		var trace v1alpha1.WorkloadTrace
		if err := json.Unmarshal(stdout, &trace); err != nil || trace.Status.Model.Rows != 499 {
			t.Fatalf("%v: %s", err, stdout)
		}
		stdout, _ = joulemap(t, "generate", file, "--bins", "100")
		return string(stdout)
	}
	if got, want := generate(fmt.Sprintf("{data: {prometheus: {url: %q}}, disk: sda}", data.serve(t).URL)), generate("{}", "--data", write(t, "counts.csv", plain)); got != want {
		t.Errorf("the two models generate\n%s\nand\n%s", got, want)
	}
}
