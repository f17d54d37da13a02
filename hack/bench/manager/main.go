// Command manager measures the manager on a real API server with many Node objects,
// whose agents are simulated on loopback:
//
//	go run ./hack/bench/manager -nodes 5000
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/prometheus/procfs"
	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

type bench struct {
	*harness.Cluster
	nodes, configMaps int
	steady            time.Duration
}

func main() {
	var b bench
	flag.IntVar(&b.nodes, "nodes", 5000, "nodes in the cluster")
	flag.IntVar(&b.configMaps, "configmaps", 0, "unrelated ConfigMaps of 900 KB")
	flag.DurationVar(&b.steady, "steady", 5*time.Minute, "how long to watch the steady load")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := b.run(ctx)
	if stop(); err != nil {
		log.Fatal(err)
	}
}

func (b *bench) run(ctx context.Context) (err error) {
	dir, err := os.MkdirTemp("", "joulemap-bench-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if b.Cluster, err = harness.StartBare(ctx, dir, os.Stderr); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, b.Sandbox.Stop()) }()
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	if _, err := b.Run(ctx, "", "-n", harness.System, "apply", "-f", filepath.Join(harness.Root, "config", "install.yaml")); err != nil {
		return err
	}
	if err := b.populate(ctx); err != nil {
		return err
	}
	manager, err := b.startManager(ctx)
	if err != nil {
		return err
	}
	if err := b.train(ctx); err != nil {
		return err
	}
	return b.measure(ctx, manager)
}

// startManager runs it under its own account, with the shipped rights.
func (b *bench) startManager(ctx context.Context) (procfs.Proc, error) {
	token, err := b.Run(ctx, "", "-n", harness.System, "create", "token", "joulemap-manager")
	if err != nil {
		return procfs.Proc{}, err
	}
	config, err := clientcmd.LoadFromFile(b.Sandbox.Kubeconfig)
	if err != nil {
		return procfs.Proc{}, err
	}
	for _, user := range config.AuthInfos {
		user.Token = strings.TrimSpace(token)
	}
	kubeconfig := filepath.Join(b.Sandbox.Dir, "manager.kubeconfig")
	manager := exec.CommandContext(ctx, b.Binary, "manager", "--worker-image=joulemap", "--host="+b.Sandbox.Address(), "--zap-log-level=error")
	manager.Env, manager.Stderr = append(manager.Environ(), "KUBECONFIG="+kubeconfig), os.Stderr
	if err := errors.Join(clientcmd.WriteToFile(*config, kubeconfig), manager.Start()); err != nil {
		return procfs.Proc{}, err
	}
	return procfs.NewProc(manager.Process.Pid)
}

const manifest = `apiVersion: joulemap.dev/v1alpha1
kind: EnergyModel
metadata: {name: fleet, namespace: joulemap-system}
spec: {data: {configMap: {name: samples}}, publish: {}}
`

// train stands in for the Job's pod, as this cluster has no kubelet.
func (b *bench) train(ctx context.Context) error {
	data := filepath.Join(harness.Root, "config", "samples", "data")
	if _, err := b.Run(ctx, "", "-n", harness.System, "create", "configmap", "samples", "--from-file", filepath.Join(data, "energy.csv")); err != nil {
		return err
	}
	if _, err := b.Run(ctx, manifest, "apply", "-f", "-"); err != nil {
		return err
	}
	var jobs batchv1.JobList
	if err := harness.Poll(ctx, func() error {
		if err := b.List(ctx, &jobs); err != nil || len(jobs.Items) > 0 {
			return err
		}
		return errors.New("the manager has made no Job")
	}); err != nil {
		return err
	}
	request := filepath.Join(b.Sandbox.Dir, "request.json")
	if err := os.WriteFile(request, []byte(jobs.Items[0].Spec.Template.Annotations["joulemap.dev/request"]), 0o600); err != nil {
		return err
	}
	_, err := b.RunJoulemap(ctx, "worker", "--request", request, "--data", data, "--termination-log", os.DevNull)
	return err
}

func (b *bench) measure(ctx context.Context, manager procfs.Proc) error {
	var ready time.Time
	m := &v1alpha1.EnergyModel{ObjectMeta: metav1.ObjectMeta{Namespace: harness.System, Name: "fleet"}}
	if err := harness.Poll(ctx, func() error {
		err := b.Get(ctx, client.ObjectKeyFromObject(m), m)
		if ready.IsZero() && m.Status.Model != nil {
			ready = time.Now()
		}
		if err == nil && (m.Status.Nodes == nil || int(m.Status.Nodes.Published) < b.nodes) {
			err = fmt.Errorf("not all nodes are labelled: %+v", m.Status.Conditions)
		}
		return err
	}); err != nil {
		return err
	}
	labelled := time.Now()
	fmt.Printf("%d nodes labelled %.1f s after the model was Ready\n", b.nodes, labelled.Sub(ready).Seconds())

	before, err := manager.Stat()
	if err != nil {
		return err
	}
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(b.steady):
	}
	after, statErr := manager.Stat()
	status, statusErr := manager.NewStatus()
	first, firstErr := b.ManagerRequests(time.Time{}, labelled)
	steady, steadyErr := b.ManagerRequests(labelled, time.Now())
	fmt.Printf("requests until then: %v\nrequests in %v of steady load: %v\n", first, b.steady, steady)
	fmt.Printf("steady CPU: %.3f cores; resident: %d MiB now, %d MiB at the peak\n", (after.CPUTime()-before.CPUTime())/b.steady.Seconds(), status.VmRSS>>20, status.VmHWM>>20)
	fmt.Printf("of that, %d MiB are the program's file\n", status.RssFile>>20)
	return errors.Join(statErr, statusErr, firstErr, steadyErr)
}
