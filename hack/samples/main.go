// Command samples writes the simulated data of config/samples. Run it from the
// repository's root.
package main

import (
	"bytes"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// samples holds each file's generator, by the file's name.
var samples = map[string]func(w io.Writer, rng *rand.Rand) error{
	"energy.csv": energy, "machines.csv": machines, "pumps.csv": pumps, "workload.csv": workload,
}

func main() {
	for name, generate := range samples {
		var content bytes.Buffer
		if err := generate(&content, rand.New(rand.NewPCG(1, 1))); err != nil {
			log.Fatalf("%s: %v", name, err)
		}
		if err := os.WriteFile(filepath.Join("config", "samples", "data", name), content.Bytes(), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}
