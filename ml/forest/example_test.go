package forest_test

import (
	"context"
	"fmt"
	"log"
	"math/rand/v2"

	"github.com/joulemap/joulemap/ml/forest"
)

func Example() {
	// A score grows with the vCPUs, at a rate that depends on the processor.
	vcpus, processor := forest.Column{}, forest.Column{Categories: 3}
	var scores []float64
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 600 {
		n, model := float64(1+i%8), i%3
		vcpus.Values = append(vcpus.Values, n)
		processor.Values = append(processor.Values, float64(model))
		scores = append(scores, n*[]float64{100, 150, 120}[model]+rng.NormFloat64())
	}

	x := []forest.Column{vcpus, processor}
	model, outOfBag, err := forest.FitRegressor(context.Background(), x, scores, forest.Options{}, rng)
	if err != nil {
		log.Fatal(err)
	}
	calibration, err := forest.Calibrate(outOfBag.Predictions, scores, 0.9)
	if err != nil {
		log.Fatal(err)
	}
	estimate, err := model.PredictRow([]float64{4, 1})
	if err != nil {
		log.Fatal(err)
	}
	low, high := calibration.Interval(estimate)
	fmt.Printf("%.0f, between %.0f and %.0f\n", estimate.Value, low, high)
	// Output: 600, between 598 and 602
}
