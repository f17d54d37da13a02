package sandbox

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"

	"github.com/rogpeppe/go-internal/lockedfile"
)

var kubernetesVersion = regexp.MustCompile(`k8s\.io/kubernetes (v(\d+)\.(\d+)\.\d+)`)

// buildControlPlane returns a folder in the user's cache that holds hack/controlplane
// under each of its names. Of several processes that ask at once, one builds it.
func buildControlPlane(ctx context.Context, logger *log.Logger) (string, error) {
	_, thisFile, _, _ := runtime.Caller(0)
	source := filepath.Join(filepath.Dir(thisFile), "..", "controlplane")
	var content []byte
	for _, name := range []string{"go.mod", "go.sum", "main.go"} {
		file, err := os.ReadFile(filepath.Join(source, name))
		if err != nil {
			return "", err
		}
		content = append(content, file...)
	}
	version := kubernetesVersion.FindStringSubmatch(string(content))
	if version == nil {
		return "", fmt.Errorf("%s/go.mod does not require k8s.io/kubernetes", source)
	}

	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "joulemap", fmt.Sprintf("controlplane-%s-%.6x", version[1], sha256.Sum256(content)))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return "", err
	}
	unlock, err := lockedfile.MutexAt(filepath.Join(dir, "lock")).Lock()
	if err != nil {
		return "", err
	}
	defer unlock()
	program := filepath.Join(dir, "controlplane")
	if _, err := os.Stat(program); err == nil {
		return dir, nil
	}

	logger.Printf("building Kubernetes %s into %s; this takes several minutes, once", version[1], dir)
	stamp := func(pkg string) string {
		return fmt.Sprintf(" -X %[1]s.gitVersion=%[2]s -X %[1]s.gitMajor=%[3]s -X %[1]s.gitMinor=%[4]s", pkg, version[1], version[2], version[3])
	}
	ldflags := "-s -w" + stamp("k8s.io/component-base/version") + stamp("k8s.io/client-go/pkg/version")
	build := exec.CommandContext(ctx, "go", "build", "-buildvcs=false", "-ldflags", ldflags, "-o", program+".new", ".")
	build.Dir = source
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOWORK=off")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w\n%s", source, err, output)
	}
	for _, name := range []string{"etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"} {
		if err := os.Symlink("controlplane", filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrExist) {
			return "", err
		}
	}
	// The program gets its name last, so an interrupted build is never taken for a finished one.
	return dir, os.Rename(program+".new", program)
}
