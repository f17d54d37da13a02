package main

import (
	"log"
	"math"
	"strconv"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A group of rows is transposed into a tile, so that each lane follows one row
// and nothing is ever reduced across lanes. Offsets are in bytes.
const (
	group = 32
	line  = 4 * group

	bestLine   = 0 * line
	secondLine = 1 * line
	labelLine  = 2 * line
	columns    = 3 * line
)

// search holds the registers that live through one nearest function.
type search struct {
	width
	tile, stride reg.Register
}

func nearest(w width) {
	build.TEXT("nearest"+w.name, build.NOSPLIT,
		"func(points, centroids, tile []float32, rows, labels []int32, gaps []float32, cols, k int, shrink float32)")
	build.Pragma("noescape")
	s := search{width: w, tile: base("tile"), stride: integer("cols")}
	build.SHLQ(operand.U8(2), s.stride)
	done := counter()
	build.Label("group")
	s.transpose(done)
	s.rank()
	s.report(done)
	build.ADDQ(operand.U8(group), done)
	build.CMPQ(done, length("rows"))
	build.JLT(operand.LabelRef("group"))
	build.VZEROUPPER()
	build.RET()
}

// transpose copies the group into the tile, eight rows by four columns at a time.
func (s search) transpose(done reg.Register) {
	build.Comment("Transpose the group into the tile.")
	for eighth := range group / 8 {
		var rows [8]reg.Register
		list, points := base("rows"), base("points")
		for i := range rows {
			rows[i] = build.GP64()
			build.MOVLQSX(operand.Mem{Base: list, Index: done, Scale: 4, Disp: 4 * (8*eighth + i)}, rows[i])
			build.IMULQ(s.stride, rows[i])
			build.ADDQ(points, rows[i])
		}
		to, offset := copyOf(s.tile), counter()
		label := "transpose" + strconv.Itoa(eighth)
		build.Label(label)
		var v [4]reg.VecVirtual
		for i := range v {
			v[i] = build.YMM()
			build.VBROADCASTF128(operand.Mem{Base: rows[i], Index: offset, Scale: 1}, v[i])
			build.VINSERTF128(operand.U8(1), operand.Mem{Base: rows[i+4], Index: offset, Scale: 1}, v[i], v[i])
		}
		for i, column := range interleave(interleave(v)) {
			build.VMOVUPS(column, at(to, columns+i*line+32*eighth))
		}
		build.ADDQ(operand.U32(4*line), to)
		build.ADDQ(operand.U8(16), offset)
		build.CMPQ(offset, s.stride)
		build.JLT(operand.LabelRef(label))
	}
}

// interleave is a perfect shuffle of four vectors. Two of them transpose each 4x4 half.
func interleave(v [4]reg.VecVirtual) (out [4]reg.VecVirtual) {
	for i := range 2 {
		out[2*i], out[2*i+1] = build.YMM(), build.YMM()
		build.VUNPCKLPS(v[i+2], v[i], out[2*i])
		build.VUNPCKHPS(v[i+2], v[i], out[2*i+1])
	}
	return out
}

// rank measures the tile against each pair of centroids and keeps the two least squares.
func (s search) rank() {
	build.Comment("Start with no centroid seen.")
	farthest, label := s.vector(), s.vector()
	build.VBROADCASTSS(constant("farthest"+s.name, operand.U32(math.Float32bits(math.MaxFloat32))), farthest)
	s.zero(label)
	for offset := 0; offset < line; offset += s.bytes {
		build.VMOVUPS(farthest, at(s.tile, bestLine+offset))
		build.VMOVUPS(farthest, at(s.tile, secondLine+offset))
		build.VMOVUPS(label, at(s.tile, labelLine+offset))
	}
	centroid, left := base("centroids"), integer("k")

	build.Label("pair")
	squares := s.measure(centroid)
	build.Comment("Squares are not negative, so they order like integers.")
	one, labels := s.vector(), [2]reg.VecVirtual{label, s.vector()}
	build.VPBROADCASTD(constant("one"+s.name, operand.U32(1)), one)
	build.VPADDD(one, label, labels[1])
	for v, pair := range squares {
		s.enter(v*s.bytes, pair, labels)
	}
	build.VPBROADCASTD(constant("two"+s.name, operand.U32(2)), labels[1])
	build.VPADDD(labels[1], label, label)
	build.ADDQ(s.stride, centroid)
	build.SUBQ(operand.U8(2), left)
	build.JGT(operand.LabelRef("pair"))
}

// measure returns the squared distances to two centroids, and advances centroid past the first.
func (s search) measure(centroid reg.Register) [][2]reg.VecVirtual {
	squares := make([][2]reg.VecVirtual, line/s.bytes)
	for v := range squares {
		for c := range squares[v] {
			squares[v][c] = s.vector()
			s.zero(squares[v][c])
		}
	}
	column, end := copyOf(s.tile), copyOf(centroid)
	build.ADDQ(s.stride, end)
	build.Label("column")
	coordinates := [2]reg.VecVirtual{s.vector(), s.vector()}
	build.VBROADCASTSS(at(centroid, 0), coordinates[0])
	build.VBROADCASTSS(operand.Mem{Base: centroid, Index: s.stride, Scale: 1}, coordinates[1])
	for v, pair := range squares {
		x := s.vector()
		build.VMOVUPS(at(column, columns+v*s.bytes), x)
		for c, square := range pair {
			difference := s.vector()
			build.VSUBPS(coordinates[c], x, difference)
			build.VFMADD231PS(difference, difference, square)
		}
	}
	build.SUBQ(operand.I8(-line), column)
	build.ADDQ(operand.U8(4), centroid)
	build.CMPQ(centroid, end)
	build.JNE(operand.LabelRef("column"))
	return squares
}

// enter merges one vector's squares to a pair of centroids into the tile's ranking.
func (s search) enter(offset int, squares, labels [2]reg.VecVirtual) {
	best, second, winners := s.vector(), s.vector(), s.vector()
	build.VMOVUPS(at(s.tile, bestLine+offset), best)
	build.VMOVUPS(at(s.tile, secondLine+offset), second)
	build.VMOVUPS(at(s.tile, labelLine+offset), winners)
	for c, square := range squares {
		s.relabel(square, best, labels[c], winners)
		loser := s.vector()
		build.VPMAXSD(square, best, loser)
		build.VPMINSD(square, best, best)
		build.VPMINSD(loser, second, second)
	}
	build.VMOVUPS(best, at(s.tile, bestLine+offset))
	build.VMOVUPS(second, at(s.tile, secondLine+offset))
	build.VMOVUPS(winners, at(s.tile, labelLine+offset))
}

// report writes the group's labels, and its gaps: shrink·√second - √best.
func (s search) report(done reg.Register) {
	build.Comment("Write the labels and the gaps.")
	labels, gaps, shrink := base("labels"), base("gaps"), s.vector()
	// Loading the parameter first would use an SSE move, which stalls after wide instructions.
	parameter, err := build.Param("shrink").Resolve()
	if err != nil {
		log.Fatal(err)
	}
	build.VBROADCASTSS(parameter.Addr, shrink)
	for offset := 0; offset < line; offset += s.bytes {
		gap, second, winners := s.vector(), s.vector(), s.vector()
		build.VSQRTPS(at(s.tile, bestLine+offset), gap)
		build.VSQRTPS(at(s.tile, secondLine+offset), second)
		build.VFMSUB231PS(shrink, second, gap)
		build.VMOVUPS(gap, operand.Mem{Base: gaps, Index: done, Scale: 4, Disp: offset})
		build.VMOVUPS(at(s.tile, labelLine+offset), winners)
		build.VMOVUPS(winners, operand.Mem{Base: labels, Index: done, Scale: 4, Disp: offset})
	}
}
