// Command kmeans times ml/kmeans for bench_kmeans.py and prints the result as JSON.
//
// The input is a file of little-endian float32 rows. Each timing includes
// building the points from a matrix that is already in memory.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"flag"
	"math"
	"os"
	"runtime"
	"syscall"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/hack/bench/stopwatch"
	"github.com/joulemap/joulemap/ml/kmeans"
)

type report struct {
	Seconds    float64 `json:"seconds"`
	CPUSeconds float64 `json:"cpuSeconds"`
	Inertia    float64 `json:"inertia"`
	Passes     int     `json:"passes"`
	Kernel     string  `json:"kernel"`
}

func main() {
	data := flag.String("data", "", "file of rows")
	cols := flag.Int("cols", 0, "columns in a row")
	start := flag.String("start", "", "file of starting centroids, for Lloyd's algorithm")
	k := flag.Int("k", 0, "clusters to grow to, for the adaptive algorithm")
	runs := flag.Int("runs", 3, "runs, of which the fastest is reported")
	flag.Parse()

	fit := func(points *kmeans.Points) (*kmeans.Result, error) {
		return kmeans.Adaptive(context.Background(), points, kmeans.Growth{MinClusters: *k, MaxClusters: *k}, kmeans.Options{})
	}
	if *start != "" {
		centroids := read(*start, *cols)
		fit = func(points *kmeans.Points) (*kmeans.Result, error) {
			return kmeans.Lloyd(context.Background(), points, centroids, kmeans.Options{})
		}
	}
	x, best := read(*data, *cols), report{Seconds: math.Inf(1)}
	for range *runs {
		// Frees the last run's memory, as Python does for the peers.
		runtime.GC()
		began, spent := time.Now(), cpuTime()
		points, err := kmeans.NewPoints(x)
		stopwatch.Check(err)
		result, err := fit(points)
		stopwatch.Check(err)
		if seconds := time.Since(began).Seconds(); seconds < best.Seconds {
			best = report{seconds, (cpuTime() - spent).Seconds(), result.Inertia, result.Passes, result.Engine.Kernel}
		}
	}
	stopwatch.Check(json.NewEncoder(os.Stdout).Encode(best))
}

func read(path string, cols int) *mat.Dense {
	bytes, err := os.ReadFile(path)
	stopwatch.Check(err)
	values := make([]float64, len(bytes)/4)
	for i := range values {
		values[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(bytes[4*i:])))
	}
	return mat.NewDense(len(values)/cols, cols, values)
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	stopwatch.Check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
