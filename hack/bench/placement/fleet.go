package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
)

const (
	fleetNodes = 100
	fleetTypes = 6
	// At each load, a tenth of the pods leave and are replaced, this many times.
	rounds = 6
	// Power is averaged over the last rounds.
	measuredRounds = 3
	// burst is the most pods that arrive at once.
	burst = 200
)

var loads = [...]float64{0.2, 0.4, 0.6}

// readServers returns the SPECpower servers of 2015 or later with at most 256 threads.
func readServers() ([]server, error) {
	if os.Getenv("JOULEMAP_DATA") == "" {
		return nil, errors.New("set JOULEMAP_DATA to the folder that holds energy/specpower.csv")
	}
	file, err := os.Open(filepath.Join(os.Getenv("JOULEMAP_DATA"), "energy", "specpower.csv"))
	if err != nil {
		return nil, err
	}
	rows, err := csv.NewReader(file).ReadAll()
	if err := errors.Join(err, file.Close()); err != nil {
		return nil, err
	}
	var servers []server
	for line := 1; line < len(rows); line++ {
		var year, threads, load, watts float64
		for name, value := range map[string]*float64{"year": &year, "threads": &threads, "load_pct": &load, "power_w": &watts} {
			column := slices.Index(rows[0], name)
			if column < 0 {
				return nil, fmt.Errorf("%s has no column %s", file.Name(), name)
			}
			if *value, err = strconv.ParseFloat(rows[line][column], 64); err != nil {
				return nil, fmt.Errorf("%s, line %d, %s: %w", file.Name(), line+1, name, err)
			}
		}
		step := (line - 1) % len(server{}.curve)
		if load != float64(10*step) {
			return nil, fmt.Errorf("%s, line %d: each server's load_pct must run 0, 10, ... 100", file.Name(), line+1)
		}
		if year < 2015 || threads > 256 {
			continue
		}
		if step == 0 {
			servers = append(servers, server{threads: int64(threads)})
		}
		servers[len(servers)-1].curve[step] = watts
	}
	return servers, nil
}

// fleet is a set of nodes and a history of pods, the same for every rule.
type fleet struct {
	// types are the true servers, and mistaken the same with wrong curves. Node i is of type i % fleetTypes.
	types, mistaken [fleetTypes]server
	// cpu is each pod's request, which is also what it uses.
	cpu   []int64
	steps []step
}

// step is some pods leaving and then some arriving, by their index.
type step struct {
	leave, arrive []int
	// measures is the index of the load whose power is read after this step, or -1.
	measures int
}

func newFleet(servers []server, seed uint64) *fleet {
	rng := rand.New(rand.NewPCG(seed, 0))
	f := &fleet{}
	for i, pick := range rng.Perm(len(servers))[:fleetTypes] {
		f.types[i], f.mistaken[i] = servers[pick], servers[pick].mistake(rng)
	}
	var capacity, used int64
	for node := range fleetNodes {
		capacity += 1000 * f.types[node%fleetTypes].threads
	}
	var running []int
	arrivals := func(load float64) (pods []int) {
		for float64(used) < load*float64(capacity) {
			cpu := 1000 * (1 + rng.Int64N(8))
			pods, running = append(pods, len(f.cpu)), append(running, len(f.cpu))
			f.cpu, used = append(f.cpu, cpu), used+cpu
		}
		return pods
	}
	for i, load := range loads {
		for pods := range slices.Chunk(arrivals(load), burst) {
			f.steps = append(f.steps, step{arrive: pods, measures: -1})
		}
		for round := range rounds {
			rng.Shuffle(len(running), func(a, b int) { running[a], running[b] = running[b], running[a] })
			s := step{leave: slices.Clone(running[:len(running)/10]), measures: -1}
			running = running[len(s.leave):]
			for _, pod := range s.leave {
				used -= f.cpu[pod]
			}
			if s.arrive = arrivals(load); round >= rounds-measuredRounds {
				s.measures = i
			}
			f.steps = append(f.steps, s)
		}
	}
	return f
}

// mistake makes the idle and the full-load watts each 10% too high or too low, and blends the errors between.
func (s server) mistake(rng *rand.Rand) server {
	idle, full := 0.9+0.2*float64(rng.IntN(2)), 0.9+0.2*float64(rng.IntN(2))
	previous := 0.0
	for i, watts := range s.curve {
		previous = max(previous, watts*(idle+(full-idle)*float64(i)/10))
		s.curve[i] = previous
	}
	return s
}
