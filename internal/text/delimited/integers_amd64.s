//go:build !purego

#include "textflag.h"

// Sixteen bytes from place n of this table move the first n bytes of a register to
// its end, and put zeros before them.
DATA align<>+0(SB)/8, $0x8080808080808080
DATA align<>+8(SB)/8, $0x8080808080808080
DATA align<>+16(SB)/8, $0x0706050403020100
DATA align<>+24(SB)/8, $0x0f0e0d0c0b0a0908
GLOBL align<>(SB), RODATA|NOPTR, $32

#define SPREAD(pattern, register) \
	MOVL         $pattern, AX; \
	VMOVD        AX, register; \
	VPBROADCASTD register, register

// func readIntegersAVX2(text *byte, ends *int32, width int, values *int64, rows int) bool
TEXT ·readIntegersAVX2(SB), NOSPLIT, $0-41
	MOVQ text+0(FP), SI
	MOVQ ends+8(FP), R8
	MOVQ width+16(FP), R9
	MOVQ values+24(FP), DI
	MOVQ rows+32(FP), CX
	LEAQ align<>(SB), R10
	SPREAD(0x30303030, X0) // the digit 0
	SPREAD(0x09090909, X1)
	SPREAD(0x010a010a, X2) // 10 and 1, to join digits in pairs
	SPREAD(0x00010064, X3) // 100 and 1, to join pairs
	SPREAD(0x00012710, X4) // 10,000 and 1, to join fours
	MOVB $0, ret+40(FP)

row:
	MOVLQSX (R8), AX
	MOVLQSX 4(R8), DX
	SUBQ    AX, DX
	SUBQ    $2, DX    // the length of the field, less 1
	CMPQ    DX, $16
	JAE     done

	// A leading zero is plain only as the whole number.
	XORL    BX, BX
	CMPB    1(SI)(AX*1), $0x30
	CMOVQEQ DX, BX
	TESTQ   BX, BX
	JNZ     done

	VPXOR      1(SI)(AX*1), X0, X5
	VPSHUFB    1(R10)(DX*1), X5, X5
	VPSUBUSB   X1, X5, X6
	VPTEST     X6, X6
	JNZ        done
	VPMADDUBSW X2, X5, X5
	VPMADDWD   X3, X5, X5
	VPACKUSDW  X5, X5, X5
	VPMADDWD   X4, X5, X5
	VMOVQ      X5, AX               // the first eight digits, and above them the last eight
	MOVL       AX, BX
	SHRQ       $32, AX
	IMULQ      $100000000, BX
	ADDQ       BX, AX
	MOVQ       AX, (DI)

	LEAQ (R8)(R9*4), R8
	ADDQ $8, DI
	DECQ CX
	JNZ  row
	MOVB $1, ret+40(FP)

done:
	RET
