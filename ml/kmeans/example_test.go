package kmeans_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/kmeans"
)

func Example() {
	ctx := context.Background()
	// CPU load in percent and power in watts, at idle and at work.
	points, err := kmeans.NewPoints(mat.NewDense(6, 2, []float64{2, 40, 4, 42, 3, 44, 90, 180, 94, 186, 92, 183}))
	if err != nil {
		log.Fatal(err)
	}
	result, err := kmeans.Adaptive(ctx, points, kmeans.Growth{MinClusters: 1, MaxClusters: 4, MinImprovement: 0.5}, kmeans.Options{})
	if err != nil {
		log.Fatal(err)
	}
	model, err := kmeans.NewModel(result.Centroids)
	if err != nil {
		log.Fatal(err)
	}
	clusters, distances, err := model.Assign(ctx, mat.NewDense(1, 2, []float64{89, 179}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Sizes, result.Centroids.RawRowView(int(clusters[0])), distances[0])
	// Output: [3 3] [92 183] 5
}

// The centroids of several nodes, weighted by their clusters, merge into one model.
func ExamplePoints_WithWeights() {
	points, err := kmeans.NewPoints(mat.NewDense(4, 1, []float64{40, 180, 44, 190}))
	if err != nil {
		log.Fatal(err)
	}
	if points, err = points.WithWeights([]float64{300, 100, 100, 100}); err != nil {
		log.Fatal(err)
	}
	merged, err := kmeans.Lloyd(context.Background(), points, mat.NewDense(2, 1, []float64{40, 180}), kmeans.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(mat.Col(nil, 0, merged.Centroids), merged.Weights)
	// Output: [41 185] [400 200]
}
