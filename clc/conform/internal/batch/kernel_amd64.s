#include "go_asm.h"
#include "textflag.h"

// The constants that every kernel has in each lane.
#define ZERO  Y8
#define ONE   Y9
#define COUNT Y10 // 31
#define ONES  Y11
#define SIGN  Y12
#define ONEF  Y13 // 1.0
#define LIMIT Y14 // 2^31 as a float

// The bits that all results have, and those that any has.
#define ALL Y6
#define ANY Y7

DATA constants<>+0(SB)/4, $1
DATA constants<>+4(SB)/4, $31
DATA constants<>+8(SB)/4, $0x80000000
DATA constants<>+12(SB)/4, $0x3f800000
DATA constants<>+16(SB)/4, $0x4f000000
GLOBL constants<>(SB), RODATA, $20

// The predicates of VCMPPS and VCMPPD.
#define EQUAL     $0x00
#define UNORDERED $0x03
#define UNEQUAL   $0x04
#define ORDERED   $0x07
#define LESS      $0x11
#define AT_LEAST  $0x1d

// These load eight lanes of an op's sources into Y0, Y1 and Y2.
#define LOAD1(at) VMOVDQU at(R8), Y0
#define LOAD2(at) LOAD1(at); VMOVDQU at(R9), Y1
#define LOAD3(at) LOAD2(at); VMOVDQU at(R10), Y2

#define STORE(at) VMOVDQU Y0, at(DI); VPAND Y0, ALL, ALL; VPOR Y0, ANY, ANY

// KERNEL defines a kernel whose OP leaves its result in Y0.
#define KERNEL(name, LOAD, OP) \
TEXT name(SB), NOSPLIT, $0-8; \
	MOVQ o+0(FP), AX; \
	MOVQ operands_dst(AX), DI; \
	MOVQ operands_srcs+0(AX), R8; \
	MOVQ operands_srcs+8(AX), R9; \
	MOVQ operands_srcs+16(AX), R10; \
	MOVQ operands_steps+0(AX), R11; \
	MOVQ operands_steps+8(AX), R12; \
	MOVQ operands_steps+16(AX), R13; \
	MOVQ operands_lanes(AX), CX; \
	VPXOR ZERO, ZERO, ZERO; \
	VPCMPEQD ONES, ONES, ONES; \
	VPBROADCASTD constants<>+0(SB), ONE; \
	VPBROADCASTD constants<>+4(SB), COUNT; \
	VPBROADCASTD constants<>+8(SB), SIGN; \
	VPBROADCASTD constants<>+12(SB), ONEF; \
	VPBROADCASTD constants<>+16(SB), LIMIT; \
	VMOVDQA ONES, ALL; \
	VMOVDQA ZERO, ANY; \
loop: \
	LOAD(0); OP; STORE(0); \
	LOAD(32); OP; STORE(32); \
	LOAD(64); OP; STORE(64); \
	LOAD(96); OP; STORE(96); \
	ADDQ R11, R8; \
	ADDQ R12, R9; \
	ADDQ R13, R10; \
	ADDQ $128, DI; \
	SUBQ $32, CX; \
	JNE loop; \
	VPBROADCASTD X0, Y0; \
	VPXOR Y0, ALL, ALL; \
	VPXOR Y0, ANY, ANY; \
	VPOR ALL, ANY, ANY; \
	VPTEST ANY, ANY; \
	SETEQ operands_uniform(AX); \
	VZEROUPPER; \
	RET

#define PLAIN(instruction) instruction Y1, Y0, Y0
#define SHIFT(instruction) VPAND COUNT, Y1, Y1; PLAIN(instruction)
#define ROUND(mode)        VROUNDPS $mode, Y0, Y0
#define HOLDS              VPAND ONE, Y0, Y0
#define FAILS              VPANDN ONE, Y0, Y0
#define COMPARE(predicate) VCMPPS predicate, Y1, Y0, Y0; HOLDS

// Taken both ways round, the instruction's results differ only for two zeros, which JOIN settles. A NaN loses.
#define EXTREME(instruction, JOIN) \
	instruction Y1, Y0, Y2; instruction Y0, Y1, Y3; JOIN Y3, Y2, Y2; \
	VCMPPS UNORDERED, Y1, Y1, Y3; VBLENDVPS Y3, Y0, Y2, Y2; \
	VCMPPS UNORDERED, Y0, Y0, Y3; VBLENDVPS Y3, Y1, Y2, Y0

#define SELECT_BITS VPAND Y0, Y1, Y1; VPANDN Y2, Y0, Y0; VPOR Y1, Y0, Y0
#define SELECT      VPSUBD Y0, ZERO, Y0; SELECT_BITS
#define NEGATE      VPSUBD Y0, ZERO, Y0
#define ABSOLUTE    VPABSD Y0, Y0
#define INVERT      VPXOR ONES, Y0, Y0
#define NOT_BELOW   VPMAXUD Y1, Y0, Y1; PLAIN(VPCMPEQD)
#define CARRY       VPADDD Y1, Y0, Y0; NOT_BELOW; FAILS
#define IS_LESS     VPCMPGTD Y0, Y1, Y0
#define RECIPROCAL  VDIVPS Y0, ONEF, Y0
#define FUSED       VFMADD213PS Y2, Y1, Y0
#define FLIP_SIGN   VPXOR SIGN, Y0, Y0
#define CLEAR_SIGN  VPANDN Y0, SIGN, Y0
#define ROOT        VSQRTPS Y0, Y0
#define TO_FLOAT    VCVTDQ2PS Y0, Y0

// The instruction multiplies the even lanes, so it is done twice.
#define HIGH_PRODUCT \
	VPSRLQ $32, Y0, Y2; VPSRLQ $32, Y1, Y3; VPMULUDQ Y3, Y2, Y2; \
	PLAIN(VPMULUDQ); VPSRLQ $32, Y0, Y0; VPBLENDD $0xaa, Y2, Y0, Y0

// A float whose exponent field is zero keeps only its sign.
#define FLUSH VPADDD Y0, Y0, Y1; VPSRLD $24, Y1, Y1; VPCMPEQD ZERO, Y1, Y1; VPSRLD $1, Y1, Y1; VPANDN Y0, Y1, Y0

// The instruction gives the least integer for all that is out of range. The op saturates, and gives 0 for NaN.
#define TO_INT \
	VCMPPS AT_LEAST, LIMIT, Y0, Y1; VCMPPS ORDERED, Y0, Y0, Y2; VCVTTPS2DQ Y0, Y0; \
	VPXOR Y1, Y0, Y0; VPAND Y2, Y0, Y0

KERNEL(·avxIAnd, LOAD2, PLAIN(VPAND))
KERNEL(·avxIOr, LOAD2, PLAIN(VPOR))
KERNEL(·avxIXor, LOAD2, PLAIN(VPXOR))
KERNEL(·avxBCSel, LOAD3, SELECT)
KERNEL(·avxBitfieldSelect, LOAD3, SELECT_BITS)

KERNEL(·avxIAdd, LOAD2, PLAIN(VPADDD))
KERNEL(·avxISub, LOAD2, PLAIN(VPSUBD))
KERNEL(·avxIMul, LOAD2, PLAIN(VPMULLD))
KERNEL(·avxINeg, LOAD1, NEGATE)
KERNEL(·avxINot, LOAD1, INVERT)
KERNEL(·avxIAbs, LOAD1, ABSOLUTE)
KERNEL(·avxIMin, LOAD2, PLAIN(VPMINSD))
KERNEL(·avxIMax, LOAD2, PLAIN(VPMAXSD))
KERNEL(·avxUMin, LOAD2, PLAIN(VPMINUD))
KERNEL(·avxUMax, LOAD2, PLAIN(VPMAXUD))
KERNEL(·avxUMulHigh, LOAD2, HIGH_PRODUCT)
KERNEL(·avxUAddCarry, LOAD2, CARRY)
KERNEL(·avxIShl, LOAD2, SHIFT(VPSLLVD))
KERNEL(·avxIShr, LOAD2, SHIFT(VPSRAVD))
KERNEL(·avxUShr, LOAD2, SHIFT(VPSRLVD))

KERNEL(·avxIEq, LOAD2, PLAIN(VPCMPEQD); HOLDS)
KERNEL(·avxINe, LOAD2, PLAIN(VPCMPEQD); FAILS)
KERNEL(·avxILt, LOAD2, IS_LESS; HOLDS)
KERNEL(·avxIGe, LOAD2, IS_LESS; FAILS)
KERNEL(·avxULt, LOAD2, NOT_BELOW; FAILS)
KERNEL(·avxUGe, LOAD2, NOT_BELOW; HOLDS)
KERNEL(·avxFEq, LOAD2, COMPARE(EQUAL))
KERNEL(·avxFNeU, LOAD2, COMPARE(UNEQUAL))
KERNEL(·avxFLt, LOAD2, COMPARE(LESS))
KERNEL(·avxFGe, LOAD2, COMPARE(AT_LEAST))

KERNEL(·avxFAdd, LOAD2, PLAIN(VADDPS))
KERNEL(·avxFSub, LOAD2, PLAIN(VSUBPS))
KERNEL(·avxFMul, LOAD2, PLAIN(VMULPS))
KERNEL(·avxFDiv, LOAD2, PLAIN(VDIVPS))
KERNEL(·avxFFma, LOAD3, FUSED)
KERNEL(·avxFNeg, LOAD1, FLIP_SIGN)
KERNEL(·avxFAbs, LOAD1, CLEAR_SIGN)
KERNEL(·avxFMin, LOAD2, EXTREME(VMINPS, VPOR))
KERNEL(·avxFMax, LOAD2, EXTREME(VMAXPS, VPAND))
KERNEL(·avxFSqrt, LOAD1, ROOT)
KERNEL(·avxFRcp, LOAD1, RECIPROCAL)
KERNEL(·avxFRoundEven, LOAD1, ROUND(8))
KERNEL(·avxFFloor, LOAD1, ROUND(9))
KERNEL(·avxFCeil, LOAD1, ROUND(10))
KERNEL(·avxFTrunc, LOAD1, ROUND(11))
KERNEL(·avxFlush, LOAD1, FLUSH)
KERNEL(·avxI2F, LOAD1, TO_FLOAT)
KERNEL(·avxF2I, LOAD1, TO_INT)

DATA doubles<>+0(SB)/8, $0.0
DATA doubles<>+8(SB)/8, $1.0
DATA doubles<>+16(SB)/8, $2.0
DATA doubles<>+24(SB)/8, $3.0
DATA doubles<>+32(SB)/8, $4.0
GLOBL doubles<>(SB), RODATA, $40

// func avxCubic(dst *float64, lanes int, c *[4]float64, first float64)
TEXT ·avxCubic(SB), NOSPLIT, $0-32
	MOVQ         dst+0(FP), DI
	MOVQ         lanes+8(FP), CX
	MOVQ         c+16(FP), AX
	VBROADCASTSD 0(AX), Y4
	VBROADCASTSD 8(AX), Y5
	VBROADCASTSD 16(AX), Y6
	VBROADCASTSD 24(AX), Y7
	VBROADCASTSD doubles<>+32(SB), Y8
	VBROADCASTSD first+24(FP), Y1
	VADDPD       doubles<>(SB), Y1, Y1 // t

#define FOUR_OF_CUBIC(at, t) \
	VMOVAPD Y7, Y0; VFMADD213PD Y6, t, Y0; VFMADD213PD Y5, t, Y0; VFMADD213PD Y4, t, Y0; \
	VMOVUPD Y0, at(DI); VADDPD Y8, t, t

	VADDPD Y8, Y1, Y2 // a second t, so that no turn waits for the last one's sum
	VADDPD Y8, Y8, Y8

loop:
	FOUR_OF_CUBIC(0, Y1)
	FOUR_OF_CUBIC(32, Y2)
	ADDQ $64, DI
	SUBQ $8, CX
	JNE  loop
	VZEROUPPER
	RET

#define BROADCAST(bits, x, y) MOVQ $bits, AX; VMOVQ AX, x; VPBROADCASTQ x, y

// func avxError(got *uint32, want *float64, lanes int, leastUnit float64) float64
TEXT ·avxError(SB), NOSPLIT, $0-40
	MOVQ         got+0(FP), SI
	MOVQ         want+8(FP), DI
	MOVQ         lanes+16(FP), CX
	VBROADCASTSD leastUnit+24(FP), Y8
	BROADCAST(0x7fffffffffffffff, X9, Y9)
	BROADCAST(0x0000000000400000, X10, Y10) // the margin of Unit
	BROADCAST(0x7ff0000000000000, X11, Y11) // the exponent
	BROADCAST(0x3e80000000000000, X12, Y12) // 2^-23
	BROADCAST(0x47e0000000000000, X13, Y13) // 2^127
	VPXOR        Y6, Y6, Y6                 // the greatest error
	VPXOR        Y7, Y7, Y7                 // has its sign set by a wanted zero
	VPXOR        Y5, Y5, Y5                 // is set by a NaN

loop:
	VCVTPS2PD (SI), Y0
	VMOVUPD   (DI), Y1
	VSUBPD    Y1, Y0, Y0
	VPAND     Y9, Y0, Y0
	VPAND     Y9, Y1, Y1
	VPSUBQ    Y10, Y1, Y1
	VPOR      Y1, Y7, Y7
	VPAND     Y11, Y1, Y1
	VMINPD    Y13, Y1, Y1
	VMULPD    Y12, Y1, Y1
	VMAXPD    Y8, Y1, Y1
	VDIVPD    Y1, Y0, Y0
	VCMPPD    UNORDERED, Y0, Y0, Y1
	VPOR      Y1, Y5, Y5
	VMAXPD    Y0, Y6, Y6
	ADDQ      $16, SI
	ADDQ      $32, DI
	SUBQ      $4, CX
	JNE       loop

	VPOR         Y5, Y7, Y7
	VBLENDVPD    Y7, Y11, Y6, Y6
	VEXTRACTF128 $1, Y6, X0
	VMAXPD       X0, X6, X6
	VPERMILPD    $1, X6, X0
	VMAXSD       X0, X6, X6
	VMOVSD       X6, ret+32(FP)
	VZEROUPPER
	RET
