// Command forest times ml/forest on a table that bench_forest.py wrote, and
// prints the timings as JSON.
//
// The folder holds train.f64 and test.f64, little-endian float64 column after
// column with the target last. The test rows' predictions go to guess.f64.
package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"

	"github.com/joulemap/joulemap/hack/bench/stopwatch"
	"github.com/joulemap/joulemap/ml/forest"
)

type report struct {
	Fit     float64 `json:"fit"`
	Predict float64 `json:"predict"`
	Row     float64 `json:"row"`
	Load    float64 `json:"load"`
	Bytes   int     `json:"bytes"`
}

type benchmark struct {
	folder     string
	categories []int
	runs       int
	options    forest.Options
}

func main() {
	var b benchmark
	flag.StringVar(&b.folder, "folder", ".", "where the table is")
	flag.Func("categories", "each feature's number of categories, as a JSON list", func(s string) error {
		return json.Unmarshal([]byte(s), &b.categories)
	})
	flag.IntVar(&b.runs, "runs", 3, "report the shortest of this many runs")
	flag.IntVar(&b.options.MaxBytes, "max-bytes", 0, "bound on the stored form")
	flag.Parse()
	b.run(context.Background())
}

func (b benchmark) run(ctx context.Context) {
	x, y := b.read("train.f64")
	test, _ := b.read("test.f64")
	var (
		r         report
		model     *forest.Regressor
		estimates []forest.Estimate
	)
	r.Fit = stopwatch.Fastest(b.runs, func() {
		var err error
		model, _, err = forest.FitRegressor(ctx, x, y, b.options, rand.New(rand.NewPCG(0, 0)))
		stopwatch.Check(err)
	})
	r.Predict = stopwatch.Fastest(b.runs, func() { estimates = stopwatch.Must(model.Predict(ctx, test)) })
	singles := min(len(estimates), 500)
	r.Row = stopwatch.Fastest(b.runs, func() { predictSingly(model, test, singles) }) / float64(singles)
	stored := stopwatch.Must(model.MarshalBinary())
	r.Bytes, r.Load = len(stored), stopwatch.Fastest(b.runs, func() { stopwatch.Check(model.UnmarshalBinary(stored)) })

	var guesses []byte
	for _, e := range estimates {
		guesses = binary.LittleEndian.AppendUint64(guesses, math.Float64bits(e.Value))
	}
	stopwatch.Check(os.WriteFile(filepath.Join(b.folder, "guess.f64"), guesses, 0o600))
	stopwatch.Check(json.NewEncoder(os.Stdout).Encode(r))
}

func predictSingly(model *forest.Regressor, x []forest.Column, rows int) {
	row := make([]float64, len(x))
	for i := range rows {
		for j, column := range x {
			row[j] = column.Values[i]
		}
		stopwatch.Must(model.PredictRow(row))
	}
}

func (b benchmark) read(name string) (x []forest.Column, y []float64) {
	data := stopwatch.Must(os.ReadFile(filepath.Join(b.folder, name)))
	values := make([]float64, len(data)/8)
	stopwatch.Must(binary.Decode(data, binary.LittleEndian, values))
	rows := len(values) / (len(b.categories) + 1)
	for j, categories := range b.categories {
		x = append(x, forest.Column{Values: values[j*rows:][:rows], Categories: categories})
	}
	return x, values[len(x)*rows:]
}
