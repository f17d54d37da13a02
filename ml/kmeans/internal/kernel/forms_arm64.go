//go:build !purego

package kernel

// Go requires NEON on arm64, so there is nothing to detect.
func vectorForms() []*Form {
	return []*Form{{Name: "NEON", nearest: nearestNEON, due: duePortable, rowwise: rowwisePortable}}
}

//go:noescape
func nearestNEON(points, centroids, tile []float32, rows, labels []int32, gaps []float32, cols, k int, shrink float32)
