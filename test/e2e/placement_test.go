//go:build e2e

package e2e

import (
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	imagev1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	corev1 "k8s.io/api/core/v1"

	"github.com/joulemap/joulemap/api/v1alpha1"
	"github.com/joulemap/joulemap/test/harness"
)

// The tests that mark nodes do not run in parallel: there are only two.
func TestSecondSchedulerPrefersTheCheaperNode(t *testing.T) {
	image := os.Getenv("E2E_SCHEDULER_IMAGE")
	if image == "" {
		image = loadSchedulerImage(t)
	}
	// The cluster may have no DNS, so the scheduler is given the address of a Service that is then taken down.
	cluster.Kubectl(t, "create", "service", "clusterip", "spare", "--tcp=1")
	address := cluster.Kubectl(t, "get", "service", "spare", "-o", "jsonpath={.spec.clusterIP}")
	cluster.Kubectl(t, "delete", "service", "spare")
	upgrade(t, "placement.secondScheduler=true", "placement.clusterScheduler=true", "scheduler.image="+image, "scheduler.replicas=1",
		"extender.clusterIP="+address, "extender.schedulerCIDRs={"+address+"/32}")
	t.Cleanup(func() { upgrade(t, "placement.secondScheduler=false", "placement.clusterScheduler=false") })

	cluster.PublishCurve(t, cpuNode, 3)
	cluster.PublishCurve(t, edgeNode, 1)
	for _, component := range []string{"extender", "scheduler"} {
		cluster.Kubectl(t, "-n", harness.System, "rollout", "status", "--timeout=3m", "deployment/joulemap-"+component)
	}
	spec := corev1.PodSpec{
		SchedulerName: harness.SchedulerName,
		Containers:    []corev1.Container{{Name: "idle", Image: os.Getenv("E2E_IMAGE"), Args: []string{"agent"}}},
	}
	// The Service may take a moment more to lead to the extender.
	harness.Eventually(t, func() error {
		if got := cluster.Place(t, 4, v1alpha1.PlacementEfficient, spec); got[edgeNode] != 4 {
			return fmt.Errorf("the pods went to %v, not all to %s", got, edgeNode)
		}
		return nil
	})

	cluster.Kubectl(t, "-n", harness.System, "scale", "--replicas=0", "deployment/joulemap-extender")
	cluster.Kubectl(t, "-n", harness.System, "delete", "pods", "-l", v1alpha1.ComponentLabel+"=extender", "--grace-period=1")
	if got := cluster.Place(t, 4, v1alpha1.PlacementEfficient, spec); got[edgeNode] == 4 {
		t.Errorf("with no extender, the pods still went to %v", got)
	}
}

func upgrade(t *testing.T, values ...string) {
	t.Helper()
	program(t, "helm", "upgrade", "joulemap", filepath.Join(harness.Root, "config", "chart"), "--namespace", harness.System, "--reuse-values", "--set", strings.Join(values, ","))
}

func program(t *testing.T, path string, args ...string) {
	t.Helper()
	// It also runs in clean-up, after the test's context has ended.
	if output, err := exec.CommandContext(context.Background(), path, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v: %s", path, err, output)
	}
}

// loadSchedulerImage gives the nodes of hack/cluster.sh an image of the kube-scheduler that the cluster itself runs.
func loadSchedulerImage(t *testing.T) string {
	t.Helper()
	executable, err := exec.LookPath("kube-scheduler")
	harness.Must(t, err)
	// It needs no library, but is started by the system's loader.
	file, err := elf.Open(executable)
	harness.Must(t, err)
	loader, err := io.ReadAll(file.Section(".interp").Open())
	harness.Must(t, errors.Join(err, file.Close()))

	dir := t.TempDir()
	layerFile, archive := filepath.Join(dir, "layer.tar"), filepath.Join(dir, "image.tar")
	program(t, "tar", "--create", "--file", layerFile, "--dereference", "--mode=a+rX",
		"-C", "/", strings.Trim(string(loader), "/\x00"), "-C", filepath.Dir(executable), "kube-scheduler")
	layer, err := tarball.LayerFromFile(layerFile, tarball.WithCompressedCaching)
	harness.Must(t, err)
	base, err := mutate.ConfigFile(empty.Image, &imagev1.ConfigFile{
		OS: "linux", Architecture: runtime.GOARCH, RootFS: imagev1.RootFS{Type: "layers"}, Config: imagev1.Config{Env: []string{"PATH=/"}},
	})
	harness.Must(t, err)
	image, err := mutate.AppendLayers(base, layer)
	harness.Must(t, err)
	const tag = "local/kube-scheduler:e2e"
	harness.Must(t, tarball.WriteToFile(archive, name.MustParseReference(tag), image))
	program(t, filepath.Join(harness.Root, "hack", "cluster.sh"), "load", archive)
	return tag
}
