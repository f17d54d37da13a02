package main

import (
	"fmt"
	"io"
	"math"
	"math/rand/v2"
)

// machines simulates a benchmark on six sizes of 24 families of virtual
// machines, each with 0, 1 and 3 busy neighbours.
func machines(w io.Writer, rng *rand.Rand) error {
	processors := []struct {
		name, architecture string
		threadsPerCore     int
		perGHz             float64
	}{{"Alder", "amd64", 2, 310}, {"Birch", "amd64", 2, 395}, {"Cedar", "amd64", 1, 430}, {"Damson", "arm64", 1, 350}}
	if _, err := fmt.Fprintln(w, "instance_type,family,cpu_architecture,cpu_model,cpu_ghz,kernel,vcpus,cpu_cores,memory_gib,neighbours,ops_s"); err != nil {
		return err
	}
	for family := range 24 {
		p, name := processors[family%len(processors)], fmt.Sprintf("%c%d", "cmr"[family%3], 1+family/3)
		ghz, kernel, tuning := 2.2+0.1*float64(rng.IntN(14)), "v5.15", 1.0
		if rng.IntN(2) == 0 {
			kernel, tuning = "v6.8", 1.06
		}
		for vcpus := 2; vcpus <= 64; vcpus *= 2 {
			cores := vcpus / p.threadsPerCore
			// A core's second thread adds 30%, and large machines lose a little to contention.
			alone := p.perGHz * ghz * tuning * (float64(cores) + 0.3*float64(vcpus-cores)) * math.Pow(float64(vcpus), -0.03)
			for _, neighbours := range []int{0, 1, 3} {
				ops := alone / (1 + 0.07*float64(neighbours)) * math.Exp(0.02*rng.NormFloat64())
				if _, err := fmt.Fprintf(w, "%s.%d,%[1]s,%[3]s,%s,%.1f,%s,%[2]d,%[7]d,%d,%d,%.0f\n",
					name, vcpus, p.architecture, p.name, ghz, kernel, cores, vcpus*2<<(family%3), neighbours, ops); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
