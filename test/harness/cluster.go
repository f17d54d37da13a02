// Package harness installs Joulemap on a cluster and drives it as a user would.
// The demo and the test suites share it.
package harness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/go-logr/logr"
	kruntime "k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/rest"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/hack/sandbox"
)

// The namespaces of a cluster. Trusted and Tenant enforce the restricted Pod Security level.
const (
	// System holds the installation.
	System = "joulemap-system"
	// Trusted is in --trusted-namespaces. Resources go there unless they name another namespace.
	Trusted = "trusted"
	// Tenant is not trusted.
	Tenant = "tenant"
)

// Root is the repository's root.
var Root = func() string {
	_, thisFile, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(thisFile), "..", "..")
}()

// Cluster is a cluster with Joulemap installed, seen by its administrator.
type Cluster struct {
	client.Client
	Config *rest.Config
	// Sandbox is nil for a real cluster.
	Sandbox *sandbox.Sandbox
	// Binary is the joulemap program.
	Binary string
	// AuditLog is the file of the API server's audit events, or "".
	AuditLog string

	kubeconfig string
	kubectl    func(ctx context.Context, args ...string) *exec.Cmd
}

func (c *Cluster) connect() (err error) {
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard()) // the clients log each request that a deleted pod cancels
	scheme := kruntime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), v1alpha1.AddToScheme(scheme)); err != nil {
		return err
	}
	c.Config.QPS = -1
	c.Client, err = client.New(c.Config, client.Options{Scheme: scheme})
	return err
}

// Run runs kubectl in the namespace Trusted, unless the arguments name another, and returns what it printed.
func (c *Cluster) Run(ctx context.Context, stdin string, args ...string) (string, error) {
	if args[0] != "apply" || !strings.Contains(stdin, "namespace: ") {
		args = append([]string{"--namespace", Trusted}, args...)
	}
	command := c.kubectl(ctx, args...)
	command.Stdin = strings.NewReader(stdin)
	return output(command)
}

// RunJoulemap runs the command line against the cluster, and returns what it printed.
func (c *Cluster) RunJoulemap(ctx context.Context, args ...string) (string, error) {
	command := exec.CommandContext(ctx, c.Binary, args...)
	command.Env = append(command.Environ(), "KUBECONFIG="+c.kubeconfig)
	return output(command)
}

// output returns a command's standard output, and its standard error within a failure.
func output(command *exec.Cmd) (string, error) {
	var stderr bytes.Buffer
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w: %s", filepath.Base(command.Path), strings.Join(command.Args[1:], " "), err, bytes.TrimSpace(stderr.Bytes()))
	}
	return string(stdout), err
}

func (c *Cluster) createNamespaces(ctx context.Context) error {
	var manifest strings.Builder
	for name, level := range map[string]string{System: "privileged", Trusted: "restricted", Tenant: "restricted"} {
		fmt.Fprintf(&manifest, "---\n{apiVersion: v1, kind: Namespace, metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: %s}}}\n", name, level)
	}
	_, err := c.Run(ctx, manifest.String(), "apply", "-f", "-")
	return err
}

// finishInstall waits for the manager and the agents, and gives Trusted the samples' data.
func (c *Cluster) finishInstall(ctx context.Context) error {
	for _, args := range [][]string{
		{"wait", "--for=condition=Established", "crd", "--all"},
		{"-n", System, "rollout", "status", "--timeout=3m", "deployment/joulemap-manager"},
		{"-n", System, "rollout", "status", "--timeout=3m", "daemonset/joulemap-agent"},
		{"delete", "configmap", "joulemap-samples", "--ignore-not-found"},
		{"create", "configmap", "joulemap-samples", "--from-file", filepath.Join(Root, "config", "samples", "data")},
	} {
		if _, err := c.Run(ctx, "", args...); err != nil {
			return err
		}
	}
	return nil
}

// build compiles the program into dir.
func (c *Cluster) build(ctx context.Context, dir string) error {
	c.Binary = filepath.Join(dir, "joulemap")
	command := exec.CommandContext(ctx, "go", "build", "-ldflags=-s -w", "-o", c.Binary, "./cmd/joulemap")
	command.Dir, command.Env = Root, append(command.Environ(), "CGO_ENABLED=0")
	_, err := output(command)
	return err
}

// ManagerLog returns the end of what the managers have logged, to explain a failure.
func (c *Cluster) ManagerLog(ctx context.Context) string {
	const tail = 8 << 10
	pods, _ := c.Run(ctx, "", "-n", System, "get", "pods", "-l", v1alpha1.ComponentLabel+"=manager", "-o", "jsonpath={.items[*].metadata.name}")
	var logs strings.Builder
	for pod := range strings.FieldsSeq(pods) {
		var text string
		if c.Sandbox != nil {
			text, _ = c.Sandbox.PodLog(System, pod)
		} else {
			text, _ = c.Run(ctx, "", "-n", System, "logs", pod)
		}
		fmt.Fprintf(&logs, "log of %s:\n%s", pod, text[max(0, len(text)-tail):])
	}
	return logs.String()
}
