// Command fingerprint clusters fixed data and prints what ran, then a digest of the result.
package main

import (
	"context"
	"crypto/sha256"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"

	"github.com/joulemap/joulemap/ml/kmeans"
)

func main() {
	accelerator := flag.String("accelerator", "CPU", "Auto, CPU or CUDA")
	rows := flag.Int("rows", 3001, "rows of data")
	maxClusters := flag.Int("max", 19, "most clusters")
	improvement := flag.Float64("improvement", 0, "least improvement")
	flag.Parse()

	// Whole numbers make ties, and thirds make rounding matter.
	rng, values := rand.New(rand.NewPCG(1, 2)), make([][]float64, *rows)
	for i := range values {
		for j := range 7 {
			values[i] = append(values[i], float64(rng.IntN(5)+i%3*j)/float64(1+j/5*2))
		}
	}
	points, err := kmeans.PointsFromRows(*rows, values[0], slices.Values(values))
	if err != nil {
		log.Fatal(err)
	}
	growth := kmeans.Growth{MinClusters: 1, MaxClusters: *maxClusters, MinImprovement: *improvement}
	r, err := kmeans.Adaptive(context.Background(), points, growth, kmeans.Options{Accelerator: kmeans.Accelerator(*accelerator)})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, %s: %s\n", r.Engine.Accelerator, r.Engine.Kernel, r.Engine.Reason)
	fmt.Printf("digest %x\n", sha256.Sum256(fmt.Append(nil, r.Assignments, r.Centroids.RawMatrix().Data, r.Deviations, r.Curve, r.Passes)))
}
