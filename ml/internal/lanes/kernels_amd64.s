//go:build !purego

#include "textflag.h"

// One Vec lives in Y0-Y7. EACH applies a step to every eighth of it.
#define VEC 256
#define EACH(STEP) \
	STEP(0, Y0); STEP(32, Y1); STEP(64, Y2); STEP(96, Y3); \
	STEP(128, Y4); STEP(160, Y5); STEP(192, Y6); STEP(224, Y7)

#define REQUIRE_AVX2(PORTABLE) \
	CMPB ·hasAVX2(SB), $0; \
	JNE  2(PC);            \
	JMP  PORTABLE(SB)

#define ZERO(at, y) VXORPD y, y, y
#define LOAD_DI(at, y) VMOVUPD at(DI), y
#define LOAD_BX(at, y) VMOVUPD at(BX), y
#define STORE_DI(at, y) VMOVUPD y, at(DI)
#define ADD_SCALED(at, y) VFMADD231PD at(SI), Y8, y
#define SUB_PRODUCT(at, y) VMOVUPD at(SI), Y8; VFNMADD231PD at(DX), Y8, y
#define TIMES_BX(at, y) VMULPD at(BX), y, y
#define STORE_PRODUCT(at, y) VMULPD at(SI), y, Y8; VMOVUPD Y8, at(DI)
#define STORE_DIFFERENCE(at, y) VMOVUPD at(DI), Y8; VFNMADD231PD at(SI), y, Y8; VMOVUPD Y8, at(DI)
#define STORE_MAX(at, y) VMAXPD at(SI), y, Y8; VMOVUPD Y8, at(DI)
#define INV_SQRT(at, y) VSQRTPD at(DI), y; VDIVPD y, Y8, y

// func mul(dst []Vec, a []float64, src []Vec, add bool)
TEXT ·mul(SB), NOSPLIT, $0-73
	REQUIRE_AVX2(·mulPortable)
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), R8
	MOVQ a_base+24(FP), AX
	JMP  nextRow

row:
	MOVQ src_base+48(FP), SI
	MOVQ src_len+56(FP), CX
	EACH(ZERO)
	CMPB add+72(FP), $0
	JEQ  nextTerm
	EACH(LOAD_DI)
	JMP  nextTerm

term:
	VBROADCASTSD (AX), Y8
	EACH(ADD_SCALED)
	ADDQ         $8, AX
	ADDQ         $VEC, SI

nextTerm:
	DECQ CX
	JGE  term
	EACH(STORE_DI)
	ADDQ $VEC, DI

nextRow:
	DECQ R8
	JGE  row
	VZEROUPPER
	RET

// EACH_ROW applies a step to CX Vecs at SI and DI, with the Vec at BX in Y0-Y7.
#define EACH_ROW(STEP) \
	EACH(LOAD_BX); \
	JMP  next;     \
row:               \
	EACH(STEP);    \
	ADDQ $VEC, SI; \
	ADDQ $VEC, DI; \
next:              \
	DECQ CX;       \
	JGE  row;      \
	VZEROUPPER

// func scale(dst, src []Vec, by *Vec)
TEXT ·scale(SB), NOSPLIT, $0-56
	REQUIRE_AVX2(·scalePortable)
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVQ by+48(FP), BX
	EACH_ROW(STORE_PRODUCT)
	RET

// func subScaled(dst, src []Vec, by *Vec)
TEXT ·subScaled(SB), NOSPLIT, $0-56
	REQUIRE_AVX2(·subScaledPortable)
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVQ by+48(FP), BX
	EACH_ROW(STORE_DIFFERENCE)
	RET

// func maximum(dst, src []Vec, floor *Vec)
TEXT ·maximum(SB), NOSPLIT, $0-56
	REQUIRE_AVX2(·maximumPortable)
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVQ floor+48(FP), BX
	EACH_ROW(STORE_MAX)
	RET

// func eliminate(dst *Vec, a, b []Vec, by *Vec)
TEXT ·eliminate(SB), NOSPLIT, $0-64
	REQUIRE_AVX2(·eliminatePortable)
	MOVQ dst+0(FP), DI
	MOVQ a_base+8(FP), SI
	MOVQ a_len+16(FP), CX
	MOVQ b_base+32(FP), DX
	MOVQ by+56(FP), BX
	EACH(LOAD_DI)
	JMP  next

term:
	EACH(SUB_PRODUCT)
	ADDQ $VEC, SI
	ADDQ $VEC, DX

next:
	DECQ CX
	JGE  term
	EACH(TIMES_BX)
	EACH(STORE_DI)
	VZEROUPPER
	RET

// func addDots(dst []float64, a, b []Vec)
TEXT ·addDots(SB), NOSPLIT, $0-72
	REQUIRE_AVX2(·addDotsPortable)
	MOVQ dst_base+0(FP), DI
	MOVQ a_base+24(FP), BX
	MOVQ a_len+32(FP), R8
	JMP  nextRow

row:
	EACH(LOAD_BX)
	MOVQ b_base+48(FP), SI
	MOVQ b_len+56(FP), CX
	JMP  nextDot

dot:
	VMULPD       (SI), Y0, Y8
	VMULPD       32(SI), Y1, Y9
	VFMADD231PD  64(SI), Y2, Y8
	VFMADD231PD  96(SI), Y3, Y9
	VFMADD231PD  128(SI), Y4, Y8
	VFMADD231PD  160(SI), Y5, Y9
	VFMADD231PD  192(SI), Y6, Y8
	VFMADD231PD  224(SI), Y7, Y9
	VADDPD       Y9, Y8, Y8
	VEXTRACTF128 $1, Y8, X9
	VADDPD       X9, X8, X8
	VUNPCKHPD    X8, X8, X9
	VADDSD       X9, X8, X8
	VADDSD       (DI), X8, X8
	VMOVSD       X8, (DI)
	ADDQ         $8, DI
	ADDQ         $VEC, SI

nextDot:
	DECQ CX
	JGE  dot
	ADDQ $VEC, BX

nextRow:
	DECQ R8
	JGE  row
	VZEROUPPER
	RET

// func invSqrt(v *Vec)
TEXT ·invSqrt(SB), NOSPLIT, $0-8
	REQUIRE_AVX2(·invSqrtPortable)
	MOVQ    v+0(FP), DI
	VMOVUPD ·one(SB), Y8
	EACH(INV_SQRT)
	EACH(STORE_DI)
	VZEROUPPER
	RET

#define CONSTANT(i, y) VBROADCASTSD ·expConstants+(8*i)(SB), y
#define HORNER(i) CONSTANT(i, Y3); VFMADD213PD Y3, Y0, Y2

// func expBelow(v []Vec, top *Vec)
TEXT ·expBelow(SB), NOSPLIT, $0-32
	REQUIRE_AVX2(·expBelowPortable)
	MOVQ v_base+0(FP), DI
	MOVQ v_len+8(FP), CX
	MOVQ top+24(FP), BX
	CONSTANT(0, Y4)
	CONSTANT(1, Y5)
	CONSTANT(2, Y6)
	JMP  next

row:
	XORQ AX, AX

eighth:
	VMOVUPD      (DI)(AX*1), Y0
	VSUBPD       (BX)(AX*1), Y0, Y0
	VMAXPD       Y0, Y4, Y0
	VMULPD       Y5, Y0, Y1
	VROUNDPD     $0, Y1, Y1         // k
	VFNMADD231PD Y6, Y1, Y0         // r
	CONSTANT(3, Y2)
	HORNER(4); HORNER(5); HORNER(6); HORNER(7); HORNER(8); HORNER(9)
	HORNER(10); HORNER(11); HORNER(12); HORNER(13); HORNER(13)

	// Adding k to the exponent bits multiplies by 2^k.
	VCVTPD2DQY Y1, X1
	VPMOVSXDQ  X1, Y1
	VPSLLQ     $52, Y1, Y1
	VPADDQ     Y1, Y2, Y2
	VMOVUPD    Y2, (DI)(AX*1)
	ADDQ       $32, AX
	CMPQ       AX, $VEC
	JLT        eighth
	ADDQ       $VEC, DI

next:
	DECQ CX
	JGE  row
	VZEROUPPER
	RET
