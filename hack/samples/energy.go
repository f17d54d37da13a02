package main

import (
	"encoding/csv"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/internal/sensor"
	"github.com/joulemap/joulemap/internal/telemetry"
)

// energy records a simulated server with the agent's own code, while its load
// jumps every minute and a half. The meter is off by 2 W at random.
func energy(w io.Writer, rng *rand.Rand) (err error) {
	const rows, step, start = 600, 30 * time.Second, 1_767_225_600
	features := []string{"cpu_busy_percent", "cpu_iowait_percent", "context_switches_per_second", "disk_read_bytes_per_second", "network_receive_bytes_per_second"}
	procfs, err := os.MkdirTemp("", "joulemap-sample-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(procfs)) }()

	host, records := simhost.New(procfs, rng), [][]string{slices.Concat([]string{"timestamp"}, features, []string{"power_w"})}
	var load simhost.Load
	var before *sensor.Reading
	for row := range rows + 1 {
		if row%3 == 1 {
			// Squares and cubes make light loads the commoner ones, as on real servers.
			cpu, disk, network := rng.Float64(), rng.Float64(), rng.Float64()
			load = simhost.Load{CPU: cpu * cpu, Disk: disk * disk * disk, Network: network * network * network}
		}
		if err := host.Advance(step, load); err != nil {
			return err
		}
		after, err := sensor.Read(procfs)
		if err != nil {
			return err
		}
		if before != nil {
			sample, err := telemetry.Between(before, after)
			if err != nil {
				return err
			}
			record := []string{strconv.Itoa(start + row*int(step.Seconds()))}
			for _, name := range features {
				record = append(record, round(sample[name]))
			}
			records = append(records, append(record, round(simhost.Watts(load)+2*rng.NormFloat64())))
		}
		before = after
	}
	return csv.NewWriter(w).WriteAll(records)
}

func round(value float64) string {
	if value >= 1000 {
		return strconv.FormatFloat(value, 'f', 0, 64)
	}
	return strconv.FormatFloat(value, 'f', 1, 64)
}
