// Package sandbox runs a Kubernetes cluster that needs only Go and Linux, and no root.
//
// etcd, the API server, the controller manager and the scheduler are real, and are
// built from hack/controlplane on first use. The nodes are simulated: each runs its
// pods as local processes, under their own service accounts and loopback addresses.
//
// With no mount namespace, volumes are plain folders. A container finds them because
// its arguments and environment values that start with a mount path are rewritten.
// Volumes are filled once, when the pod starts. Read-only mounts, security contexts,
// resource limits, liveness probes and Services have no effect, and a pod with init
// containers or envFrom is refused. The cluster of hack/cluster.sh has none of these gaps.
package sandbox

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

const (
	pollInterval = 100 * time.Millisecond
	// patience bounds each wait on the control plane, generously for a busy machine.
	patience = 3 * time.Minute
)

// Options configure a Sandbox.
type Options struct {
	// Images maps each image name to the local executable that is its entry point.
	// The image "pause" is always there, and runs without a process.
	Images map[string]string
	// Log receives the sandbox's own notices and errors. Nil discards them.
	Log io.Writer
	// Bare leaves out the scheduler and the controller manager. Node objects then
	// stay as they are written, with no kubelet behind them.
	Bare bool
}

// Sandbox is a running cluster.
type Sandbox struct {
	// Config has an administrator's rights, as has the file Kubeconfig.
	Config     *rest.Config
	Kubeconfig string
	// Dir holds all state. The control plane's output is under Dir/log.
	Dir string
	// AuditLog is a file with a line of JSON for each request by a service account.
	AuditLog string

	images    map[string]string
	log       *log.Logger
	binaries  string
	client    kubernetes.Interface
	addresses *addresses
	servers   []*process
	serverEnv []string

	// Every goroutine in tasks ends when lifetime does.
	lifetime context.Context
	cancel   context.CancelFunc
	tasks    sync.WaitGroup
}

// Start starts a cluster with no nodes. The context bounds the start alone: the
// cluster runs until Stop is called or this process dies.
func Start(ctx context.Context, options Options) (*Sandbox, error) {
	s := &Sandbox{images: map[string]string{}, log: log.New(cmp.Or(options.Log, io.Discard), "sandbox: ", 0)}
	s.lifetime, s.cancel = context.WithCancel(context.WithoutCancel(ctx))
	if err := s.start(ctx, options); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the sandbox: %w", err), s.Stop())
	}
	return s, nil
}

func (s *Sandbox) start(ctx context.Context, options Options) (err error) {
	for image, executable := range options.Images {
		// Containers start in their own folder.
		if s.images[image], err = filepath.Abs(executable); err != nil {
			return err
		}
	}
	if s.binaries, err = buildControlPlane(ctx, s.log); err != nil {
		return err
	}
	if s.addresses, err = reserveAddresses(); err != nil {
		return err
	}
	if s.Dir, err = os.MkdirTemp("", "joulemap-sandbox-"); err != nil {
		return err
	}
	if options.Bare {
		// Bare sandboxes hold benchmarks' many objects, where memory buys a good deal of time.
		s.serverEnv = []string{"GOGC=400", "GOMEMLIMIT=4GiB"}
	}
	if err := s.startAPIServer(ctx); err != nil || options.Bare {
		return err
	}
	if err := s.startControllers(ctx); err != nil {
		return err
	}
	return s.startProvisioner(ctx)
}

// Stop ends every process that the sandbox started, and removes Dir.
func (s *Sandbox) Stop() error {
	s.cancel()
	s.tasks.Wait()
	for _, server := range slices.Backward(s.servers) {
		server.kill()
	}
	if s.addresses != nil {
		s.addresses.release()
	}
	return os.RemoveAll(s.Dir)
}

// Kubectl returns a kubectl command for this cluster.
func (s *Sandbox) Kubectl(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, filepath.Join(s.binaries, "kubectl"), args...)
	cmd.Env = append(os.Environ(), "KUBECONFIG="+s.Kubeconfig, "KUBECACHEDIR="+filepath.Join(s.Dir, "kubectl"), "KUBERC=off")
	return cmd
}

// PodLog returns all that a pod's containers have printed, over all their restarts.
// It works after the pod is deleted too.
func (s *Sandbox) PodLog(namespace, name string) (string, error) {
	dir := s.podLogDir(namespace, name)
	containers, err := os.ReadDir(dir)
	if err != nil {
		return "", fmt.Errorf("pod %s/%s has not run: %w", namespace, name, err)
	}
	var all []byte
	for _, container := range containers {
		output, err := os.ReadFile(filepath.Join(dir, container.Name()))
		if err != nil {
			return "", err
		}
		all = append(all, output...)
	}
	return string(all), nil
}

func (s *Sandbox) podLogDir(namespace, name string) string {
	return filepath.Join(s.Dir, "log", "pods", namespace, name)
}

// await polls until check passes, and fails early if a server has exited.
func (s *Sandbox) await(ctx context.Context, what string, check func(context.Context) error) error {
	var last error
	err := wait.PollUntilContextTimeout(ctx, pollInterval, patience, true, func(ctx context.Context) (bool, error) {
		for _, server := range s.servers {
			select {
			case <-server.done:
				return false, fmt.Errorf("%s exited:\n%s", filepath.Base(server.cmd.Path), server.tail())
			default:
			}
		}
		last = check(ctx)
		return last == nil, nil
	})
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", what, errors.Join(err, last))
	}
	return nil
}

// watch passes changes of a core resource to handler, one at a time, until the sandbox stops.
func (s *Sandbox) watch(resource string, kind runtime.Object, selector fields.Selector, handler cache.ResourceEventHandler) {
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(s.client.CoreV1().RESTClient(), resource, metav1.NamespaceAll, selector),
		ObjectType:    kind,
		Handler:       handler,
	})
	s.tasks.Go(func() { informer.RunWithContext(s.lifetime) })
}

// report logs an error from the background, where there is no caller to return it to.
func (s *Sandbox) report(what string, err error) {
	if err != nil && s.lifetime.Err() == nil {
		s.log.Printf("%s: %v", what, err)
	}
}

// sleep waits for d, and returns false if the context ends first.
func sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(d):
		return true
	}
}

// writeFiles writes files, keyed by relative path, under dir.
func writeFiles(dir string, files map[string][]byte) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for name, content := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o600); err != nil {
			return err
		}
	}
	return nil
}
