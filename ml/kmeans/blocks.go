package kmeans

// blocks cuts rows into runs of equal size, the last one shorter.
type blocks struct{ rows, size int }

// fixedBlocks depends on the number of rows alone, so floating-point sums that
// are combined in block order come out the same at any thread count.
func fixedBlocks(rows int) blocks { return blocks{rows: rows, size: max(512, ceilDiv(rows, 128))} }

func (b blocks) count() int { return ceilDiv(b.rows, b.size) }

func (b blocks) span(block int) (first, end int) {
	return block * b.size, min((block+1)*b.size, b.rows)
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }

// unshared returns n zeros with a margin after them, so that a thread writing
// there does not take cache lines from the owner of the next allocation.
func unshared[T int64 | float64](n int) []T { return make([]T, n, n+16) }
