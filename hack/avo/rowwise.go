package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// The functions in this file run along rows in float64. They do the same
// operations in the same order as their portable forms, and so give the same bits.

// alongRow writes the loops over one row: four columns at a time, then the rest
// one by one. j is the current column.
type alongRow struct {
	cols, fours, j reg.Register
}

func newAlongRow(cols reg.Register) alongRow {
	a := alongRow{cols: cols, fours: copyOf(cols), j: build.GP64()}
	build.ANDQ(operand.I8(-4), a.fours)
	return a
}

func (a alongRow) start() { build.XORQ(a.j, a.j) }

func (a alongRow) eachFour(body func()) { loop("four", a.j, a.fours, 4, body) }

func (a alongRow) eachLeft(body func()) { loop("one", a.j, a.cols, 1, body) }

// element addresses column j of a row whose values have the given size.
func (a alongRow) element(row reg.Register, size uint8) operand.Mem {
	return operand.Mem{Base: row, Index: a.j, Scale: size}
}

// rowAt turns a row number into the address of that row.
func (a alongRow) rowAt(number, table reg.Register, size uint8) reg.Register {
	build.IMULQ(a.cols, number)
	build.LEAQ(operand.Mem{Base: table, Index: number, Scale: size}, number)
	return number
}

// widen loads column j of a float32 row as a float64.
func (a alongRow) widen(row reg.Register) reg.VecVirtual {
	v := build.XMM()
	build.VMOVSS(a.element(row, 4), v)
	build.VCVTSS2SD(v, v, v)
	return v
}

func broadcast64(name string, bits uint64) reg.VecVirtual {
	v := build.YMM()
	build.VBROADCASTSD(constant(name, operand.U64(bits)), v)
	return v
}

func narrow() {
	build.TEXT("narrowAVX2", build.NOSPLIT, "func(to []float32, from, centre, mass []float64, rows, stride int)")
	build.Pragma("noescape")
	to, from, centre, mass := base("to"), base("from"), base("centre"), base("mass")
	a, stride := newAlongRow(length("centre")), integer("stride")
	magnitude := broadcast64("magnitude", math.MaxInt64)
	loop("row", counter(), integer("rows"), 1, func() {
		a.start()
		a.eachFour(func() {
			v, single := build.YMM(), build.XMM()
			build.VMOVUPD(a.element(from, 8), v)
			build.VSUBPD(a.element(centre, 8), v, v)
			build.VCVTPD2PSY(v, single)
			build.VMOVUPS(single, a.element(to, 4))
			build.VANDPD(magnitude, v, v)
			build.VADDPD(a.element(mass, 8), v, v)
			build.VMOVUPD(v, a.element(mass, 8))
		})
		a.eachLeft(func() {
			v, single := build.XMM(), build.XMM()
			build.VMOVSD(a.element(from, 8), v)
			build.VSUBSD(a.element(centre, 8), v, v)
			build.VCVTSD2SS(v, v, single)
			build.VMOVSS(single, a.element(to, 4))
			build.VANDPD(magnitude.AsX(), v, v)
			build.VADDSD(a.element(mass, 8), v, v)
			build.VMOVSD(v, a.element(mass, 8))
		})
		build.LEAQ(operand.Mem{Base: to, Index: a.cols, Scale: 4}, to)
		build.LEAQ(operand.Mem{Base: from, Index: stride, Scale: 8}, from)
	})
	build.VZEROUPPER()
	build.RET()
}

func squares() {
	build.TEXT("squaresAVX2", build.NOSPLIT, "func(squares []float64, points []float32, means []float64, rows, labels []int32, cols int)")
	build.Pragma("noescape")
	out, points, means, rows, labels := base("squares"), base("points"), base("means"), base("rows"), base("labels")
	a, i := newAlongRow(integer("cols")), counter()
	loop("row", i, length("rows"), 1, func() {
		row, label := build.GP64(), build.GP64()
		build.MOVLQSX(operand.Mem{Base: rows, Index: i, Scale: 4}, row)
		build.MOVLQSX(operand.Mem{Base: labels, Index: row, Scale: 4}, label)
		x, mean := a.rowAt(row, points, 4), a.rowAt(label, means, 8)
		lanes, sum, upper := build.YMM(), build.XMM(), build.XMM()
		zeroAVX2(lanes)
		a.start()
		a.eachFour(func() {
			v := build.YMM()
			build.VCVTPS2PD(a.element(x, 4), v)
			build.VSUBPD(a.element(mean, 8), v, v)
			build.VMULPD(v, v, v)
			build.VADDPD(v, lanes, lanes)
		})
		build.VEXTRACTF128(operand.U8(1), lanes, upper)
		build.VADDPD(upper, lanes.AsX(), sum)
		build.VUNPCKHPD(sum, sum, upper)
		build.VADDSD(upper, sum, sum)
		a.eachLeft(func() {
			v := a.widen(x)
			build.VSUBSD(a.element(mean, 8), v, v)
			build.VMULSD(v, v, v)
			build.VADDSD(v, sum, sum)
		})
		build.VMOVSD(sum, operand.Mem{Base: out, Index: i, Scale: 8})
	})
	build.VZEROUPPER()
	build.RET()
}

func accumulate() {
	build.TEXT("accumulateAVX2", build.NOSPLIT, "func(sums []int64, points []float32, scales []float64, rows, offsets []int, weights []float64)")
	build.Pragma("noescape")
	sums, points, scales, rows, offsets, weights := base("sums"), base("points"), base("scales"), base("rows"), base("offsets"), base("weights")
	a, i := newAlongRow(length("scales")), counter()
	// AVX2 cannot convert to int64. Adding 1.5·2⁸⁴ leaves the multiples of 2³² in
	// the low bits of a float64, and adding 1.5·2⁵² does that for the remainder.
	coarse, fine := broadcast64("coarse", math.Float64bits(0x1.8p84)), broadcast64("fine", math.Float64bits(0x1.8p52))
	loop("row", i, length("rows"), 1, func() {
		row, to, weight := build.GP64(), build.GP64(), build.YMM()
		build.MOVQ(operand.Mem{Base: rows, Index: i, Scale: 8}, row)
		x := a.rowAt(row, points, 4)
		build.MOVQ(operand.Mem{Base: offsets, Index: i, Scale: 8}, to)
		build.LEAQ(operand.Mem{Base: sums, Index: to, Scale: 8}, to)
		build.VBROADCASTSD(operand.Mem{Base: weights, Index: i, Scale: 8}, weight)
		a.start()
		a.eachFour(func() {
			v, high, rounded := build.YMM(), build.YMM(), build.YMM()
			build.VCVTPS2PD(a.element(x, 4), v)
			build.VMULPD(a.element(scales, 8), v, v)
			build.VMULPD(weight, v, v)
			build.VADDPD(coarse, v, high)
			build.VSUBPD(coarse, high, rounded)
			build.VSUBPD(rounded, v, v)
			build.VADDPD(fine, v, v)
			build.VPSUBQ(fine, v, v)
			build.VPSLLQ(operand.U8(32), high, high)
			build.VPADDQ(high, v, v)
			build.VPADDQ(a.element(to, 8), v, v)
			build.VMOVDQU(v, a.element(to, 8))
		})
		a.eachLeft(func() {
			v, whole := a.widen(x), build.GP64()
			build.VMULSD(a.element(scales, 8), v, v)
			build.VMULSD(weight.AsX(), v, v)
			build.VCVTSD2SIQ(v, whole)
			build.ADDQ(whole, a.element(to, 8))
		})
	})
	build.VZEROUPPER()
	build.RET()
}
