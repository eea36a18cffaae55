//go:build !purego

#include "textflag.h"

// STOP writes the place of the lowest bit of the mask in AX, and clears that bit.
#define STOP(offset) \
	TZCNTQ AX, BX;         \
	ADDL   R8, BX;         \
	MOVL   BX, offset(R11); \
	BLSRQ  AX, AX

// func findStopsAVX2(text *byte, length int, separator byte, ends *int32, most int) int
TEXT ·findStopsAVX2(SB), NOSPLIT, $0-48
	MOVQ         text+0(FP), SI
	MOVQ         length+8(FP), R9
	MOVQ         ends+24(FP), DI
	MOVQ         most+32(FP), R10
	MOVBLZX      separator+16(FP), AX
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	MOVL         $10, AX
	VMOVD        AX, X1
	VPBROADCASTB X1, Y1
	XORQ         R8, R8               // the place of this piece
	XORQ         CX, CX               // the number of stops so far

piece:
	VMOVDQU   (SI)(R8*1), Y2
	VMOVDQU   32(SI)(R8*1), Y3
	VPCMPEQB  Y0, Y2, Y4
	VPCMPEQB  Y1, Y2, Y2
	VPOR      Y4, Y2, Y2
	VPCMPEQB  Y0, Y3, Y4
	VPCMPEQB  Y1, Y3, Y3
	VPOR      Y4, Y3, Y3
	VPMOVMSKB Y2, AX
	VPMOVMSKB Y3, BX
	SHLQ      $32, BX
	ORQ       BX, AX
	LEAQ      (DI)(CX*4), R11
	POPCNTQ   AX, DX
	ADDQ      DX, CX

	// Eight places are written at a time, whether or not there are so many, which
	// saves a mispredicted branch. The next piece overwrites those too many.
eight:
	STOP(0)
	STOP(4)
	STOP(8)
	STOP(12)
	STOP(16)
	STOP(20)
	STOP(24)
	STOP(28)
	ADDQ $32, R11
	SUBQ $8, DX
	JG   eight

	ADDQ $64, R8
	CMPQ CX, R10
	JG   done
	CMPQ R8, R9
	JL   piece

done:
	VZEROUPPER
	MOVQ CX, ret+40(FP)
	RET
