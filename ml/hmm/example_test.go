package hmm_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/ml/hmm"
)

func Example() {
	ctx, rng := context.Background(), rand.New(rand.NewPCG(1, 2))

	// An hour of requests a second: quiet, but for ten busy seconds in each hundred.
	counts := mat.NewDense(3600, 1, nil)
	for second := range 3600 {
		counts.Set(second, 0, float64(1+second%3))
		if second%100 >= 90 {
			counts.Set(second, 0, float64(81+second%3))
		}
	}
	model, err := hmm.Fit(ctx, []hmm.Series{{Name: "sda", Counts: counts}}, hmm.Options{States: 2}, rng)
	if err != nil {
		log.Fatal(err)
	}
	trace := model.Traces()[0]

	requests := 0.0
	for bin := range trace.Generate(7200, rng) {
		requests += bin[0]
	}
	fmt.Println("requests in two synthetic hours:", requests)

	load, err := trace.Load(time.Second)
	if err != nil {
		log.Fatal(err)
	}
	rate, err := load.RequiredRate(ctx, 10*time.Millisecond, rng)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("for a mean wait of 10 ms, serve %.0f times the mean load\n", rate/load.Process().ArrivalRate())
	// Output:
	// requests in two synthetic hours: 72000
	// for a mean wait of 10 ms, serve 13 times the mean load
}
