// Command hmm times ml/hmm and internal/trace for bench_hmm.py, and prints the shortest of several runs in seconds.
//
//	hmm -task iterate -states N FILE   Baum-Welch on a file of symbols, one in each byte; for a bin and an iteration
//	hmm -task slide -states N -window W [-filtered] FILE   the sliding update on the same; for a bin
//	hmm -task parse FILE   reading a trace into bins
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"math/rand/v2"
	"os"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/joulemap/joulemap/hack/bench/stopwatch"
	"github.com/joulemap/joulemap/internal/source"
	"github.com/joulemap/joulemap/internal/trace"
	"github.com/joulemap/joulemap/ml/hmm"
)

const iterations = 20

func main() {
	task := flag.String("task", "", "iterate, slide or parse")
	states := flag.Int("states", 2, "hidden states")
	window := flag.Int("window", 1000, "bins in the sliding window")
	filtered := flag.Bool("filtered", false, "slide as the paper does")
	runs := flag.Int("runs", 3, "runs, of which the fastest is reported")
	flag.Parse()

	ctx, units := context.Background(), 1
	var work func()
	switch *task {
	case "iterate":
		symbols := stopwatch.Must(os.ReadFile(flag.Arg(0)))
		units = iterations * len(symbols)
		work = func() { fit(ctx, symbols, *states) }
	case "slide":
		symbols, mode := stopwatch.Must(os.ReadFile(flag.Arg(0))), hmm.Smoothed
		if *filtered {
			mode = hmm.Filtered
		}
		slider := stopwatch.Must(hmm.NewSlider(fit(ctx, symbols, *states), symbols, *window, mode))
		units = len(symbols)
		work = func() { stopwatch.Check(slider.Add(symbols)) }
	case "parse":
		work = func() { stopwatch.Must(trace.Read(ctx, source.Files(flag.Args(), nil), trace.Options{})) }
	default:
		log.Fatalf("unknown task %q", *task)
	}
	fmt.Println(stopwatch.Fastest(*runs, work) / float64(units))
}

// fit starts from random parameters, as hmmlearn does.
func fit(ctx context.Context, symbols []uint8, states int) *hmm.HMM {
	rng := rand.New(rand.NewPCG(1, 1))
	random := func(rows, columns int) *mat.Dense {
		m := mat.NewDense(rows, columns, nil)
		m.Apply(func(int, int, float64) float64 { return rng.Float64() }, m)
		return m
	}
	start := stopwatch.Must(hmm.New(random(1, states).RawRowView(0), random(states, states), random(states, int(slices.Max(symbols))+1)))
	fitted, _, err := start.BaumWelch(ctx, []hmm.Sequence{{Symbols: symbols}}, hmm.Stop{Iterations: iterations})
	stopwatch.Check(err)
	return fitted
}
