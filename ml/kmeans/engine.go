package kmeans

import (
	"errors"
	"fmt"
	"math"
	"time"

	"github.com/joulemap/joulemap/ml/kmeans/internal/cuda"
	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
)

// Accelerator says where distances are computed.
type Accelerator string

const (
	// Auto uses a GPU that is present, passes a self-check and is faster, and else
	// the CPU, which also takes over from a GPU that fails.
	Auto Accelerator = "Auto"
	// CPU never touches a GPU.
	CPU Accelerator = "CPU"
	// CUDA uses the first NVIDIA GPU, or fails with ErrNoGPU.
	CUDA Accelerator = "CUDA"
)

// ErrNoGPU is wrapped by the error of a run that requires CUDA and cannot have it.
var ErrNoGPU = errors.New("kmeans: no usable CUDA device")

const (
	// gpuWork is the rows·clusters·columns below which the CPU has usually
	// finished by the time a CUDA context is ready.
	gpuWork = 1 << 28
	// pruning is the margin by which a GPU must win a full pass, since it
	// measures every row in every pass and the CPU skips most.
	pruning = 4
	// The trial takes at most trialClusters centroids, and checks and times the CPU on trialRows.
	trialClusters = 64
	trialRows     = 2048
)

// Engine says what computed a result.
type Engine struct {
	// Accelerator is CPU or CUDA.
	Accelerator Accelerator
	// Kernel is AVX-512, AVX2, NEON or portable, or the name of the GPU.
	Kernel string
	// Threads is how many CPU threads worked. Small inputs use fewer than GOMAXPROCS.
	Threads int
	// Reason explains the choice.
	Reason string
}

type engine struct {
	Engine
	form   *kernel.Form
	device cuda.Device // nil on the CPU
}

func chooseEngine(points *Points, k, threads int, want Accelerator) (engine, error) {
	form, failures := kernel.Best()
	e := engine{Engine: Engine{Accelerator: CPU, Kernel: form.Name, Threads: threads}, form: form}
	switch want {
	case "", CPU:
		e.Reason = "the CPU was requested"
	case CUDA:
		if _, err := e.open(&points.table, k); err != nil {
			return engine{}, fmt.Errorf("%w: %w", ErrNoGPU, err)
		}
		e.Reason = "CUDA was requested"
	case Auto:
		e.Reason = e.race(&points.table, k)
	default:
		return engine{}, fmt.Errorf("kmeans: the accelerator is %q, want %s, %s or %s", want, Auto, CPU, CUDA)
	}
	if e.device != nil {
		e.Accelerator, e.Kernel = CUDA, e.device.Name()
	} else if failures != nil {
		e.Reason += "; " + failures.Error()
	}
	return e, nil
}

// race leaves the GPU open if it is worth using, and says why or why not.
func (e *engine) race(points *kernel.Table, k int) (reason string) {
	if float64(points.Rows)*float64(points.Cols)*float64(k) < gpuWork {
		return "the data is too small to repay starting a GPU"
	}
	gpu, err := e.open(points, k)
	if err != nil {
		return "no usable GPU: " + err.Error()
	}
	cpu := e.timeCPU(points, k)
	times := fmt.Sprintf("a full pass takes %v on the GPU and about %v on the CPU", gpu.Round(time.Microsecond), cpu.Round(time.Microsecond))
	if pruning*gpu >= cpu {
		e.close()
		return "the CPU is faster, since it skips most rows: " + times
	}
	return "the GPU is faster: " + times
}

// open starts the GPU and checks it against the CPU. It returns the time of one pass.
func (e *engine) open(points *kernel.Table, k int) (time.Duration, error) {
	device, err := cuda.Open(points, k)
	if err != nil {
		return 0, err
	}
	centroids := trialCentroids(points, k)
	var labels []int32
	var gaps []float32
	began := time.Now()
	err = device.Nearest(&centroids, func(first int, l []int32, g []float32) {
		if n := min(len(l), trialRows); first == 0 {
			labels, gaps = append(labels, l[:n]...), append(gaps, g[:n]...)
		}
	})
	elapsed := time.Since(began)
	if err == nil {
		err = kernel.Verify(points, &centroids, labels, gaps)
	}
	if err != nil {
		device.Close()
		return 0, fmt.Errorf("%s failed its self-check: %w", device.Name(), err)
	}
	e.device = device
	return elapsed, nil
}

// timeCPU estimates a pass without pruning, from the best of three on the first rows.
func (e *engine) timeCPU(points *kernel.Table, k int) time.Duration {
	centroids, rows := trialCentroids(points, k), min(points.Rows, trialRows)
	batch := kernel.NewBatch(rows, points.Cols)
	batch.SelectAll(0, rows)
	best := time.Duration(math.MaxInt64)
	for range 3 {
		began := time.Now()
		e.form.Nearest(batch, points, &centroids)
		best = min(best, time.Since(began))
	}
	return time.Duration(float64(best) * float64(points.Rows) / float64(rows*e.Threads))
}

func trialCentroids(points *kernel.Table, k int) kernel.Table {
	centroids := kernel.NewTable(min(k, trialClusters), points.Cols)
	for c := range centroids.Rows {
		copy(centroids.Row(c), points.Row(c*(points.Rows/centroids.Rows)))
	}
	return centroids
}

// abandonGPU leaves the rest of a run to the CPU.
func (e *engine) abandonGPU(cause error) {
	e.Accelerator, e.Kernel, e.Reason = CPU, e.form.Name, fmt.Sprintf("%s failed during the run: %v", e.Kernel, cause)
	e.close()
}

func (e *engine) close() {
	if e.device != nil {
		e.device.Close()
		e.device = nil
	}
}
