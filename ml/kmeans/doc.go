// Package kmeans clusters the rows of a matrix, by Lloyd's algorithm for a
// given number of clusters or by the adaptive algorithm, which finds that
// number (Lapegna et al., "Clustering Algorithms on Low-Power and
// High-Performance Devices for Edge Computing Environments", 2021).
//
// Rows are held as [Points]. [Seed] and [Lloyd], or [Adaptive], turn them into
// a [Result], and a [Model] assigns new rows to its centroids.
//
// Runs use GOMAXPROCS threads, the processor's vector instructions and, in a
// build with the cuda tag, a GPU. None of these changes a bit of the partition,
// the centroids or the inertia.
package kmeans
