// A stand-in for libcuda.so.1. It runs the kernel's source on the CPU, and holds
// its caller to the rules of the real API: a current context for each thread,
// device addresses that the host cannot read, and copies inside allocations.
//
// STANDIN_MEMORY sets the device's size in bytes. STANDIN_FAULT is one of
// absent, ptx, wrong, slow or lost. With STANDIN_FAST, the first launch does only
// the rows that the self-check reads, so that the device seems to beat the CPU.

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int thread;
#define KERNEL static
#define THREAD thread
#include "nearest.cu"

enum { OK = 0, INVALID = 1, NO_MEMORY = 2, NO_DEVICE = 100, NO_CONTEXT = 201, BAD_PTX = 218, NOT_FOUND = 500, FAILED = 719 };

// A device address is an allocation's number, from 1, above OFFSET_BITS of offset.
enum { OFFSET_BITS = 48, MAX_ALLOCATIONS = 16 };
static struct { char *bytes; size_t size; } allocations[MAX_ALLOCATIONS + 1];
static size_t allocated, used, uploaded, launches;
static char context, module[1 << 16];
static __thread int depth;

#define NEED_CONTEXT if (depth == 0) return NO_CONTEXT

static int fault(const char *name) {
	const char *chosen = getenv("STANDIN_FAULT");
	return chosen && strcmp(chosen, name) == 0;
}

static size_t capacity(void) {
	const char *bytes = getenv("STANDIN_MEMORY");
	return bytes ? strtoull(bytes, NULL, 10) : 1ul << 30;
}

static void *resolve(uint64_t address, size_t size) {
	uint64_t n = address >> OFFSET_BITS, offset = address - (n << OFFSET_BITS);
	return n >= 1 && n <= allocated && offset + size <= allocations[n].size ? allocations[n].bytes + offset : NULL;
}

int cuInit(unsigned flags) { return fault("absent") ? NO_DEVICE : flags ? INVALID : OK; }

int cuGetErrorString(int code, const char **text) {
	*text = code == NO_DEVICE ? "no device" : code == BAD_PTX ? "bad PTX" : code == FAILED ? "launch failure" : "misuse";
	return OK;
}

int cuDeviceGet(int *device, int ordinal) {
	*device = 0;
	return ordinal ? INVALID : OK;
}

int cuDeviceGetName(char *name, int size, int device) {
	snprintf(name, size, "Stand-in");
	return device ? INVALID : OK;
}

int cuCtxPushCurrent_v2(void *handle) {
	if (handle != &context || !context)
		return NO_CONTEXT;
	depth++;
	return OK;
}

int cuCtxCreate_v2(void **handle, unsigned flags, int device) {
	if (context || flags > 7 || device)
		return INVALID;
	context = 1;
	return cuCtxPushCurrent_v2(*handle = &context);
}

int cuCtxPopCurrent_v2(void **handle) {
	NEED_CONTEXT;
	depth--;
	*handle = &context;
	return OK;
}

int cuCtxDestroy_v2(void *handle) {
	if (handle != &context || !context)
		return NO_CONTEXT;
	printf("closed after uploading %zu bytes\n", uploaded);
	fflush(stdout);
	for (; allocated > 0; allocated--)
		free(allocations[allocated].bytes);
	context = used = uploaded = launches = 0;
	return OK;
}

int cuModuleLoadData(void **handle, const char *image) {
	NEED_CONTEXT;
	snprintf(*handle = module, sizeof module, "%s", image);
	return strstr(module, ".target sm_53") && !fault("ptx") ? OK : BAD_PTX;
}

int cuModuleGetFunction(void **function, const char *handle, const char *name) {
	NEED_CONTEXT;
	char entry[128];
	snprintf(entry, sizeof entry, ".entry %s(", name);
	*function = nearest;
	return strstr(handle, entry) ? OK : NOT_FOUND;
}

int cuMemGetInfo_v2(size_t *available, size_t *total) {
	NEED_CONTEXT;
	*total = capacity();
	*available = *total - used;
	return OK;
}

int cuMemAlloc_v2(uint64_t *address, size_t size) {
	NEED_CONTEXT;
	if (size == 0)
		return INVALID;
	if (allocated == MAX_ALLOCATIONS || used + size > capacity())
		return NO_MEMORY;
	used += size;
	allocations[++allocated].size = size;
	allocations[allocated].bytes = memset(malloc(size), 0xff, size);
	*address = (uint64_t)allocated << OFFSET_BITS;
	return OK;
}

static int copy(void *to, const void *from, size_t size) {
	NEED_CONTEXT;
	if (!to || !from)
		return INVALID;
	memcpy(to, from, size);
	return OK;
}

int cuMemcpyHtoD_v2(uint64_t to, const void *from, size_t size) {
	uploaded += size;
	return copy(resolve(to, size), from, size);
}

int cuMemcpyDtoH_v2(void *to, uint64_t from, size_t size) { return copy(to, resolve(from, size), size); }

int cuLaunchKernel(void *function, unsigned gridX, unsigned gridY, unsigned gridZ, unsigned blockX, unsigned blockY,
                   unsigned blockZ, unsigned sharedBytes, void *stream, void **parameters, void **extra) {
	NEED_CONTEXT;
	if (function != nearest || gridY * gridZ * blockY * blockZ != 1 || blockX > 1024 || sharedBytes || stream || extra)
		return INVALID;
	size_t rows = *(int *)parameters[4], cols = *(int *)parameters[5], k = *(int *)parameters[6];
	float *points = resolve(*(uint64_t *)parameters[0], 4 * rows * cols);
	float *centroids = resolve(*(uint64_t *)parameters[1], 4 * (k + WIDTH - 1 - (k - 1) % WIDTH) * cols);
	int *labels = resolve(*(uint64_t *)parameters[2], 4 * rows);
	float *gaps = resolve(*(uint64_t *)parameters[3], 4 * rows);
	launches++;
	if (!points || !centroids || !labels || !gaps || (fault("lost") && launches > 3))
		return FAILED;
	int threads = getenv("STANDIN_FAST") && launches == 1 ? 2048 : gridX * blockX;
	for (thread = 0; thread < threads; thread++)
		nearest(points, centroids, labels, gaps, rows, cols, k, *(float *)parameters[7]);
	if (fault("wrong"))
		labels[0] ^= 1;
	if (fault("slow"))
		usleep(200000);
	return OK;
}
