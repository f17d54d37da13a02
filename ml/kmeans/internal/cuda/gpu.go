//go:build cuda && linux

package cuda

import (
	"cmp"
	_ "embed"
	"fmt"
	"runtime"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/joulemap/joulemap/ml/kmeans/internal/kernel"
)

//go:generate clang-14 -x cuda --cuda-device-only -nocudainc -nocudalib --cuda-gpu-arch=sm_53 -O3 -S -o nearest.ptx nearest.cu

// ptx targets sm_53, the Jetson Nano. The driver compiles it for any later GPU.
//
//go:embed nearest.ptx
var ptx string

const (
	threadsPerBlock = 128
	// centroidGroup is WIDTH in nearest.cu.
	centroidGroup = 8
	// One launch has at most launchRows rows, which bounds the buffers, and
	// launchWork multiplications, which keeps a small GPU clear of its display's watchdog.
	launchRows = 1 << 20
	launchWork = 1 << 32
	// blockingSync is CU_CTX_SCHED_BLOCKING_SYNC: the CPU sleeps while it waits, which saves energy.
	blockingSync = 4
)

// gpu keeps the first rows of the points on the device, all of them if they
// fit. The others pass through a staging buffer, one piece at a time.
type gpu struct {
	*driver
	name              string
	context, function handle
	points            *kernel.Table
	// residentRows is all the rows, or a multiple of pieceRows.
	pieceRows, residentRows int

	resident, staging, centroids, deviceLabels, deviceGaps address

	labels []int32
	gaps   []float32
}

// Open copies points to the first GPU, with room for k centroids.
func Open(points *kernel.Table, k int) (Device, error) {
	d, err := loadDriver()
	if err != nil {
		return nil, err
	}
	var device int32
	if err := d.check("finding a GPU", d.deviceGet(&device, 0)); err != nil {
		return nil, err
	}
	var name [256]byte
	if err := d.check("naming the GPU", d.deviceGetName(&name[0], int32(len(name)), device)); err != nil {
		return nil, err
	}
	g := &gpu{driver: d, name: unix.ByteSliceToString(name[:]), points: points}
	// A new context is current on the thread that made it.
	create := func() status { return d.ctxCreate(&g.context, blockingSync, device) }
	if err := g.within(create, func() error { return g.prepare(k) }); err != nil {
		g.Close()
		return nil, err
	}
	return g, nil
}

// within runs work on one OS thread, between enter making the context current and its removal.
func (g *gpu) within(enter func() status, work func() error) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := g.check("entering a context", enter()); err != nil {
		return err
	}
	return cmp.Or(work(), g.check("leaving the context", g.ctxPopCurrent(new(handle))))
}

func (g *gpu) prepare(k int) error {
	var module handle
	if err := g.check("compiling the kernel", g.moduleLoadData(&module, ptx)); err != nil {
		return err
	}
	if err := g.check("finding the kernel", g.moduleGetFunction(&g.function, module, "nearest")); err != nil {
		return err
	}
	var free, total uint64
	if err := g.check("asking for free memory", g.memGetInfo(&free, &total)); err != nil {
		return err
	}
	rows, cols := g.points.Rows, g.points.Cols
	centroidValues := (k + centroidGroup) * cols
	// Sizes count four-byte values. A Jetson shares its memory with the CPU, so take half at most.
	budget := int(free/4/2) - centroidValues
	g.pieceRows = min(rows, launchRows, max(1, launchWork/centroidValues), budget/4/(cols+2))
	if g.pieceRows < 1 {
		return fmt.Errorf("%s has only %d bytes free", g.name, free)
	}
	budget -= 2 * g.pieceRows
	stagingRows := 0
	if g.residentRows = rows; rows*cols > budget {
		stagingRows = g.pieceRows
		g.residentRows = (budget/cols/g.pieceRows - 1) * g.pieceRows
	}
	for buffer, values := range map[*address]int{
		&g.resident: g.residentRows * cols, &g.staging: stagingRows * cols, &g.centroids: centroidValues,
		&g.deviceLabels: g.pieceRows, &g.deviceGaps: g.pieceRows,
	} {
		// The driver refuses an empty allocation.
		if err := g.check("allocating GPU memory", g.memAlloc(buffer, 4*uint64(max(1, values)))); err != nil {
			return err
		}
	}
	g.labels, g.gaps = make([]int32, g.pieceRows), make([]float32, g.pieceRows)
	return g.upload(g.resident, g.points.Values()[:g.residentRows*cols])
}

func (g *gpu) Name() string { return g.name }

func (g *gpu) Nearest(centroids *kernel.Table, use func(first int, labels []int32, gaps []float32)) error {
	return g.within(func() status { return g.ctxPushCurrent(g.context) }, func() error {
		if err := g.upload(g.centroids, centroids.Values()); err != nil {
			return err
		}
		for first := 0; first < g.points.Rows; first += g.pieceRows {
			rows := min(g.pieceRows, g.points.Rows-first)
			if err := g.piece(first, rows, centroids.Rows); err != nil {
				return err
			}
			use(first, g.labels[:rows], g.gaps[:rows])
		}
		return nil
	})
}

// piece leaves the answers for one run of rows in g.labels and g.gaps.
func (g *gpu) piece(first, rows, k int) error {
	cols := g.points.Cols
	points := g.resident + address(4*first*cols)
	if first >= g.residentRows {
		points = g.staging
		if err := g.upload(points, g.points.Values()[first*cols:][:rows*cols]); err != nil {
			return err
		}
	}
	parameters := []unsafe.Pointer{
		unsafe.Pointer(&points), unsafe.Pointer(&g.centroids), unsafe.Pointer(&g.deviceLabels), unsafe.Pointer(&g.deviceGaps),
		unsafe.Pointer(new(int32(rows))), unsafe.Pointer(new(int32(cols))), unsafe.Pointer(new(int32(k))),
		unsafe.Pointer(new(kernel.Shrink(cols))),
	}
	blocks := uint32((rows + threadsPerBlock - 1) / threadsPerBlock)
	if err := g.check("launching the kernel", g.launchKernel(g.function, blocks, 1, 1, threadsPerBlock, 1, 1, 0, 0, &parameters[0], nil)); err != nil {
		return err
	}
	// A copy on the default stream waits for the kernel.
	return cmp.Or(download(g.driver, g.labels[:rows], g.deviceLabels), download(g.driver, g.gaps[:rows], g.deviceGaps))
}

// Close destroys the context, and with it the module and every allocation.
func (g *gpu) Close() {
	if g.context != 0 {
		g.ctxDestroy(g.context)
		g.context = 0
	}
}
