//go:build !purego

#include "textflag.h"

// Go's assembler lacks these instructions. Operands are register numbers, for
// four float32 lanes: Vd = Vn - Vm, and Vd = √Vn.
#define FSUB4(m, n, d) WORD $(0x4ea0d400 | (m)<<16 | (n)<<5 | (d))
#define FSQRT4(n, d)   WORD $(0x6ea1f800 | (n)<<5 | (d))

// ROW sets r to the address of the next listed row.
#define ROW(r) \
	MOVW.P 4(R3), r; \
	MADD   R7, R0, r, r

// MEASURE adds the squares from the four rows in Vx to the centroids in V4 and V5.
#define MEASURE(x, left, right) \
	FSUB4(4, x, 6);              \
	FSUB4(5, x, 7);              \
	VFMLA V6.S4, V6.S4, left.S4; \
	VFMLA V7.S4, V7.S4, right.S4

// ENTER ranks four squares to the centroid numbered in V8. Squares are not
// negative, so they order like integers.
#define ENTER(square, best, second, label) \
	VUMAX square.S4, best.S4, V6.S4;   \
	VUMIN square.S4, best.S4, V7.S4;   \
	VUMIN V6.S4, second.S4, second.S4; \
	VCMEQ V7.S4, best.S4, V6.S4;       \
	VMOV  V7.B16, best.B16;            \
	VBIF  V6.B16, V8.B16, label.B16

// RANK enters one centroid for all sixteen rows.
#define RANK(a, b, c, d) \
	VDUP R12, V8.S4;         \
	ENTER(a, V20, V24, V28); \
	ENTER(b, V21, V25, V29); \
	ENTER(c, V22, V26, V30); \
	ENTER(d, V23, V27, V31); \
	ADD  $1, R12

// GAP leaves shrink·√second - √best in gap, which is register number n.
#define GAP(best, second, gap, n) \
	FSQRT4(best, 6);                \
	FSQRT4(second, 7);              \
	VEOR  gap.B16, gap.B16, gap.B16; \
	VFMLA V7.S4, V9.S4, gap.S4;     \
	FSUB4(6, n, n)

// The kernel takes sixteen rows at a time and transposes them into the tile, so
// that each lane follows one row. Their whole ranking stays in registers:
// V20-V23 the best squares, V24-V27 the second best, V28-V31 the labels.
//
// func nearestNEON(points, centroids, tile []float32, rows, labels []int32, gaps []float32, cols, k int, shrink float32)
TEXT ·nearestNEON(SB), NOSPLIT, $0-164
	MOVD  points_base+0(FP), R0
	MOVD  centroids_base+24(FP), R1
	MOVD  tile_base+48(FP), R2
	MOVD  rows_base+72(FP), R3
	MOVD  rows_len+80(FP), R4
	MOVD  labels_base+96(FP), R5
	MOVD  gaps_base+120(FP), R6
	MOVD  cols+144(FP), R7
	MOVD  k+152(FP), R8
	MOVWU shrink+160(FP), R9
	VDUP  R9, V9.S4
	LSL   $2, R7               // bytes in a row
	MOVD  $0x7f7fffff, R9      // the largest float32

group:
	MOVD $0, R10 // offset of four rows within a line of the tile

quarter:
	ROW(R11)
	ROW(R12)
	ROW(R13)
	ROW(R14)
	ADD  R10, R2, R15
	MOVD R7, R19

transpose:
	VLD1.P 16(R11), [V0.S4]
	VLD1.P 16(R12), [V1.S4]
	VLD1.P 16(R13), [V2.S4]
	VLD1.P 16(R14), [V3.S4]
	VZIP1  V2.S4, V0.S4, V4.S4
	VZIP2  V2.S4, V0.S4, V5.S4
	VZIP1  V3.S4, V1.S4, V6.S4
	VZIP2  V3.S4, V1.S4, V7.S4
	VZIP1  V6.S4, V4.S4, V0.S4
	VZIP2  V6.S4, V4.S4, V1.S4
	VZIP1  V7.S4, V5.S4, V2.S4
	VZIP2  V7.S4, V5.S4, V3.S4
	FMOVQ  F0, (R15)
	FMOVQ  F1, 64(R15)
	FMOVQ  F2, 128(R15)
	FMOVQ  F3, 192(R15)
	ADD    $256, R15
	SUBS   $16, R19
	BGT    transpose
	ADD    $16, R10
	CMP    $64, R10
	BLT    quarter

	VDUP R9, V20.S4
	VDUP R9, V21.S4
	VDUP R9, V22.S4
	VDUP R9, V23.S4
	VDUP R9, V24.S4
	VDUP R9, V25.S4
	VDUP R9, V26.S4
	VDUP R9, V27.S4
	VEOR V28.B16, V28.B16, V28.B16
	VEOR V29.B16, V29.B16, V29.B16
	VEOR V30.B16, V30.B16, V30.B16
	VEOR V31.B16, V31.B16, V31.B16
	MOVD R1, R10 // the left centroid of a pair
	MOVD $0, R12 // its number

pair:
	VEOR V12.B16, V12.B16, V12.B16
	VEOR V13.B16, V13.B16, V13.B16
	VEOR V14.B16, V14.B16, V14.B16
	VEOR V15.B16, V15.B16, V15.B16
	VEOR V16.B16, V16.B16, V16.B16
	VEOR V17.B16, V17.B16, V17.B16
	VEOR V18.B16, V18.B16, V18.B16
	VEOR V19.B16, V19.B16, V19.B16
	ADD  R7, R10, R11 // the right centroid
	MOVD R2, R15
	MOVD R7, R19

column:
	VLD1.P  64(R15), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1R.P 4(R10), [V4.S4]
	VLD1R.P 4(R11), [V5.S4]
	MEASURE(0, V12, V16)
	MEASURE(1, V13, V17)
	MEASURE(2, V14, V18)
	MEASURE(3, V15, V19)
	SUBS    $4, R19
	BGT     column

	RANK(V12, V13, V14, V15)
	RANK(V16, V17, V18, V19)
	MOVD R11, R10
	CMP  R8, R12
	BLT  pair

	GAP(20, 24, V0, 0)
	GAP(21, 25, V1, 1)
	GAP(22, 26, V2, 2)
	GAP(23, 27, V3, 3)
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R6)
	VST1.P [V28.S4, V29.S4, V30.S4, V31.S4], 64(R5)
	SUBS   $16, R4
	BGT    group
	RET
