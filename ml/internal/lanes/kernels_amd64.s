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

// func scale(dst, src []Vec, by *Vec)
TEXT ·scale(SB), NOSPLIT, $0-56
	REQUIRE_AVX2(·scalePortable)
	MOVQ dst_base+0(FP), DI
	MOVQ src_base+24(FP), SI
	MOVQ src_len+32(FP), CX
	MOVQ by+48(FP), BX
	EACH(LOAD_BX)
	JMP  next

row:
	EACH(STORE_PRODUCT)
	ADDQ $VEC, SI
	ADDQ $VEC, DI

next:
	DECQ CX
	JGE  row
	VZEROUPPER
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
