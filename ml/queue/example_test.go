package queue_test

import (
	"context"
	"fmt"
	"log"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/queue"
)

func Example() {
	// One request a second for ten seconds on average, then eight a second for about three.
	process, err := queue.NewMMPP(mat.NewDense(2, 2, []float64{0, 0.1, 0.3, 0}), []float64{1, 8})
	if err != nil {
		log.Fatal(err)
	}
	for _, serviceRate := range []float64{5, 2} {
		if wait, err := process.MeanWait(context.Background(), serviceRate); err != nil {
			fmt.Println(err)
		} else {
			fmt.Printf("%.4f s\n", wait)
		}
	}
	// Output:
	// 2.5586 s
	// queue: unstable: requests arrive at least as fast as they are served
}
