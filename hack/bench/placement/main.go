// Command placement measures placement through the sandbox's real API server and
// kube-scheduler, with the chart's configuration. The nodes are only Node objects.
//
//	go run ./hack/bench/placement savings   # fleet power under each rule; needs JOULEMAP_DATA
//	go run ./hack/bench/placement scale     # the extender's latency and the scheduler's throughput
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/signal"
	"syscall"

	"github.com/joulemap/joulemap/test/harness"
)

// benchmark has its flags set, and is then run on an empty cluster.
type benchmark interface {
	flags(*flag.FlagSet)
	run(context.Context, *cluster) error
}

func main() {
	benchmarks := map[string]benchmark{"savings": &savings{}, "scale": &scale{}}
	if len(os.Args) < 2 || benchmarks[os.Args[1]] == nil {
		log.Fatal("usage: placement savings|scale [-h]")
	}
	chosen, flags := benchmarks[os.Args[1]], flag.NewFlagSet(os.Args[1], flag.ExitOnError)
	chosen.flags(flags)
	_ = flags.Parse(os.Args[2:]) // exits on an error
	if err := run(chosen); err != nil {
		log.Fatal(err)
	}
}

func run(chosen benchmark) (err error) {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	dir, err := os.MkdirTemp("", "joulemap-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	bare, err := harness.StartBare(ctx, dir, os.Stderr)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, bare.Sandbox.Stop()) }()
	return chosen.run(ctx, &cluster{bare})
}
