// Command avo writes the amd64 forms of the k-means kernel.
// Run it with go generate ./ml/kmeans/internal/kernel.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	build.ConstraintExpr("!purego")
	nearest(width{name: "AVX2", bytes: 32, vector: build.YMM, zero: zeroAVX2, relabel: relabelAVX2})
	nearest(width{name: "AVX512", bytes: 64, vector: build.ZMM, zero: zeroAVX512, relabel: relabelAVX512})
	due()
	narrow()
	squares()
	accumulate()
	build.Generate()
}

// width holds all that differs between the instruction sets.
type width struct {
	name   string
	bytes  int
	vector func() reg.VecVirtual
	zero   func(v reg.VecVirtual)
	// relabel sets labels to label in the lanes where square < best.
	relabel func(square, best, label, labels reg.VecVirtual)
}

func zeroAVX2(v reg.VecVirtual) { build.VPXOR(v, v, v) }

func zeroAVX512(v reg.VecVirtual) { build.VPXORD(v, v, v) }

// Labels only rise, so a maximum does the work of a blend, which is slower.
func relabelAVX2(square, best, label, labels reg.VecVirtual) {
	closer := build.YMM()
	build.VPCMPGTD(square, best, closer)
	build.VPAND(label, closer, closer)
	build.VPMAXSD(closer, labels, labels)
}

func relabelAVX512(square, best, label, labels reg.VecVirtual) {
	closer := build.K()
	build.VPCMPGTD(square, best, closer)
	build.VMOVDQA32(label, closer, labels)
}

func base(slice string) reg.Register { return build.Load(build.Param(slice).Base(), build.GP64()) }

func at(pointer reg.Register, offset int) operand.Mem {
	return operand.Mem{Base: pointer, Disp: offset}
}

func copyOf(r reg.Register) reg.Register {
	c := build.GP64()
	build.MOVQ(r, c)
	return c
}

// constant declares a read-only value.
func constant(name string, value operand.Constant) operand.Mem {
	m := build.GLOBL(name, build.RODATA|build.NOPTR)
	build.DATA(0, value)
	return m
}

func length(slice string) reg.Register { return build.Load(build.Param(slice).Len(), build.GP64()) }

func integer(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func counter() reg.Register {
	i := build.GP64()
	build.XORQ(i, i)
	return i
}

// loop writes "for ; i < end; i += step { body }".
func loop(name string, i, end reg.Register, step uint8, body func()) {
	build.CMPQ(i, end)
	build.JGE(operand.LabelRef(name + "Done"))
	build.Label(name)
	body()
	build.ADDQ(operand.U8(step), i)
	build.CMPQ(i, end)
	build.JLT(operand.LabelRef(name))
	build.Label(name + "Done")
}
