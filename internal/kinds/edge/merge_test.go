package edge_test

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/model"
	"github.com/joulemap/joulemap/internal/run"
)

const perNode = "perNode: true, data: {pvc: {claimName: 'a-$(NODE)', path: a.csv}}, "

// collect does each node's work as its Job would. A node's TDP is the length of its name.
func collect(t testing.TB, resource kinds.Resource, files map[string]string) (parts []run.Part) {
	for _, node := range slices.Sorted(maps.Keys(files)) {
		env := envOf(files[node])
		env.Host.TDPWatts = float64(len(node))
		data, err := resource.(kinds.Collector).Collect(t.Context(), env, run.Step{})
		part := run.Part{Node: node, Data: data}
		if err != nil {
			part.Failure = err.Error()
		}
		parts = append(parts, part)
	}
	return parts
}

func merge(t testing.TB, spec string, files map[string]string) (outcome, error) {
	resource := must(admit(t, spec))
	return train(t, resource, kinds.Env{Parts: collect(t, resource, files)})
}

func TestTheMergedModelIsThatOfThePooledRows(t *testing.T) {
	north, south, west := blobs(1, 600, corners[0], corners[1]), blobs(2, 900, corners[1:]...), blobs(3, 900, corners[0], corners[2], corners[3])
	got := must(merge(t, perNode, map[string]string{"north": "x,y\n" + north, "far-south": "X,Y\n" + south, "west": "x,y\n" + west + "1,\n"}))
	want := fit(t, "", "x,y\n"+north+south+west)
	var centres [][]float64
	for _, centroid := range want.Centroids {
		centres = append(centres, centroid.Values)
	}
	wantCentroids(t, got, 600, 1e-4, centres...)
	wantNear(t, "the RMSSD", *got.RMSSD, *want.RMSSD)
	wantNear(t, "Calinski-Harabasz", got.CalinskiHarabasz, want.CalinskiHarabasz)
	mention(t, got.DroppedRows, "Rows:1 First:west: a.csv line 902")
	if got.File.Rows != 2400 || got.Silhouette != nil || got.EnergySource != v1alpha1.EnergyTDP || got.Accelerator != "CPU" || len(got.Nodes) != 3 {
		t.Fatalf("%d rows with %+v", got.File.Rows, got.EdgeFindings)
	}
	var sum float64
	for _, node := range got.Nodes {
		sum += node.EnergyJoules
		wantNear(t, "a node's joules", node.EnergyJoules, float64(len(node.Name))*node.Seconds)
		if ratio := node.EnergyJoules / got.Nodes[2].EnergyJoules; math.Abs(node.EnergyRatio/ratio-1) > 0.01 || ratio < 1 || node.TimeRatio < 1 {
			t.Errorf("%+v, want an energy ratio of %v", node, ratio)
		}
		if bytes.Contains(slices.Concat([]byte(got.File.Findings), got.File.Body), []byte(node.Name)) {
			t.Errorf("the model names node %s", node.Name)
		}
	}
	wantNear(t, "the fleet's joules", got.EnergyJoules, sum)
}

// Whatever the rows and their spread over the nodes, a merge keeps their count, mean and variance.
func TestAMergeLosesNoRow(t *testing.T) {
	resource := must(admit(t, perNode+"standardize: false, features: [x], clusters: {max: 6}"))
	rapid.Check(t, func(r *rapid.T) {
		rng, files := rand.New(rand.NewPCG(rapid.Uint64().Draw(r, "seed"), 0)), map[string]string{}
		var rows, sum, squares float64
		for node := range 1 + rng.IntN(4) {
			content, levels := "x\n", 1+rng.IntN(30)
			for range 5 + rng.IntN(40) {
				x := float64(rng.IntN(levels) * (node + 1))
				content, rows, sum, squares = fmt.Sprintln(content+fmt.Sprint(x)), rows+1, sum+x, squares+x*x
			}
			files[fmt.Sprint(node)] = content
		}
		got := must(train(t, resource, kinds.Env{Parts: collect(t, resource, files)}))
		for _, c := range got.Centroids {
			size, mean := float64(c.Size), c.Values[0]
			rows, sum, squares = rows-size, sum-size*mean, squares-size*mean*mean-(size-1)*c.Deviation*c.Deviation
			if c.Size < 5 {
				r.Fatalf("a centroid of %d rows left its node", c.Size)
			}
		}
		if rows != 0 || math.Abs(sum) > 0.01 || math.Abs(squares) > 1 {
			r.Fatalf("%v rows, a sum of %v and squares of %v are unaccounted for", rows, sum, squares)
		}
	})
}

func TestBadNodesDoNotBlockTheRest(t *testing.T) {
	resource, good := must(admit(t, perNode)), "x,y\n"+blobs(1, 400, corners...)
	parts := collect(t, resource, map[string]string{"a": good, "b": good, "dead-sensor": "x\n" + blobs(2, 50, []float64{0}), "few": "x,y\n1,2\n3,4\n", "empty": ""})
	parts = append(parts, run.Part{Node: "offline", Failure: "the node is not ready"}, run.Part{Node: "cut", Data: parts[0].Data[:90]})
	got := must(train(t, resource, kinds.Env{Parts: parts}))
	wantCentroids(t, got, 200, 0.3, corners...)
	mention(t, got.Warnings, "5 of 7 nodes are not in the model")
	mention(t, got.Nodes[:5], `dead-sensor Failure:column "y" is a feature on most nodes`, "few Failure:2 usable rows", "empty Failure:a.csv: the file is empty",
		"offline Failure:the node is not ready", "cut Failure:the model is damaged")
}

func TestColumnsThatDifferBetweenNodes(t *testing.T) {
	got := must(merge(t, perNode, map[string]string{
		"a": "site,fixed,extra\n" + strings.Repeat("0.1,0.3,1\n0.1,0.3,2\n", 10),
		"b": "fixed,site\n" + strings.Repeat("0.3,0.7\n", 20),
	}))
	wantCentroids(t, got, 20, 0, []float64{0.1}, []float64{0.7})
	mention(t, got.TableReport, "Features:[site]", "{Name:fixed Reason:constant}", "{Name:extra Reason:usable on only 1 of 2 nodes}")

	same := strings.Repeat("1\n", 9)
	_, err := merge(t, perNode, map[string]string{"a": "x\n" + same, "b": "y\n" + same})
	mention(t, err, "share no column")
	_, err = merge(t, perNode, map[string]string{"a": "x\n" + same, "b": "x\n" + same})
	mention(t, err, "constant on all nodes: x")
}

func TestASharedFileCountsOnce(t *testing.T) {
	content := "x,y\n" + blobs(1, 400, corners...)
	got := must(merge(t, "perNode: true, data: {configMap: {name: a}}", map[string]string{"a": content, "b": content}))
	if wantCentroids(t, got, 100, 0.3, corners...); len(got.Nodes) != 2 {
		t.Errorf("%d nodes are listed, want 2", len(got.Nodes))
	}
}

func TestNoCellLeavesItsNode(t *testing.T) {
	parts := collect(t, must(admit(t, perNode)), map[string]string{
		"a": "x,owner\n" + strings.Repeat("1,\"secret \"\"a\"\" secret\"\n2,secret\n", 20) + "secret,b\n",
		"b": "x;y\n1;7,654\n",
	})
	sent := string(must(model.Decode(parts[0].Data)).Body) + parts[1].Failure
	if mention(t, sent, `a.csv line 2 has "..."`, `the separator in "..."`); strings.Contains(sent, "secret") || strings.Contains(sent, "654") {
		t.Errorf("a cell is in %q", sent)
	}
}

func TestALargeFleetKeepsTheStatusSmall(t *testing.T) {
	resource := must(admit(t, perNode))
	parts := slices.Repeat(collect(t, resource, map[string]string{"a": "x,y\n" + blobs(1, 400, corners...)}), 2000)
	for i := range parts {
		parts[i].Node = fmt.Sprint("board-", i)
	}
	got := must(train(t, resource, kinds.Env{Parts: parts}))
	wantCentroids(t, got, 200_000, 0.3, corners...)
	if mention(t, got.Warnings, "lists 200 of 2000"); len(run.JSON(got.EdgeFindings)) > 128<<10 {
		t.Errorf("the status takes %d bytes", len(run.JSON(got.EdgeFindings)))
	}
}

func TestMergingPublicDataCostsLittle(t *testing.T) {
	if os.Getenv("JOULEMAP_DATA") == "" {
		t.Skip("JOULEMAP_DATA is not set")
	}
	for name, k := range map[string]int{"letters": 26, "wines": 11, "cardio": 10} {
		content := string(must(os.ReadFile(filepath.Join(os.Getenv("JOULEMAP_DATA"), "cluster", name+".csv"))))
		lines, files := slices.Collect(strings.Lines(content)), map[string]string{}
		for rows := range slices.Chunk(lines[1:], len(lines)/8+1) {
			files[fmt.Sprint(len(files))] = lines[0] + strings.Join(rows, "")
		}
		spec := fmt.Sprintf("ignore: [label], clusters: {min: %d, max: %[1]d}", k)
		pooled, merged := *fit(t, spec, content).Inertia, must(merge(t, perNode+spec, files))
		var inertia float64
		for _, line := range strings.Fields(must(predict(t, merged.File, content)))[1:] {
			_, cell, _ := strings.Cut(line, ",")
			distance := must(strconv.ParseFloat(cell, 64))
			inertia += distance * distance
		}
		t.Logf("%s on 8 nodes: over the pooled inertia, %.3f as predicted and %.3f as reported", name, inertia/pooled, *merged.Inertia/pooled)
		if inertia > 1.05*pooled || inertia > *merged.Inertia {
			t.Errorf("%s: an inertia of %v, reported as %v; pooled, it is %v", name, inertia, *merged.Inertia, pooled)
		}
	}
}

func FuzzSummary(f *testing.F) {
	resource := must(admit(f, perNode))
	good := collect(f, resource, map[string]string{"a": "x,y\n" + blobs(1, 40, corners...)})[0]
	f.Add([]byte(must(model.Decode(good.Data)).Body))
	f.Fuzz(func(t *testing.T, body []byte) {
		data, err := (&model.File{Kind: "EdgeClusterJob", Body: body}).Encode()
		if err != nil {
			return
		}
		if got, err := train(t, resource, kinds.Env{Parts: []run.Part{good, {Node: "b", Data: data}}}); err == nil && len(got.Nodes) != 2 {
			t.Errorf("%d nodes are listed, want 2", len(got.Nodes))
		}
	})
}
