// Package cuda runs the k-means kernel on an NVIDIA GPU, through the driver API.
// It needs the cuda build tag, which makes the program depend on the C library's loader.
package cuda

import "github.com/joulemap/joulemap/ml/kmeans/internal/kernel"

// Device is a GPU that holds one table of points. One goroutine at a time may use it.
type Device interface {
	// Name returns the product name.
	Name() string
	// Nearest finds every point's label and gap, as package kernel defines them.
	// It hands them to use in order, a run of rows at a time, in slices that it reuses.
	Nearest(centroids *kernel.Table, use func(first int, labels []int32, gaps []float32)) error
	// Close frees the device's memory.
	Close()
}
