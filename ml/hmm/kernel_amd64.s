#include "textflag.h"

// func propagateVector(row, matrix, emit *float64, symbol *uint8, steps, width, direction int)
TEXT ·propagateVector(SB), NOSPLIT, $0-56
	MOVQ  row+0(FP), SI
	MOVQ  symbol+24(FP), R8
	MOVQ  steps+32(FP), CX
	MOVQ  width+40(FP), R9
	SHLQ  $3, R9               // bytes in a row
	LEAQ  (R9)(R9*2), R10      // bytes in three rows
	MOVQ  direction+48(FP), R11
	IMULQ R9, R11              // bytes from one row to the next

step:
	LEAQ    (SI)(R11*1), DI
	MOVBQZX (R8), R12
	IMULQ   R9, R12
	ADDQ    emit+16(FP), R12
	XORQ    AX, AX             // offset of four output columns

columns:
	MOVQ         matrix+8(FP), DX
	ADDQ         AX, DX
	VBROADCASTSD (SI), Y0
	VBROADCASTSD 8(SI), Y1
	VBROADCASTSD 16(SI), Y2
	VBROADCASTSD 24(SI), Y3
	VMULPD       (DX), Y0, Y0
	VMULPD       (DX)(R9*1), Y1, Y1
	VMULPD       (DX)(R9*2), Y2, Y2
	VMULPD       (DX)(R10*1), Y3, Y3
	MOVQ         $32, BX       // offset of four inputs
	CMPQ         BX, R9
	JEQ          store

inputs:
	LEAQ         (DX)(R9*4), DX
	VBROADCASTSD (SI)(BX*1), Y4
	VBROADCASTSD 8(SI)(BX*1), Y5
	VBROADCASTSD 16(SI)(BX*1), Y6
	VBROADCASTSD 24(SI)(BX*1), Y7
	VFMADD231PD  (DX), Y4, Y0
	VFMADD231PD  (DX)(R9*1), Y5, Y1
	VFMADD231PD  (DX)(R9*2), Y6, Y2
	VFMADD231PD  (DX)(R10*1), Y7, Y3
	ADDQ         $32, BX
	CMPQ         BX, R9
	JLT          inputs

store:
	VADDPD  Y1, Y0, Y0
	VADDPD  Y3, Y2, Y2
	VADDPD  Y2, Y0, Y0
	VMULPD  (R12)(AX*1), Y0, Y0
	VMOVUPD Y0, (DI)(AX*1)
	ADDQ    $32, AX
	CMPQ    AX, R9
	JLT     columns

	MOVQ DI, SI
	ADDQ direction+48(FP), R8
	DECQ CX
	JNZ  step
	VZEROUPPER
	RET

// func addOuterVector(sum, x, y *float64, steps, width int)
TEXT ·addOuterVector(SB), NOSPLIT, $0-40
	MOVQ sum+0(FP), DI
	MOVQ width+32(FP), R9
	CMPQ R9, $2
	JEQ  narrow
	SHLQ $3, R9
	LEAQ (R9)(R9*2), R10
	XORQ AX, AX                // offset of four columns of x

band:
	XORQ BX, BX                // offset of four columns of y

tile:
	MOVQ    x+8(FP), SI
	ADDQ    AX, SI
	MOVQ    y+16(FP), DX
	ADDQ    BX, DX
	MOVQ    steps+24(FP), CX
	LEAQ    (DI)(BX*1), R8
	VMOVUPD (R8), Y0
	VMOVUPD (R8)(R9*1), Y1
	VMOVUPD (R8)(R9*2), Y2
	VMOVUPD (R8)(R10*1), Y3

step:
	VMOVUPD      (DX), Y8
	VBROADCASTSD (SI), Y4
	VBROADCASTSD 8(SI), Y5
	VBROADCASTSD 16(SI), Y6
	VBROADCASTSD 24(SI), Y7
	VFMADD231PD  Y8, Y4, Y0
	VFMADD231PD  Y8, Y5, Y1
	VFMADD231PD  Y8, Y6, Y2
	VFMADD231PD  Y8, Y7, Y3
	ADDQ         R9, SI
	ADDQ         R9, DX
	DECQ         CX
	JNZ          step

	VMOVUPD Y0, (R8)
	VMOVUPD Y1, (R8)(R9*1)
	VMOVUPD Y2, (R8)(R9*2)
	VMOVUPD Y3, (R8)(R10*1)
	ADDQ    $32, BX
	CMPQ    BX, R9
	JLT     tile

	LEAQ (DI)(R9*4), DI
	ADDQ $32, AX
	CMPQ AX, R9
	JLT  band
	VZEROUPPER
	RET

narrow:
	MOVQ    x+8(FP), SI
	MOVQ    y+16(FP), DX
	MOVQ    steps+24(FP), CX
	VMOVUPD (DI), X0
	VMOVUPD 16(DI), X1

narrowStep:
	VMOVDDUP    (SI), X2
	VMOVDDUP    8(SI), X3
	VFMADD231PD (DX), X2, X0
	VFMADD231PD (DX), X3, X1
	ADDQ        $16, SI
	ADDQ        $16, DX
	DECQ        CX
	JNZ         narrowStep

	VMOVUPD X0, (DI)
	VMOVUPD X1, 16(DI)
	RET

// func addBySymbolVector(sum, x, y *float64, symbols *uint8, steps, width int)
TEXT ·addBySymbolVector(SB), NOSPLIT, $0-48
	MOVQ x+8(FP), SI
	MOVQ y+16(FP), DX
	MOVQ symbols+24(FP), R8
	MOVQ steps+32(FP), CX
	MOVQ sum+0(FP), BX
	MOVQ width+40(FP), R9
	CMPQ R9, $2
	JEQ  narrowStep
	SHLQ $3, R9

step:
	MOVBQZX (R8), DI
	IMULQ   R9, DI
	ADDQ    BX, DI
	XORQ    AX, AX

columns:
	VMOVUPD     (SI)(AX*1), Y0
	VMOVUPD     (DX)(AX*1), Y1
	VFMADD213PD (DI)(AX*1), Y1, Y0
	VMOVUPD     Y0, (DI)(AX*1)
	ADDQ        $32, AX
	CMPQ        AX, R9
	JLT         columns

	ADDQ R9, SI
	ADDQ R9, DX
	INCQ R8
	DECQ CX
	JNZ  step
	VZEROUPPER
	RET

narrowStep:
	MOVBQZX (R8), DI
	ADDQ    DI, DI
	VMOVUPD (SI), X0
	VMULPD  (DX), X0, X0
	VADDPD  (BX)(DI*8), X0, X0
	VMOVUPD X0, (BX)(DI*8)
	ADDQ    $16, SI
	ADDQ    $16, DX
	INCQ    R8
	DECQ    CX
	JNZ     narrowStep
	RET
