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
	"errors"
	"flag"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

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
	flag.IntVar(&b.options.Trees, "trees", 100, "number of trees")
	flag.IntVar(&b.options.MaxBytes, "max-bytes", 0, "bound on the stored form")
	flag.Parse()
	if err := b.run(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func (b benchmark) run(ctx context.Context) error {
	x, y, trainErr := b.read("train.f64")
	test, _, testErr := b.read("test.f64")
	err := errors.Join(trainErr, testErr)
	// fastest times one step, unless an earlier one failed.
	fastest := func(work func() error) float64 {
		best := math.Inf(1)
		for i := 0; i < b.runs && err == nil; i++ {
			began := time.Now()
			err = work()
			best = min(best, time.Since(began).Seconds())
		}
		return best
	}

	var (
		r         report
		model     *forest.Regressor
		estimates []forest.Estimate
	)
	r.Fit = fastest(func() (err error) {
		model, _, err = forest.FitRegressor(ctx, x, y, b.options, rand.New(rand.NewPCG(0, 0)))
		return err
	})
	r.Predict = fastest(func() (err error) {
		estimates, err = model.Predict(ctx, test)
		return err
	})
	singles := min(len(estimates), 500)
	r.Row = fastest(func() error { return predictSingly(model, test, singles) }) / float64(singles)
	if err != nil {
		return err
	}
	stored, err := model.MarshalBinary()
	r.Bytes = len(stored)
	r.Load = fastest(func() error { return model.UnmarshalBinary(stored) })
	if err != nil {
		return err
	}

	var guesses []byte
	for _, e := range estimates {
		guesses = binary.LittleEndian.AppendUint64(guesses, math.Float64bits(e.Value))
	}
	if err := os.WriteFile(filepath.Join(b.folder, "guess.f64"), guesses, 0o600); err != nil {
		return err
	}
	return json.NewEncoder(os.Stdout).Encode(r)
}

func predictSingly(model *forest.Regressor, x []forest.Column, rows int) error {
	row := make([]float64, len(x))
	for i := range rows {
		for j, column := range x {
			row[j] = column.Values[i]
		}
		if _, err := model.PredictRow(row); err != nil {
			return err
		}
	}
	return nil
}

func (b benchmark) read(name string) (x []forest.Column, y []float64, err error) {
	data, err := os.ReadFile(filepath.Join(b.folder, name))
	if err != nil {
		return nil, nil, err
	}
	values := make([]float64, len(data)/8)
	if _, err := binary.Decode(data, binary.LittleEndian, values); err != nil {
		return nil, nil, err
	}
	rows := len(values) / (len(b.categories) + 1)
	for j, categories := range b.categories {
		x = append(x, forest.Column{Values: values[j*rows:][:rows], Categories: categories})
	}
	return x, values[len(x)*rows:], nil
}
