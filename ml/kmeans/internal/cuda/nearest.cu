// The CUDA form of the k-means kernel: one thread finds one row's label and gap,
// as package kernel defines them. It needs no CUDA toolkit; see gpu.go.

#ifdef __CUDA_ARCH__
#define KERNEL extern "C" __attribute__((global))
#define THREAD (__nvvm_read_ptx_sreg_ctaid_x() * __nvvm_read_ptx_sreg_ntid_x() + __nvvm_read_ptx_sreg_tid_x())
#endif

// Each value of a row is loaded once for this many centroids.
enum { WIDTH = 8 };

KERNEL void nearest(const float *__restrict__ points, const float *__restrict__ centroids,
                    int *__restrict__ labels, float *__restrict__ gaps,
                    int rows, int cols, int k, float shrink) {
	int row = THREAD;
	if (row >= rows)
		return;
	const float *x = points + (long long)row * cols;
	float best = __FLT_MAX__, second = __FLT_MAX__;
	int label = 0;
	for (int first = 0; first < k; first += WIDTH) {
		// The buffer has room for whole groups; what lies past k is read but not used.
		const float *group = centroids + (long long)first * cols;
		float squares[WIDTH] = {0};
#pragma nounroll
		for (int j = 0; j < cols; j++)
#pragma unroll
			for (int c = 0; c < WIDTH; c++) {
				float difference = x[j] - group[c * cols + j];
				squares[c] += difference * difference;
			}
#pragma unroll
		for (int c = 0; c < WIDTH; c++)
			if (first + c < k) {
				if (squares[c] < best)
					label = first + c;
				second = __builtin_fminf(second, __builtin_fmaxf(best, squares[c]));
				best = __builtin_fminf(best, squares[c]);
			}
	}
	labels[row] = label;
	gaps[row] = shrink * __builtin_sqrtf(second) - __builtin_sqrtf(best);
}
