package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// due writes the function that lists the rows whose bound has expired, eight at a time.
func due() {
	lanes := setBits()
	build.TEXT("dueAVX2", build.NOSPLIT, "func(expiries, clocks []float32, labels, rows []int32, first int32) int")
	build.Pragma("noescape")
	expiries, clocks, labels, rows := base("expiries"), base("clocks"), base("labels"), base("rows")
	n, i, count, table := length("expiries"), counter(), counter(), build.GP64()
	build.LEAQ(lanes, table)
	scalar, first, step := build.XMM(), build.YMM(), build.YMM()
	build.VMOVD(build.Load(build.Param("first"), build.GP32()), scalar)
	build.VPBROADCASTD(scalar, first)
	build.VPBROADCASTD(constant("eight", operand.U32(8)), step)

	scan := func(name string, lookUp func(label, clock reg.VecVirtual)) {
		loop(name, i, n, 8, func() {
			label, clock, picked, mask := build.YMM(), build.YMM(), build.YMM(), build.GP64()
			build.VMOVDQU(operand.Mem{Base: labels, Index: i, Scale: 4}, label)
			lookUp(label, clock)
			const greaterOrEqual = 0x1d
			build.VCMPPS(operand.U8(greaterOrEqual), operand.Mem{Base: expiries, Index: i, Scale: 4}, clock, clock)
			build.VMOVMSKPS(clock, mask.As32())
			build.VPMOVZXBD(operand.Mem{Base: table, Index: mask, Scale: 8}, picked)
			build.VPADDD(first, picked, picked)
			build.VMOVDQU(picked, operand.Mem{Base: rows, Index: count, Scale: 4})
			build.POPCNTQ(mask, mask)
			build.ADDQ(mask, count)
			build.VPADDD(step, first, first)
		})
		build.VZEROUPPER()
		build.Store(count, build.ReturnIndex(0))
		build.RET()
	}

	build.Comment("Sixteen clocks fit in two registers, where a look-up is far cheaper than a gather.")
	build.CMPQ(length("clocks"), operand.U8(16))
	build.JNE(operand.LabelRef("many"))
	low, high := build.YMM(), build.YMM()
	build.VMOVUPS(at(clocks, 0), low)
	build.VMOVUPS(at(clocks, 32), high)
	scan("permute", func(label, clock reg.VecVirtual) {
		upper := build.YMM()
		build.VPERMPS(low, label, clock)
		build.VPERMPS(high, label, upper)
		build.VPSLLD(operand.U8(28), label, label)
		build.VBLENDVPS(label, upper, clock, clock)
	})
	build.Label("many")
	scan("gather", func(label, clock reg.VecVirtual) {
		all := build.YMM()
		zeroAVX2(clock)
		build.VPCMPEQD(clock, clock, all)
		build.VGATHERDPS(all, operand.Mem{Base: clocks, Index: label, Scale: 4}, clock)
	})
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
