package main

import (
	"encoding/csv"
	"io"
	"math/rand/v2"
	"strconv"
)

// pumps draws a pump's sensor readings from four states, with normal noise.
func pumps(w io.Writer, rng *rand.Rand) error {
	const rows, start = 800, 1_767_225_600
	var (
		idle       = []float64{600, 4, 1.2, 2.5, 0.8, 31}
		normal     = []float64{1450, 38, 3.9, 11, 2.1, 48}
		overloaded = []float64{1380, 52, 5.2, 17, 3.4, 71}
		cavitating = []float64{1470, 21, 2.3, 8.5, 7.8, 55}
		noise      = []float64{35, 2, 0.15, 0.6, 0.3, 2}
	)
	states := [][]float64{idle, idle, normal, normal, normal, normal, overloaded, cavitating}
	records := [][]string{{"timestamp", "speed_rpm", "flow_m3_h", "pressure_bar", "current_a", "vibration_mm_s", "temperature_c"}}
	for row := range rows {
		record := []string{strconv.Itoa(start + 60*row)}
		for j, mean := range states[rng.IntN(len(states))] {
			record = append(record, strconv.FormatFloat(max(0, mean+noise[j]*rng.NormFloat64()), 'f', 2, 64))
		}
		records = append(records, record)
	}
	return csv.NewWriter(w).WriteAll(records)
}
