//go:build e2e && linux && amd64

package kernels

import (
	"fmt"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"
)

func TestPTXAssembles(t *testing.T) {
	for name, arch := range map[string]string{"Jetson Nano": "sm_53", "Jetson Orin": "sm_87", "H100": "sm_90"} {
		t.Run(name, func(t *testing.T) {
			run(t, nil, "ptxas", "--warning-as-error", "-arch", arch, "-o", filepath.Join(t.TempDir(), "cubin"), cudaPackage+"/nearest.ptx")
		})
	}
}

func TestCUDABuildsForJetson(t *testing.T) {
	compile(t, "arm64", "test", "-c", "-vet=off", "-tags", "cuda", cudaPackage)
}

// standIn builds the stand-in driver and returns the setting that puts it before any real one.
func standIn(t *testing.T) string {
	t.Helper()
	directory := t.TempDir()
	run(t, nil, "cc", "-O2", "-Wall", "-Werror", "-Wno-unknown-pragmas", "-shared", "-fPIC", "-I", cudaPackage,
		"-o", filepath.Join(directory, "libcuda.so.1"), "testdata/driver.c", "-lm")
	return "LD_LIBRARY_PATH=" + directory
}

func TestBindingPassesItsTests(t *testing.T) {
	tests := compile(t, "amd64", "test", "-c", "-vet=off", "-tags", "cuda", cudaPackage)
	wantText(t, run(t, []string{standIn(t)}, tests, "-test.v"), "--- PASS: TestNearestMatchesPortable ")
}

func TestAccelerators(t *testing.T) {
	program, driver := compile(t, "amd64", "build", "-tags", "cuda", fingerprint), standIn(t)

	t.Run("CUDA gives the CPU's bits", func(t *testing.T) {
		const rows, dataBytes = 20_001, 20_001 * 7 * 4
		fit := []string{program, "-rows", strconv.Itoa(rows), "-max", "10", "-accelerator"}
		want := digest(t, run(t, nil, append(fit, "CPU")...))
		for memory, resident := range map[int]bool{100 * dataBytes: true, dataBytes / 2: false} {
			output := run(t, []string{driver, fmt.Sprint("STANDIN_MEMORY=", memory)}, append(fit, "CUDA")...)
			wantText(t, output, "CUDA, Stand-in: CUDA was requested", want)
			uploaded, err := strconv.Atoi(regexp.MustCompile(`(?s).*uploading (\d+).*`).ReplaceAllString(output, "$1"))
			if err != nil || (uploaded < 2*dataBytes) != resident {
				t.Errorf("with %d bytes of memory for %d of data:\n%s", memory, dataBytes, output)
			}
		}
	})

	for name, test := range map[string]struct{ setting, want string }{
		"no device":        {"STANDIN_FAULT=absent", "no usable CUDA device: starting the driver: no device (CUDA error 100)"},
		"a driver too old": {"STANDIN_FAULT=ptx", "compiling the kernel: bad PTX"},
		"wrong answers":    {"STANDIN_FAULT=wrong", "Stand-in failed its self-check"},
		"a failure later":  {"STANDIN_FAULT=lost", "launching the kernel: launch failure"},
		"no memory":        {"STANDIN_MEMORY=100", "Stand-in has only 100 bytes free"},
	} {
		t.Run("CUDA fails on "+name, func(t *testing.T) {
			output, err := try(t, []string{driver, test.setting}, program, "-accelerator", "CUDA")
			if wantText(t, output, test.want); err == nil {
				t.Error("the run succeeded")
			}
		})
	}

	t.Run("Auto takes a faster GPU, and outlives its failure", func(t *testing.T) {
		fit := []string{program, "-rows", "400000", "-max", "100", "-improvement", "0.9", "-accelerator"}
		want := digest(t, run(t, nil, append(fit, "CPU")...))
		fast := []string{driver, "STANDIN_FAST=1", "GODEBUG=cpu.avx2=off", "GOMAXPROCS=1"}
		wantText(t, run(t, fast, append(fit, "Auto")...), "CUDA, Stand-in: the GPU is faster", want)
		wantText(t, run(t, append(fast, "STANDIN_FAULT=lost"), append(fit, "Auto")...), "CPU, portable: Stand-in failed during the run", want)
	})

	for fault, want := range map[string]string{"absent": "no usable GPU", "wrong": "failed its self-check", "slow": "the CPU is faster"} {
		t.Run("Auto passes over a GPU that is "+fault, func(t *testing.T) {
			output := run(t, []string{driver, "STANDIN_FAULT=" + fault}, program, "-accelerator", "Auto", "-rows", "7000", "-max", "7000", "-improvement", "0.2")
			wantText(t, output, "CPU, ", want)
		})
	}
}
