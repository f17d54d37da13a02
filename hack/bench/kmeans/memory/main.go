// Command memory clusters synthetic rows, built a column at a time, and prints
// the process's peak resident memory beside the size of the data. It needs Linux.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"regexp"

	"github.com/joulemap/joulemap/ml/kmeans"
)

func main() {
	rows := flag.Int("rows", 2_000_000, "rows of data")
	cols := flag.Int("cols", 16, "columns of data")
	k := flag.Int("k", 10, "clusters")
	flag.Parse()

	rng, column := rand.New(rand.NewPCG(1, 2)), make([]float64, *rows)
	points, err := kmeans.PointsFromColumns(*rows, *cols, func(int) []float64 {
		centres := rng.Perm(*k)
		for i := range column {
			column[i] = float64(centres[i%*k]) + rng.NormFloat64()
		}
		return column
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := kmeans.Adaptive(context.Background(), points, kmeans.Growth{MinClusters: *k, MaxClusters: *k}, kmeans.Options{}); err != nil {
		log.Fatal(err)
	}
	// Unlike getrusage, VmHWM does not count the parent's memory from before exec.
	status, err := os.ReadFile("/proc/self/status")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("float32 data: %d kB\n%s\n", 4**rows**cols/1024, regexp.MustCompile(`VmHWM.*`).Find(status))
}
