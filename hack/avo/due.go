package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
)

// due writes the function that lists the rows whose bound has expired, eight at a time.
func due() {
	lanes := setBits()
	eight := constant("eight", operand.U32(8))
	build.TEXT("dueAVX2", build.NOSPLIT, "func(expiries, clocks []float32, labels, rows []int32, first int32) int")
	build.Pragma("noescape")
	expiries, clocks, labels, rows := base("expiries"), base("clocks"), base("labels"), base("rows")
	n := build.Load(build.Param("expiries").Len(), build.GP64())
	table, i, count := build.GP64(), build.GP64(), build.GP64()
	build.LEAQ(lanes, table)
	build.XORQ(i, i)
	build.XORQ(count, count)
	scalar, first, step := build.XMM(), build.YMM(), build.YMM()
	build.VMOVD(build.Load(build.Param("first"), build.GP32()), scalar)
	build.VPBROADCASTD(scalar, first)
	build.VPBROADCASTD(eight, step)
	build.JMP(operand.LabelRef("test"))

	build.Label("eight")
	label, clock, all, picked := build.YMM(), build.YMM(), build.YMM(), build.YMM()
	build.VMOVDQU(operand.Mem{Base: labels, Index: i, Scale: 4}, label)
	build.VPCMPEQD(all, all, all)
	build.VPXOR(clock, clock, clock)
	build.VGATHERDPS(all, operand.Mem{Base: clocks, Index: label, Scale: 4}, clock)
	const greaterOrEqual = 0x1d
	build.VCMPPS(operand.U8(greaterOrEqual), operand.Mem{Base: expiries, Index: i, Scale: 4}, clock, clock)
	mask := build.GP64()
	build.VMOVMSKPS(clock, mask.As32())
	build.VPMOVZXBD(operand.Mem{Base: table, Index: mask, Scale: 8}, picked)
	build.VPADDD(first, picked, picked)
	build.VMOVDQU(picked, operand.Mem{Base: rows, Index: count, Scale: 4})
	build.POPCNTQ(mask, mask)
	build.ADDQ(mask, count)
	build.VPADDD(step, first, first)
	build.ADDQ(operand.U8(8), i)
	build.Label("test")
	build.CMPQ(i, n)
	build.JLT(operand.LabelRef("eight"))
	build.VZEROUPPER()
	build.Store(count, build.ReturnIndex(0))
	build.RET()
}

// setBits declares a table that gives, for each byte, the positions of its set bits.
func setBits() operand.Mem {
	table := build.GLOBL("setBits", build.RODATA|build.NOPTR)
	for mask := range 256 {
		var positions uint64
		for bit := 7; bit >= 0; bit-- {
			if mask>>bit&1 == 1 {
				positions = positions<<8 | uint64(bit)
			}
		}
		build.DATA(8*mask, operand.U64(positions))
	}
	return table
}
