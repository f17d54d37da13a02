// Package integration runs Joulemap on the sandbox: a real control plane with simulated nodes.
package integration

import (
	"context"
	"errors"
	"log"
	"os"
	"testing"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

// cluster starts with the nodes cpu-1 and edge-1. A test that marks nodes, or
// runs a Job on each, adds its own and selects them by a label.
var cluster *harness.Cluster

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		log.Fatal(err)
	}
}

func run(m *testing.M) (err error) {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "joulemap-integration-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	cluster, _, err = harness.StartSandbox(ctx, dir, os.Stderr, map[string]map[string]string{
		"cpu-1": {v1alpha1.NodeClassLabel: "cpu"}, "edge-1": {v1alpha1.NodeClassLabel: "jetson"},
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, cluster.Sandbox.Stop()) }()
	if err = cluster.Install(ctx); err != nil || m.Run() != 0 {
		log.Print(cluster.ManagerLog(ctx))
	}
	return err
}
