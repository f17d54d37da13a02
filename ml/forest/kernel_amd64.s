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
#define SCORES 192(SP)
#define KEYS 224(SP)
#define VIEWS 256(SP)

// CUTS points base at a view's keys and loads the view's eight cuts.
#define CUTS(index, base, cuts) \
	MOVL       index(R11), base;        \
	LEAQ       (AX)(base*4), base;      \
	IMUL3Q     $index, R13, CX;         \
	VMOVDQU    trial_at(DX)(CX*1), Y14; \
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
TEXT ·bestCutAVX2(SB), NOSPLIT, $288-48
	MOVQ keys+0(FP), AX
	MOVQ samples_len+16(FP), DI
	SHLQ $4, DI
	ADDQ samples_base+8(FP), DI
	MOVQ t+32(FP), DX
	MOVQ trial_stride(DX), R13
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
	CMPQ SI, DI
	JNE  class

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
	VMOVSS X0, cut_score(DX)
	LEAQ   KEYS, AX
	MOVL   (AX)(CX*4), AX
	MOVL   AX, cut_key(DX)
	LEAQ   VIEWS, AX
	MOVL   (AX)(CX*4), AX
	MOVL   AX, cut_view(DX)
	VZEROUPPER
	RET

// SAME keeps the lanes of same in which the row at CX has the first row's keys.
#define SAME(offset, first, same) \
	VPCMPEQD offset(AX)(CX*4), first, Y8; \
	VPAND    Y8, same, same

// func differencesAVX2(keys *key, samples []sample) uint32
TEXT ·differencesAVX2(SB), NOSPLIT, $0-36
	MOVQ     keys+0(FP), AX
	MOVQ     samples_base+8(FP), SI
	MOVQ     samples_len+16(FP), DI
	SHLQ     $4, DI
	ADDQ     SI, DI
	MOVL     sample_at(SI), CX
	VMOVDQU  (AX)(CX*4), Y0
	VMOVDQU  32(AX)(CX*4), Y1
	VMOVDQU  64(AX)(CX*4), Y2
	VMOVDQU  96(AX)(CX*4), Y3
	VPCMPEQD Y4, Y4, Y4
	VPCMPEQD Y5, Y5, Y5
	VPCMPEQD Y6, Y6, Y6
	VPCMPEQD Y7, Y7, Y7

row:
	MOVL sample_at(SI), CX
	SAME(0, Y0, Y4)
	SAME(32, Y1, Y5)
	SAME(64, Y2, Y6)
	SAME(96, Y3, Y7)
	ADDQ $sample__size, SI
	CMPQ SI, DI
	JNE  row

	// Packing works within halves, so the groups of four come out interleaved.
	VPACKSSDW Y5, Y4, Y4
	VPACKSSDW Y7, Y6, Y6
	VPERMQ    $0xd8, Y4, Y4
	VPERMQ    $0xd8, Y6, Y6
	VPACKSSWB Y6, Y4, Y4
	VPERMQ    $0xd8, Y4, Y4
	VPMOVMSKB Y4, AX
	NOTL      AX
	MOVL      AX, ret+32(FP)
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

// STEP moves a cursor from a node to its child for the keys at row. The
// comparison carries if the key exceeds the threshold.
#define STEP(at, row) \
	MOVL  node_link(AX)(at*8), R14; \
	MOVL  node_word(AX)(at*8), R15; \
	BZHIL R10, R14, DX;             \
	SHRXL R10, R14, at;             \
	CMPL  R15, (row)(DX*4);         \
	ADCL  $0, at

// LOAD and STORE move a cursor to and from registers.
#define LOAD(i, at, row) \
	MOVL  (i*cursor__size+cursor_node)(SI), at; \
	MOVL  (i*cursor__size+cursor_row)(SI), row; \
	IMULQ width-8(SP), row;                     \
	ADDQ  keys-16(SP), row

#define STORE(i, at) MOVL at, (i*cursor__size+cursor_node)(SI)

#define STEPS \
	STEP(BX, R9);  \
	STEP(CX, R11); \
	STEP(DI, R12); \
	STEP(R8, R13)

// func descendBMI2(w *walk, cursors []cursor) int
TEXT ·descendBMI2(SB), NOSPLIT, $24-40
	MOVQ w+0(FP), DX
	MOVQ walk_nodes(DX), AX
	MOVL walk_viewBits(DX), R10
	MOVQ walk_keys(DX), BX
	MOVQ BX, keys-16(SP)
	MOVL walk_width(DX), BX
	SHLQ $2, BX
	MOVQ BX, width-8(SP)
	MOVQ cursors_base+8(FP), SI
	MOVQ cursors_len+16(FP), DI
	LEAQ (SI)(DI*8), DI
	MOVQ DI, end-24(SP)

	PCALIGN $32
four:
	LOAD(0, BX, R9)
	LOAD(1, CX, R11)
	LOAD(2, DI, R12)
	LOAD(3, R8, R13)
	STEPS
	STEPS
	STEPS
	STEPS
	STORE(0, BX)
	STORE(1, CX)
	STORE(2, DI)
	STORE(3, R8)
	ADDQ $(const_abreast*cursor__size), SI
	CMPQ SI, end-24(SP)
	JCS  four

	MOVQ w+0(FP), DX
	MOVQ walk_words(DX), R8
	MOVQ cursors_base+8(FP), SI
	MOVQ end-24(SP), R9
	MOVQ SI, DI

	PCALIGN $32
keep:
	MOVQ    (SI), BX
	MOVL    BX, CX
	MOVQ    BX, (DI)
	SHRQ    $32, BX
	MOVL    node_word(AX)(CX*8), DX
	MOVL    DX, (R8)(BX*4)
	LEAQ    cursor__size(DI), R11
	BZHIL   R10, node_link(AX)(CX*8), DX
	CMOVQNE R11, DI
	ADDQ    $cursor__size, SI
	CMPQ    SI, R9
	JNE     keep

	SUBQ cursors_base+8(FP), DI
	SHRQ $3, DI
	MOVQ DI, ret+32(FP)
	RET
