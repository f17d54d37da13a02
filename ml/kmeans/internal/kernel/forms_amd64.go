//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

//go:generate go run -C ../../../../hack/avo . -out ../../ml/kmeans/internal/kernel/vector_amd64.s -stubs ../../ml/kmeans/internal/kernel/vector_amd64.go -pkg kernel

// vectorForms lists the vector forms that this processor runs, widest first.
func vectorForms() []*Form {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasPOPCNT {
		return nil
	}
	rows := rowwise{narrow: narrowAVX2, squares: squaresAVX2, accumulate: accumulateAVX2}
	avx2 := &Form{Name: "AVX2", nearest: nearestAVX2, due: dueAVX2, rowwise: rows}
	if !cpu.X86.HasAVX512F {
		return []*Form{avx2}
	}
	return []*Form{{Name: "AVX-512", nearest: nearestAVX512, due: dueAVX2, rowwise: rows}, avx2}
}
