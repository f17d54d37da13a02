//go:build e2e

// Package e2e installs the chart and the real image on real kubelets. Run it with `make e2e`.
package e2e

import (
	"context"
	"errors"
	"log"
	"os"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

var (
	cluster *harness.Cluster
	// cpuNode and edgeNode are the first two nodes by name, labelled with the two node classes.
	cpuNode, edgeNode string
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		log.Fatal(err)
	}
}

func run(m *testing.M) (err error) {
	ctx := context.Background()
	if os.Getenv("E2E_IMAGE") == "" {
		return errors.New("E2E_IMAGE is not set: run `make e2e`")
	}
	dir, err := os.MkdirTemp("", "joulemap-e2e-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if cluster, err = harness.InstallChart(ctx, dir, os.Getenv("E2E_IMAGE")); err != nil {
		return err
	}
	if err = labelNodes(ctx); err == nil && m.Run() != 0 {
		log.Print(cluster.ManagerLog(ctx))
	}
	return err
}

func labelNodes(ctx context.Context) error {
	var nodes corev1.NodeList
	if err := cluster.List(ctx, &nodes); err != nil {
		return err
	}
	usable := slices.DeleteFunc(nodes.Items, func(node corev1.Node) bool { return len(node.Spec.Taints) > 0 })
	if len(usable) < 2 {
		return errors.New("the cluster needs two nodes without taints")
	}
	cpuNode, edgeNode = usable[0].Name, usable[1].Name
	for node, class := range map[string]string{cpuNode: "cpu", edgeNode: "jetson"} {
		if _, err := cluster.Run(ctx, "", "label", "--overwrite", "node", node, v1alpha1.NodeClassLabel+"="+class); err != nil {
			return err
		}
	}
	return nil
}
