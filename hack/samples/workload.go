package main

import (
	"encoding/csv"
	"io"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/stat/distuv"
)

// workload is an hour of a simulated database disk that is quiet, scans or
// checkpoints, each for a random time and with Poisson counts.
func workload(w io.Writer, rng *rand.Rand) error {
	phases := []struct{ reads, writes, seconds float64 }{{6, 3, 45}, {160, 5, 15}, {10, 90, 6}}
	records, phase := [][]string{{"second", "reads", "writes"}}, 0
	count := func(mean float64) string { return strconv.Itoa(int(distuv.Poisson{Lambda: mean, Src: rng}.Rand())) }
	for second := range 3600 {
		now := phases[phase]
		records = append(records, []string{strconv.Itoa(second), count(now.reads), count(now.writes)})
		switch {
		case rng.Float64()*now.seconds >= 1:
		case phase == 0:
			phase = 1 + rng.IntN(2)
		default:
			phase = 0
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}
