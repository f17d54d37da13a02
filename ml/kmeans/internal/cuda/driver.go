//go:build cuda && linux

package cuda

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

type (
	// status is a CUresult; zero is success.
	status int32
	// address is a CUdeviceptr.
	address uint64
	// handle is a CUcontext, CUmodule, CUfunction or CUstream.
	handle uintptr
)

// driver binds the few entry points of the driver API that we use. All exist in
// CUDA 10.2, the last release for the Jetson Nano.
type driver struct {
	init              func(flags uint32) status
	getErrorString    func(code status, text **byte) status
	deviceGet         func(device *int32, ordinal int32) status
	deviceGetName     func(name *byte, size, device int32) status
	ctxCreate         func(context *handle, flags uint32, device int32) status
	ctxDestroy        func(context handle) status
	ctxPushCurrent    func(context handle) status
	ctxPopCurrent     func(context *handle) status
	moduleLoadData    func(module *handle, image string) status
	moduleGetFunction func(function *handle, module handle, name string) status
	memGetInfo        func(free, total *uint64) status
	memAlloc          func(memory *address, bytes uint64) status
	memcpyHtoD        func(to address, from unsafe.Pointer, bytes uint64) status
	memcpyDtoH        func(to unsafe.Pointer, from address, bytes uint64) status
	launchKernel      func(function handle, gridX, gridY, gridZ, blockX, blockY, blockZ, sharedBytes uint32,
		stream handle, parameters, extra *unsafe.Pointer) status
}

var loadDriver = sync.OnceValues(func() (*driver, error) {
	library, err := purego.Dlopen("libcuda.so.1", purego.RTLD_NOW|purego.RTLD_LOCAL)
	if err != nil {
		return nil, fmt.Errorf("loading the NVIDIA driver: %w", err)
	}
	d := new(driver)
	for _, entry := range []struct {
		name     string
		function any
	}{
		{"cuInit", &d.init},
		{"cuGetErrorString", &d.getErrorString},
		{"cuDeviceGet", &d.deviceGet},
		{"cuDeviceGetName", &d.deviceGetName},
		{"cuCtxCreate_v2", &d.ctxCreate},
		{"cuCtxDestroy_v2", &d.ctxDestroy},
		{"cuCtxPushCurrent_v2", &d.ctxPushCurrent},
		{"cuCtxPopCurrent_v2", &d.ctxPopCurrent},
		{"cuModuleLoadData", &d.moduleLoadData},
		{"cuModuleGetFunction", &d.moduleGetFunction},
		{"cuMemGetInfo_v2", &d.memGetInfo},
		{"cuMemAlloc_v2", &d.memAlloc},
		{"cuMemcpyHtoD_v2", &d.memcpyHtoD},
		{"cuMemcpyDtoH_v2", &d.memcpyDtoH},
		{"cuLaunchKernel", &d.launchKernel},
	} {
		symbol, err := purego.Dlsym(library, entry.name)
		if err != nil {
			return nil, fmt.Errorf("loading the NVIDIA driver: %w", err)
		}
		purego.RegisterFunc(entry.function, symbol)
	}
	return d, d.check("starting the driver", d.init(0))
})

// check turns a status into an error in the driver's own words.
func (d *driver) check(doing string, code status) error {
	if code == 0 {
		return nil
	}
	var text *byte
	d.getErrorString(code, &text)
	return fmt.Errorf("%s: %s (CUDA error %d)", doing, unix.BytePtrToString(text), code)
}

func (d *driver) upload(to address, from []float32) error {
	return d.check("copying to the GPU", d.memcpyHtoD(to, unsafe.Pointer(&from[0]), 4*uint64(len(from))))
}

func download[T int32 | float32](d *driver, to []T, from address) error {
	return d.check("copying from the GPU", d.memcpyDtoH(unsafe.Pointer(&to[0]), from, 4*uint64(len(to))))
}
