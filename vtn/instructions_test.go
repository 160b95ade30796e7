package vtn_test

import (
	"strings"
	"testing"

	"github.com/spv2nir/spv2nir/internal/spvtest"
	"github.com/spv2nir/spv2nir/nir/exec"
	"github.com/spv2nir/spv2nir/vtn"
)

// expectLines checks each line "INSTRUCTION => RESULT" or "DECORATION; INSTRUCTION => RESULT".
// The instruction is written without its result's id and type.
func expectLines(t *testing.T, lines string) {
	t.Helper()
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		line = strings.TrimSpace(line)
		t.Run(line, func(t *testing.T) {
			inst, want, _ := strings.Cut(line, " => ")
			var k spvtest.Kernel
			for decoration, rest, ok := strings.Cut(inst, "; "); ok; decoration, rest, ok = strings.Cut(inst, "; ") {
				k.Notes, inst = k.Notes+"OpDecorate %r "+decoration+"\n", rest
			}
			op, operands, _ := strings.Cut(inst, " ")
			typ, _, _ := strings.Cut(want, ":")
			k.Body = "%r = " + op + " %" + typ + " " + operands
			k.Expect(t, vtn.Options{}, exec.Launch{}, want)
		})
	}
}

func TestIntegerArithmetic(t *testing.T) {
	expectLines(t, `
		OpSNegate v2u8:1,-128 => v2u8:-1,-128
		OpIAdd u16:0xffff u16:2 => u16:1
		OpISub u64:1 u64:2 => u64:-1
		OpIMul u32:0x10001 u32:0x10001 => u32:0x20001
		OpUDiv u8:-2 u8:3 => u8:84
		OpSDiv v2u32:-7,7 v2u32:2,-2 => v2u32:-3,-3
		OpUMod u32:-1 u32:10 => u32:5
		OpSRem v2u32:-7,7 v2u32:3,-3 => v2u32:-1,1
		OpSMod v2u32:-7,7 v2u32:3,-3 => v2u32:2,-2
		OpUCountLeadingZerosINTEL u32:1 => u32:31
		OpUCountTrailingZerosINTEL u32:8 => u32:3
		OpAbsISubINTEL u8:-128 u8:127 => u8:255
		OpAbsUSubINTEL u8:3 u8:200 => u8:197
		OpIAddSatINTEL u8:100 u8:100 => u8:127
		OpUAddSatINTEL u8:200 u8:100 => u8:255
		OpISubSatINTEL u8:-100 u8:100 => u8:-128
		OpUSubSatINTEL u8:1 u8:2 => u8:0
		OpIAverageINTEL u32:-1 u32:0 => u32:-1
		OpUAverageINTEL u8:255 u8:254 => u8:254
		OpIAverageRoundedINTEL u32:-1 u32:0 => u32:0
		OpUAverageRoundedINTEL u8:255 u8:254 => u8:255
		OpIMul32x16INTEL u32:3 u32:0x1ffff => u32:-3
		OpUMul32x16INTEL u32:3 u32:0x1ffff => u32:0x2fffd
		OpSDot v4u8:-1,2,3,4 v4u8:10,-10,1,1 => u32:-23
		OpUDot u32:0x010203ff u32:0x01010102 PackedVectorFormat4x8Bit => u32:516
		OpSUDot v2u16:-1,1 v2u16:0xffff,1 => u64:-65534
		OpSDotAccSat v2u8:1,1 v2u8:1,1 u32:0x7ffffffe => u32:0x7fffffff
		OpUDotAccSat v2u8:1,1 v2u8:1,1 u32:-1 => u32:-1
		OpSUDotAccSat v2u8:-1,0 v2u8:255,0 u32:-0x7fffffff => u32:-0x80000000`)
}

func TestFloatArithmetic(t *testing.T) {
	expectLines(t, `
		OpFNegate v2f16:0,1.5 => v2f16:-0,-1.5
		OpFAdd f16:2048 f16:3 => f16:2052
		OpFSub f64:1 f64:0x1p-53 => f64:0x1.fffffffffffffp-1
		OpFMul f32:1.5 f32:-2 => f32:-3
		OpFDiv f32:1 f32:-0 => f32:-inf
		OpFRem v2f32:-7,7 v2f32:3,-3 => v2f32:-1,1
		OpFMod v2f32:-7,7 v2f32:3,-3 => v2f32:2,-2
		OpFmaKHR f32:0x1.000002p0 f32:0x1.000002p0 f32:-0x1.000004p0 => f32:0x1p-46
		OpVectorTimesScalar v3f32:1,2,3 f32:2 => v3f32:2,4,6
		OpDot v3f32:1,2,3 v3f32:4,5,6 => f32:32
		OpArithmeticFenceEXT f32:-0 => f32:-0`)
}

func TestBits(t *testing.T) {
	expectLines(t, `
		OpNot u8:0x0f => u8:0xf0
		OpBitwiseAnd u8:12 u8:10 => u8:8
		OpBitwiseOr u8:12 u8:10 => u8:14
		OpBitwiseXor u8:12 u8:10 => u8:6
		OpShiftLeftLogical v2u64:1,3 v2u8:63,1 => v2u64:0x8000000000000000,6
		OpShiftRightLogical u8:-128 u64:7 => u8:1
		OpShiftRightArithmetic u16:-32768 u16:15 => u16:-1
		OpBitCount v2u64:-1,5 => v2u8:64,2
		OpBitReverse u16:0x0003 => u16:0xc000
		OpBitFieldInsert v2u32:-1,0 v2u32:0,-1 u32:4 u32:8 => v2u32:0xfffff00f,0xff0
		OpBitFieldInsert u8:1 u8:2 u32:0 u32:8 => u8:2
		OpBitFieldInsert u8:1 u8:2 u32:8 u32:0 => u8:1
		OpBitFieldSExtract u32:0x00000f00 u8:8 u8:4 => u32:-1
		OpBitFieldSExtract u32:-1 u32:8 u32:0 => u32:0
		OpBitFieldUExtract u64:0xabcd000000000000 u32:48 u32:16 => u64:0xabcd
		OpBitFieldUExtract u16:0x8001 u32:0 u32:16 => u16:0x8001
		OpBitwiseFunctionINTEL u8:0xaa u8:0xcc u8:0xf0 u32:0xb4 => u8:0xb4
		OpBitwiseFunctionINTEL v2u8:1,2 v2u8:3,4 v2u8:5,6 u32:0xff => v2u8:255,255`)
}

func TestRelations(t *testing.T) {
	const (
		floats = " v4f32:1,2,3,nan v4f32:2,2,2,2 => v4bool:"
		ints   = " v4u32:1,2,3,-1 v4u32:2,2,2,2 => v4bool:"
		bools  = " v4bool:0,0,1,1 v4bool:0,1,0,1 => v4bool:"
		kinds  = " v8f32:0,-1,0x1p-149,0x1p-126,inf,-inf,nan,-0 => v8bool:"
	)
	expectLines(t, strings.Join([]string{
		"OpIEqual" + ints + "0,1,0,0", "OpINotEqual" + ints + "1,0,1,1",
		"OpULessThan" + ints + "1,0,0,0", "OpULessThanEqual" + ints + "1,1,0,0",
		"OpUGreaterThan" + ints + "0,0,1,1", "OpUGreaterThanEqual" + ints + "0,1,1,1",
		"OpSLessThan" + ints + "1,0,0,1", "OpSLessThanEqual" + ints + "1,1,0,1",
		"OpSGreaterThan" + ints + "0,0,1,0", "OpSGreaterThanEqual" + ints + "0,1,1,0",
		"OpFOrdEqual" + floats + "0,1,0,0", "OpFUnordEqual" + floats + "0,1,0,1",
		"OpFOrdNotEqual" + floats + "1,0,1,0", "OpFUnordNotEqual" + floats + "1,0,1,1",
		"OpFOrdLessThan" + floats + "1,0,0,0", "OpFUnordLessThan" + floats + "1,0,0,1",
		"OpFOrdLessThanEqual" + floats + "1,1,0,0", "OpFUnordLessThanEqual" + floats + "1,1,0,1",
		"OpFOrdGreaterThan" + floats + "0,0,1,0", "OpFUnordGreaterThan" + floats + "0,0,1,1",
		"OpFOrdGreaterThanEqual" + floats + "0,1,1,0", "OpFUnordGreaterThanEqual" + floats + "0,1,1,1",
		"OpLessOrGreater" + floats + "1,0,1,0", "OpOrdered" + floats + "1,1,1,0", "OpUnordered" + floats + "0,0,0,1",
		"OpLogicalAnd" + bools + "0,0,0,1", "OpLogicalOr" + bools + "0,1,1,1",
		"OpLogicalEqual" + bools + "1,0,0,1", "OpLogicalNotEqual" + bools + "0,1,1,0",
		"OpIsNan" + kinds + "0,0,0,0,0,0,1,0", "OpIsInf" + kinds + "0,0,0,0,1,1,0,0",
		"OpIsFinite" + kinds + "1,1,1,1,0,0,0,1", "OpIsNormal" + kinds + "0,1,0,1,0,0,0,0",
		"OpSignBitSet" + kinds + "0,1,0,0,0,1,0,1",
		"OpIsNormal v2f16:0x1p-14,0x1p-15 => v2bool:1,0",
		"OpLogicalNot v2bool:0,1 => v2bool:1,0",
		"OpAny v3bool:0,0,1 => bool:1", "OpAll v3bool:1,1,0 => bool:0",
		"OpAny v2u32:1,2 => bool:0", "OpAll v2u8:-1,-128 => bool:1",
		"OpSelect v2bool:1,0 v2u8:1,2 v2u8:3,4 => v2u8:1,4", "OpSelect bool:0 v2u8:1,2 v2u8:3,4 => v2u8:3,4",
	}, "\n"))
}

func TestConversions(t *testing.T) {
	expectLines(t, `
		OpConvertFToU f32:3.9 => u8:3
		OpConvertFToS f64:-3.9 => u64:-3
		FPRoundingMode RTN; OpConvertFToS f32:-3.1 => u32:-4
		FPRoundingMode RTE; SaturatedConversion; OpConvertFToS v4f32:2.5,1e9,-1e9,nan => v4u8:2,127,-128,0
		OpConvertSToF u8:-1 => f16:-1
		OpConvertUToF u32:16777217 => f32:16777216
		FPRoundingMode RTP; OpConvertUToF u32:16777217 => f32:16777218
		OpUConvert u8:-1 => u64:255
		OpUConvert u32:5 => u32:5
		SaturatedConversion; OpUConvert u32:300 => u8:255
		OpSConvert u8:-1 => u64:-1
		SaturatedConversion; SaturatedConversion; OpSConvert u32:-300 => u8:-128
		OpFConvert f64:0x1.0020000001p0 => f16:0x1.004p0
		FPRoundingMode RTZ; OpFConvert f32:65520 => f16:65504
		OpSatConvertSToU v2u32:-1,300 => v2u8:0,255
		OpSatConvertUToS u32:-1 => u32:0x7fffffff
		OpQuantizeToF16 v4f32:1.0001,-1e-6,1e6,0x1p-14 => v4f32:1,-0,inf,0x1p-14
		OpConvertBF16ToFINTEL u16:0xbfc0 => f32:-1.5
		OpConvertFToBF16INTEL v4f32:0x1.01p0,0x1.03p0,0x1.0101p0,inf => v4u16:0x3f80,0x3f82,0x3f81,0x7f80
		OpRoundFToTF32INTEL f32:0x1.0031p0 => f32:0x1.004p0
		OpBitcast f32:1 => u32:0x3f800000
		OpBitcast v4u8:1,2,3,4 => u32:0x04030201
		OpBitcast v2u64:0x0807060504030201,9 => v8u16:0x0201,0x0403,0x0605,0x0807,9,0,0,0
		OpBitcast v4u32:1,2,3,4 => v2u64:0x200000001,0x400000003
		OpBitcast v8bool:1,0,1,0,0,0,0,1 => u8:0x85`)
}

func TestVectors(t *testing.T) {
	expectLines(t, `
		OpCompositeExtract v3u8:1,2,3 2 => u8:3
		OpCompositeInsert u8:9 v3u8:1,2,3 1 => v3u8:1,9,3
		OpCompositeConstruct u8:1 v2u8:2,3 u8:4 => v4u8:1,2,3,4
		OpCompositeConstructReplicateEXT f32:2 => v4f32:2,2,2,2
		OpVectorShuffle v2u8:1,2 v3u8:3,4,5 4 0 2 2 => v4u8:5,1,3,3
		OpVectorExtractDynamic v4u8:1,2,3,4 u64:2 => u8:3
		OpVectorInsertDynamic v4u8:1,2,3,4 u8:9 u32:3 => v4u8:1,2,3,9
		OpIAdd v1u32:1 v1u32:2 => v1u32:3
		OpCompositeExtract v1u32:7 0 => u32:7
		OpCopyObject v2u8:1,2 => v2u8:1,2
		OpExpectKHR u32:1 u32:2 => u32:1
		OpFreezeKHR u32:1 => u32:1
		OpFPGARegALTERA u32:1 => u32:1`)
}

func TestOddWidths(t *testing.T) {
	expectLines(t, `
		OpBitcast v3u8:1,2,3 => u24:0x030201
		OpBitcast u48:0x060504030201 => v3u16:0x0201,0x0403,0x0605
		OpBitcast v4bool:1,0,1,1 => u4:13
		OpBitcast v3u32:1,2,3 => u96:0x30000000200000001
		OpBitcast u128:0x40000000300000002_00000001 => v4u32:1,2,3,4
		OpBitReverse u12:1 => u12:0x800
		OpBitReverse u96:1 => u96:0x800000000000000000000000
		OpBitCount u100:-1 => u100:100
		OpSConvert u33:-1 => u64:-1
		OpUConvert u33:-1 => u64:0x1ffffffff
		OpSConvert u8:-2 => u100:-2
		OpUConvert u128:0x1_0000000000000005 => u33:5
		OpSConvert u72:-1 => u128:-1
		OpConvertSToF u33:-3 => f32:-3
		OpConvertFToS f32:-3.5 => u33:-3
		OpConvertUToF u128:0x1000001_0000000000_0000000001 => f32:0x1.000002p104
		OpConvertUToF u128:0x1000001_0000000000_0000000000 => f32:0x1p104
		OpConvertSToF u128:-0x1000001_0000000000_0000000001 => f32:-0x1.000002p104
		OpConvertSToF u128:-5 => f64:-5
		OpConvertSToF u128:0x8000000000000000 => f64:0x1p63
		OpConvertUToF u128:-1 => f32:inf
		OpConvertFToS f64:-0x1.0000000000001p100 => u128:-0x10000000000001_000000000000
		OpConvertFToU f32:0x1.8p64 => u96:0x1_8000000000000000
		OpCompositeExtract v2u128:1,-2 1 => u128:-2
		OpSelect v2bool:0,1 v2u128:1,-2 v2u128:-3,4 => v2u128:-3,-2
		OpIMul v2u128:-1,3 v2u128:-1,-1 => v2u128:1,-3`)
}
