package edge_test

import (
	"bytes"
	"fmt"
	"math"
	"runtime"
	"strings"
	"testing"

	"github.com/joulemap/joulemap/internal/kinds"
	"github.com/joulemap/joulemap/internal/run"
)

func TestFiguresOfASmallTable(t *testing.T) {
	const content = "x,y\n0,100\n2,100\n10,300\n14,300\n"
	raw := fit(t, "standardize: false, clusters: {min: 2, max: 2}", content)
	wantCentroids(t, raw, 2, 0, []float64{1, 100}, []float64{12, 300})
	wantNear(t, "the inertia", *raw.Inertia, 2+8)
	wantNear(t, "the RMSSD", *raw.RMSSD, math.Sqrt(10.0/(2*2)))
	wantNear(t, "the RMSSD of one cluster", raw.Curve[0].RMSSD, math.Sqrt((131+40_000)/(2*3.0)))
	wantNear(t, "Calinski-Harabasz", raw.CalinskiHarabasz, (121+40_000)/(10.0/2))
	wantNear(t, "the silhouette", *raw.Silhouette, 1-3/200.3)
	mention(t, raw.beside(".centroids.csv"), "cluster,size,deviation,x,y\n", ",2,1.414214,1,100\n", ",2,2.828427,12,300\n")

	scaled := fit(t, "clusters: {min: 2, max: 2}", content)
	wantCentroids(t, scaled, 2, 0, []float64{1, 100}, []float64{12, 300})
	wantNear(t, "the standardised inertia", *scaled.Inertia, 10/(131.0/4))
}

func TestTheNumberOfClusters(t *testing.T) {
	content := "x,y\n" + blobs(1, 2000, corners...)
	for spec, want := range map[string]int32{
		"":                                       4,
		"clusters: {split: StdDev}":              4,
		"clusters: {minImprovement: 0.1}":        4,
		"clusters: {minImprovement: 0, max: 20}": 20,
		"clusters: {min: 7, max: 7}":             7,
		"clusters: {min: 70}":                    70,
		"clusters: {max: 1}":                     1,
		"perNode: true, data: {pvc: {claimName: 'a-$(NODE)', path: a.csv}}, image: own, training: {nodeClass: jetson}": 4,
	} {
		if got := fit(t, spec, content); got.Clusters != want {
			t.Errorf("{%s} gives %d clusters, want %d", spec, got.Clusters, want)
		}
	}
	mention(t, fit(t, "clusters: {max: 3}", content).Warnings, "still falling at spec.clusters.max, 3")
}

func TestAwkwardTables(t *testing.T) {
	far := [][]float64{{1e12, 5e12}, {1e12 + 40, 5e12}, {1e12, 5e12 + 40}}
	for _, standardize := range []string{"standardize: true", "standardize: false"} {
		t.Run(standardize, func(t *testing.T) {
			wantCentroids(t, fit(t, standardize, "x,y\n"+blobs(2, 3000, far...)), 1000, 0.15, far...)

			repeated := "x,y,fixed\n" + strings.Repeat("0.1,7,3\n0.7,-2,3\n0.3,1e6,3\n", 1000)
			got := fit(t, standardize+", clusters: {min: 5}", repeated)
			wantCentroids(t, got, 1000, 1e-6, []float64{0.1, 7}, []float64{0.7, -2}, []float64{0.3, 1e6})
			mention(t, got.TableReport, "only 3 distinct points", "{Name:fixed Reason:constant}")
			if *got.Inertia > 1e-9 {
				t.Errorf("the inertia of repeated rows is %v", *got.Inertia)
			}
			wantCentroids(t, fit(t, standardize+", features: [fixed]", repeated), 3000, 0, []float64{3})
		})
	}
}

func TestGapsAreCountedAndKeepTheirPlace(t *testing.T) {
	content := "x,y,label\n,1,0\n" + strings.Repeat("0,0,0\n9,9,1\n", 600) + "1,NA,1\n9,9,1\n2,,0\n"
	got := fit(t, "", content)
	mention(t, got.TableReport, "{Reason:no value in x Rows:1 First:a.csv line 2}", "{Reason:no value in y Rows:2 First:a.csv line 1203}", `"label" is used`)
	assigned := strings.Split(got.beside(".assignments.csv"), "\n")
	predicted := strings.Split(must(predict(t, got.File, content)), "\n")
	if got.File.Rows != 1201 || len(assigned) != 1206 || len(predicted) != 1206 || assigned[0] != "row,cluster" || predicted[1] != "," {
		t.Fatalf("%d rows, %d assignments and %d predictions", got.File.Rows, len(assigned), len(predicted))
	}
	for row := 1; row <= 1204; row++ {
		if cluster, _, _ := strings.Cut(predicted[row], ","); assigned[row] != fmt.Sprint(row, ",", cluster) {
			t.Fatalf("row %d is assigned %q and predicted %q", row, assigned[row], predicted[row])
		}
	}
}

func TestRefusals(t *testing.T) {
	for want, test := range map[string]struct{ spec, content string }{
		"no column can be a feature: x (constant)":    {"", "x,y\n1,a\n1,b\n"},
		"every row lacks a value":                     {"features: [x, z]", "x,z\n1,\n,2\n"},
		`column "y" lie too far apart`:                {"standardize: false", "x,y\n1,1\n2,3e38\n3,2\n"},
		`column "z" lie too far apart`:                {"", "x,z\n1,-3e38\n2,3e38\n3,3e38\n"},
		"spec.accelerator is CUDA: kmeans: no usable": {"accelerator: CUDA", "x\n1\n2\n"},
		"min must not be above max":                   {"clusters: {min: 3, max: 2}", ""},
		"less than or equal to 1024":                  {"clusters: {max: 1025}", ""},
		"needs perNode: true":                         {"data: {pvc: {claimName: '$(NODE)', path: a}}", ""},
		"not in pvc.path":                             {"perNode: true, data: {pvc: {claimName: a, path: '$(NODE).csv'}}", ""},
		"gpu has no use":                              {"accelerator: CPU, gpu: {}", ""},
	} {
		resource, err := admit(t, test.spec)
		if err == nil {
			_, err = train(t, resource, envOf(test.content))
		}
		mention(t, err, want)
	}
}

func TestThreadsFollowTheLimitAndChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	content := "x,y\n" + blobs(3, 5000, []float64{0, 0}, []float64{2, 1})
	want := fit(t, "clusters: {max: 9}", content)
	for limit, threads := range map[string]int32{"500m": 1, "2500m": 3, "64": 4} {
		got := fit(t, "clusters: {max: 9}, training: {resources: {limits: {cpu: "+limit+"}}}", content)
		if got.Threads != threads || !bytes.Equal(got.Data, want.Data) {
			t.Errorf("a limit of %s gives %d threads, want %d and the same model", limit, got.Threads, threads)
		}
	}
}

func TestStatusStaysSmall(t *testing.T) {
	var header []string
	for j := range 300 {
		header = append(header, fmt.Sprint("c", j))
	}
	got := fit(t, "clusters: {min: 40, max: 40}", strings.Join(header, ",")+"\n"+blobs(4, 80, make([]float64, 300)))
	if size := len(run.JSON(got.EdgeFindings)); size > 10<<10 || len(got.Centroids) != 40 {
		t.Errorf("%d bytes of status for %d centroids", size, len(got.Centroids))
	}
	mention(t, got.Warnings, "too many to list")
	if commas := strings.Count(got.beside(".centroids.csv"), ","); commas != 41*302 {
		t.Errorf("the centroids' file has %d commas", commas)
	}
}

func TestWhatStartsARun(t *testing.T) {
	hash := func(spec string) string { return kinds.FitHash(must(admit(t, spec)), "") }
	// Statuses hold this hash, so a release that changed it would run everything again.
	if got := hash(""); got != "3e032b3759a6b4c3" {
		t.Errorf("the hash of the defaults is %s", got)
	}
	if hash("") != hash("training: {nodeClass: cpu}") || hash("") == hash("accelerator: CPU") || hash("perNode: true") == hash("perNode: true, training: {nodeClass: cpu}") {
		t.Error("the accelerator must start a run, and the choice of nodes only with perNode")
	}
}
