package dpmmspfa_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/dpmmspfa"
)

func Example() {
	// Simulate a server whose energy level follows its CPU use and disk writes.
	rng := rand.New(rand.NewPCG(1, 2))
	x, level := mat.NewDense(500, 2, nil), make([]int, 500)
	for i := range level {
		cpu, writes := 100*rng.Float64(), 4000*rng.Float64()
		x.SetRow(i, []float64{cpu, writes})
		level[i] = int((cpu + writes/200) / 40)
	}

	model, err := dpmmspfa.Fit(context.Background(), x, level, dpmmspfa.DefaultConfig(), rng)
	if err != nil {
		log.Fatal(err)
	}
	levels, _ := model.Predict(mat.NewDense(3, 2, []float64{5, 500, 50, 2000, 95, 3000}))
	fmt.Println(levels)
	// Output: [0 1 2]
}
