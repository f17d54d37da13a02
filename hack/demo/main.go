// Command demo runs Joulemap's samples on the sandbox, and shows what a user would see.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/hack/simhost"
	"github.com/joulemap/joulemap/test/harness"
)

// fleet is the simulated nodes, with their class and load.
var fleet = map[string]struct {
	class string
	load  simhost.Load
}{
	"busy":  {"cpu", simhost.Load{CPU: 0.95, Disk: 0.2, Network: 0.3}},
	"half":  {"cpu", simhost.Load{CPU: 0.45, Disk: 0.1}},
	"quiet": {"jetson", simhost.Load{CPU: 0.03}},
}

func main() {
	data := flag.String("data", "", "train the EnergyModel on this `file` instead of the sample")
	flag.Parse()
	log.SetFlags(0)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := run(ctx, *data, os.Stdout)
	stop()
	if err != nil {
		log.Fatal("demo: ", err)
	}
}

// demo stops at its first error, which all later steps leave alone.
type demo struct {
	*harness.Cluster
	ctx context.Context
	out io.Writer
	err error
}

func run(ctx context.Context, data string, out io.Writer) (err error) {
	if _, err := os.Stat(data); data != "" && err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "joulemap-demo-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()

	d := &demo{ctx: ctx, out: out}
	d.say("Starting a real control plane with three simulated nodes")
	labels := map[string]map[string]string{}
	for name, node := range fleet {
		labels[name] = map[string]string{v1alpha1.NodeClassLabel: node.class, v1alpha1.TDPLabel: "10"}
	}
	cluster, nodes, err := harness.StartSandbox(ctx, dir, os.Stderr, labels)
	if err != nil {
		return err
	}
	d.Cluster = cluster
	defer func() {
		d.say("Cleaning up")
		err = errors.Join(err, cluster.Sandbox.Stop())
	}()
	for name, node := range nodes {
		node.SetLoad(fleet[name].load)
	}
	d.say("Installing Joulemap from config/install.yaml")
	d.err = cluster.Install(ctx)
	d.tell(data)
	return d.err
}

func (d *demo) say(format string, args ...any) {
	if d.err == nil {
		d.print(fmt.Sprintf("\n== "+format+"\n", args...))
	}
}

func (d *demo) print(text string) { _, _ = io.WriteString(d.out, text) }

// kubectl runs a command and returns what it printed.
func (d *demo) kubectl(stdin string, args ...string) (printed string) {
	if d.err == nil {
		printed, d.err = d.Run(d.ctx, stdin, args...)
	}
	return printed
}

// joulemap does the same for the command line.
func (d *demo) joulemap(args ...string) (printed string) {
	if d.err == nil {
		printed, d.err = d.RunJoulemap(d.ctx, args...)
	}
	return printed
}

// show prints a command of either program, and its output.
func (d *demo) show(command string) {
	if d.err != nil {
		return
	}
	d.print("$ " + command + "\n")
	if words := strings.Fields(command); words[0] == "kubectl" {
		d.print(d.kubectl("", words[1:]...))
	} else {
		d.print(d.joulemap(words[1:]...))
	}
}
