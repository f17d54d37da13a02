//go:build e2e && linux && amd64

// Package kernels checks the forms of the k-means kernel that need other programs:
// qemu-aarch64 and qemu-x86_64, cc, and NVIDIA's ptxas, all on the PATH.
package kernels

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const (
	fingerprint   = "./testdata/fingerprint"
	kernelPackage = "../../ml/kmeans/internal/kernel"
	cudaPackage   = "../../ml/kmeans/internal/cuda"
)

func try(t *testing.T, env []string, command ...string) (string, error) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Env = append(os.Environ(), env...)
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func run(t *testing.T, env []string, command ...string) string {
	t.Helper()
	output, err := try(t, env, command...)
	if err != nil {
		t.Fatalf("%v: %v\n%s", command, err, output)
	}
	return output
}

// compile runs "go build" or "go test" for an architecture, and returns the program.
func compile(t *testing.T, arch, verb string, arguments ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	run(t, []string{"GOARCH=" + arch, "CGO_ENABLED=0"}, append([]string{"go", verb, "-o", program}, arguments...)...)
	return program
}

func digest(t *testing.T, output string) string {
	t.Helper()
	found := regexp.MustCompile(`digest \w+`).FindString(output)
	if found == "" {
		t.Fatalf("no digest in %q", output)
	}
	return found
}

func wantText(t *testing.T, output string, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(output, want) {
			t.Errorf("no %q in:\n%s", want, output)
		}
	}
}

func TestEveryProcessorGivesTheSameBits(t *testing.T) {
	program := compile(t, "amd64", "build", fingerprint)
	want := digest(t, run(t, nil, program))
	// Westmere has no AVX, like the UDOO's Celeron.
	for kernel, processor := range map[string]string{"portable": "Westmere", "AVX2": "Haswell"} {
		t.Run(kernel, func(t *testing.T) {
			wantText(t, run(t, nil, "qemu-x86_64", "-cpu", processor, program), "CPU, "+kernel+":", want)
		})
	}
}

// Only the kernel is built for arm64, and run on the Jetson Nano's core. The rest would bring gonum, which is slow to compile.
func TestNEONPassesTheKernelTests(t *testing.T) {
	tests := compile(t, "arm64", "test", "-c", "-vet=off", kernelPackage)
	wantText(t, run(t, nil, "qemu-aarch64", "-cpu", "cortex-a57", tests, "-test.v"), "--- PASS: TestGapIsALowerBound/NEON")
}
