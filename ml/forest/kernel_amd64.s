//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// The frame of bestCutAVX2: vectors of eight lanes.
#define LEFT0 0(SP)
#define LEFT1 32(SP)
#define LEFT2 64(SP)
#define RIGHT0 96(SP)
#define RIGHT1 128(SP)
#define RIGHT2 160(SP)
#define SQUARES 192(SP)
#define SCORES 224(SP)
#define KEYS 256(SP)
#define VIEWS 288(SP)

// CUTS points base at a view's keys and loads the view's eight cuts.
#define CUTS(index, base, cuts) \
	MOVL       index(R11), base;        \
	LEAQ       (AX)(base*4), base;      \
	VPCMPEQD   Y13, Y13, Y13;           \
	VPXOR      cuts, cuts, cuts;        \
	VPGATHERDD Y13, (base)(Y14*4), cuts; \
	VPSUBD     trial_shift(DX), cuts, cuts

// TALLY adds the row's weight Y11 and value Y12 to the lanes that send it right.
#define TALLY(base, cuts, weights, sums) \
	VPBROADCASTD (base)(CX*4), Y13; \
	VPCMPGTD     cuts, Y13, Y13;    \
	VPAND        Y13, Y11, Y14;     \
	VPAND        Y13, Y12, Y13;     \
	VADDPS       Y14, weights, weights; \
	VADDPS       Y13, sums, sums

// SQUARE adds the squared sums of a class on either side.
#define SQUARE(sums, left, right) \
	VSUBPS  sums, Y9, Y13;     \
	VMULPS  Y13, Y13, Y13;     \
	VMULPS  sums, sums, sums;  \
	VADDPS  left, Y13, Y13;    \
	VADDPS  right, sums, sums; \
	VMOVUPS Y13, left;         \
	VMOVUPS sums, right

// KEEP takes a view's cuts into the best scores Y6, keys Y7 and views Y8. An
// empty side has weight and sum 0, so its score is NaN and never the greater.
#define KEEP(index, cuts, weights, left, right) \
	VSUBPS       weights, Y10, Y11;  \
	VMOVUPS      left, Y12;          \
	VMOVUPS      right, Y13;         \
	VDIVPS       Y11, Y12, Y12;      \
	VDIVPS       weights, Y13, Y13;  \
	VADDPS       Y13, Y12, Y12;      \
	VCMPPS       $0x1e, Y6, Y12, Y13; \
	VPBROADCASTD index(R11), Y14;    \
	VBLENDVPS    Y13, Y12, Y6, Y6;   \
	VBLENDVPS    Y13, cuts, Y7, Y7;  \
	VBLENDVPS    Y13, Y14, Y8, Y8

// func bestCutAVX2(keys *key, samples []sample, t *trial, best *cut)
//
// For three views at a time, Y0-Y2 hold the cuts, Y3-Y5 the weights on their
// right and Y6-Y8 the current class's sums there. Y9 is the class's total, Y10
// the node's weight and Y15 the centre.
TEXT ·bestCutAVX2(SB), NOSPLIT, $320-48
	MOVQ keys+0(FP), AX
	MOVQ samples_len+16(FP), DI
	SHLQ $4, DI
	ADDQ samples_base+8(FP), DI
	MOVQ t+32(FP), DX
	MOVQ trial_views(DX), R11
	MOVQ (trial_views+8)(DX), R12
	VBROADCASTSS trial_centre(DX), Y15

	MOVL         $0xbf800000, CX // -1
	VMOVD        CX, X6
	VPBROADCASTD X6, Y6
	VPXOR        Y7, Y7, Y7
	VMOVUPS      Y6, SCORES
	VMOVUPS      Y7, KEYS
	VMOVUPS      Y7, VIEWS

pass:
	VMOVDQU trial_at(DX), Y14
	CUTS(0, R8, Y0)
	CUTS(4, R9, Y1)
	CUTS(8, R10, Y2)
	VPXOR   Y3, Y3, Y3
	VPXOR   Y4, Y4, Y4
	VPXOR   Y5, Y5, Y5
	VPXOR   Y10, Y10, Y10
	VMOVUPS Y3, LEFT0
	VMOVUPS Y3, LEFT1
	VMOVUPS Y3, LEFT2
	VMOVUPS Y3, RIGHT0
	VMOVUPS Y3, RIGHT1
	VMOVUPS Y3, RIGHT2
	VMOVUPS Y3, SQUARES
	MOVQ    samples_base+8(FP), SI

class:
	MOVL  sample_class(SI), BX
	VPXOR Y6, Y6, Y6
	VPXOR Y7, Y7, Y7
	VPXOR Y8, Y8, Y8
	VPXOR Y9, Y9, Y9

	PCALIGN $32
row:
	MOVL         sample_at(SI), CX
	VBROADCASTSS sample_weight(SI), Y11
	VBROADCASTSS sample_value(SI), Y12
	VSUBPS       Y15, Y12, Y12
	VMULPS       Y11, Y12, Y12
	VADDPS       Y11, Y10, Y10
	VADDPS       Y12, Y9, Y9
	TALLY(R8, Y0, Y3, Y6)
	TALLY(R9, Y1, Y4, Y7)
	TALLY(R10, Y2, Y5, Y8)
	ADDQ         $sample__size, SI
	CMPQ         SI, DI
	JEQ          square
	CMPL         BX, sample_class(SI)
	JEQ          row

square:
	SQUARE(Y6, LEFT0, RIGHT0)
	SQUARE(Y7, LEFT1, RIGHT1)
	SQUARE(Y8, LEFT2, RIGHT2)
	VMULPS  Y9, Y9, Y9
	VADDPS  SQUARES, Y9, Y9
	VMOVUPS Y9, SQUARES
	CMPQ    SI, DI
	JNE     class

	VMOVUPS SCORES, Y6
	VMOVUPS KEYS, Y7
	VMOVUPS VIEWS, Y8
	KEEP(0, Y0, Y3, LEFT0, RIGHT0)
	KEEP(4, Y1, Y4, LEFT1, RIGHT1)
	KEEP(8, Y2, Y5, LEFT2, RIGHT2)
	VMOVUPS Y6, SCORES
	VMOVUPS Y7, KEYS
	VMOVUPS Y8, VIEWS
	ADDQ    $(4*const_viewsPerPass), R11
	SUBQ    $const_viewsPerPass, R12
	JGT     pass

	// Find the first lane with the greatest score.
	VPERM2F128 $1, Y6, Y6, Y0
	VMAXPS     Y6, Y0, Y0
	VPSHUFD    $0x4e, Y0, Y1
	VMAXPS     Y1, Y0, Y0
	VPSHUFD    $0xb1, Y0, Y1
	VMAXPS     Y1, Y0, Y0
	VPCMPEQD   Y0, Y6, Y1
	VMOVMSKPS  Y1, CX
	TZCNTL     CX, CX

	MOVQ   best+40(FP), DX
	VDIVSS X10, X9, X9
	VSUBSS X9, X0, X0
	VMOVSS X0, cut_gain(DX)
	LEAQ   KEYS, AX
	MOVL   (AX)(CX*4), AX
	MOVL   AX, cut_key(DX)
	LEAQ   VIEWS, AX
	MOVL   (AX)(CX*4), AX
	MOVL   AX, cut_view(DX)
	VZEROUPPER
	RET

// func partitionAVX2(keys *key, from []sample, to *sample, threshold key) (left int, low, high key)
TEXT ·partitionAVX2(SB), NOSPLIT, $0-64
	MOVQ keys+0(FP), AX
	MOVQ from_base+8(FP), SI
	MOVQ from_len+16(FP), DI
	MOVQ to+32(FP), R8                  // the next place on the left
	MOVL threshold+40(FP), BX
	SHLQ $4, DI
	LEAQ -sample__size(R8)(DI*1), R9    // and on the right
	ADDQ SI, DI
	MOVL $-1, R10                       // the least distance
	XORL R11, R11                       // the greatest

	PCALIGN $32
row:
	MOVL    sample_at(SI), CX
	VMOVDQU (SI), X0
	MOVL    BX, DX
	SUBL    (AX)(CX*4), DX
	VMOVDQU X0, (R8)
	VMOVDQU X0, (R9)
	CMPL    DX, R10
	CMOVLCS DX, R10
	CMPL    R11, DX
	CMOVLCS DX, R11
	SARL    $31, DX
	ANDL    $sample__size, DX
	ADDQ    $sample__size, R8
	SUBQ    DX, R8
	SUBQ    DX, R9
	ADDQ    $sample__size, SI
	CMPQ    SI, DI
	JNE     row

	SUBQ to+32(FP), R8
	SHRQ $4, R8
	MOVQ R8, left+48(FP)
	MOVL BX, DX
	SUBL R10, DX
	MOVL DX, low+56(FP)
	SUBL R11, BX
	MOVL BX, high+60(FP)
	RET

// STEP moves from node CX to its child for the keys at R12. It leaves the
// node's view in DX and its word in R13.
#define STEP \
	MOVL  node_link(AX)(CX*8), R14; \
	MOVL  node_word(AX)(CX*8), R13; \
	BZHIL R10, R14, DX;             \
	SHRXL R10, R14, CX;             \
	CMPL  R13, (R12)(DX*4);         \
	ADCL  $0, CX

// func descendBMI2(w *walk, cursors []cursor) int
TEXT ·descendBMI2(SB), NOSPLIT, $0-40
	MOVQ w+0(FP), DX
	MOVQ walk_nodes(DX), AX
	MOVQ walk_keys(DX), BX
	MOVQ walk_words(DX), R8
	MOVL walk_width(DX), R9
	MOVL walk_viewBits(DX), R10
	SHLQ $2, R9
	MOVQ cursors_base+8(FP), SI
	MOVQ cursors_len+16(FP), DI
	LEAQ (SI)(DI*8), DI
	MOVQ SI, R15                // the next place for a cursor that goes on

	PCALIGN $32
next:
	MOVL  cursor_node(SI), CX
	MOVL  cursor_row(SI), R11
	MOVQ  R11, R12
	IMULQ R9, R12
	ADDQ  BX, R12
	STEP
	STEP
	MOVL  R13, (R8)(R11*4)
	MOVL  CX, cursor_node(R15)
	MOVL  R11, cursor_row(R15)
	LEAQ  cursor__size(R15), CX
	TESTL DX, DX
	CMOVQNE CX, R15
	ADDQ  $cursor__size, SI
	CMPQ  SI, DI
	JNE   next

	SUBQ cursors_base+8(FP), R15
	SHRQ $3, R15
	MOVQ R15, ret+32(FP)
	RET
