package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/mathlib"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// GLSL.std.450 becomes ALU instructions, so a Vulkan shader needs no linking.

type glslOpRule struct {
	from spirv.GLSLOp
	to   nir.Op
}

// Round may take either direction at a tie, and FMin and FMax either operand if one is NaN.
//
//vtn:dispatch translator.glslAsOp
var glslOps = [...]glslOpRule{
	{spirv.GLSLOpRound, nir.FRoundEven},
	{spirv.GLSLOpRoundEven, nir.FRoundEven},
	{spirv.GLSLOpTrunc, nir.FTrunc},
	{spirv.GLSLOpFloor, nir.FFloor},
	{spirv.GLSLOpCeil, nir.FCeil},
	{spirv.GLSLOpFAbs, nir.FAbs},
	{spirv.GLSLOpSAbs, nir.IAbs},
	{spirv.GLSLOpSin, nir.FSin},
	{spirv.GLSLOpCos, nir.FCos},
	{spirv.GLSLOpPow, nir.FPow},
	{spirv.GLSLOpExp2, nir.FExp2},
	{spirv.GLSLOpLog2, nir.FLog2},
	{spirv.GLSLOpSqrt, nir.FSqrt},
	{spirv.GLSLOpInverseSqrt, nir.FRsq},
	{spirv.GLSLOpFMin, nir.FMin},
	{spirv.GLSLOpNMin, nir.FMin},
	{spirv.GLSLOpUMin, nir.UMin},
	{spirv.GLSLOpSMin, nir.IMin},
	{spirv.GLSLOpFMax, nir.FMax},
	{spirv.GLSLOpNMax, nir.FMax},
	{spirv.GLSLOpUMax, nir.UMax},
	{spirv.GLSLOpSMax, nir.IMax},
}

// glslOperands returns the first n operands of an extended instruction, which must be of one class.
func (t *translator) glslOperands(in spirv.Inst, n int, class nir.Class) (args [3]nir.Value) {
	for i, id := range spirv.IDs(in.Operands()[2:])[:n] { // after the set and the instruction
		args[i] = t.value(id)
		checkClass(t.operand(id).typ, class)
	}
	return args
}

func (t *translator) glslAsOp(in spirv.Inst, rule *glslOpRule) {
	n := rule.to.NumSrcs()
	args := t.glslOperands(in, n, rule.to.SrcClass(0))
	t.define(t.b.ALU(rule.to, args[:n]...))
}

type glslClampRule struct {
	from     spirv.GLSLOp
	min, max nir.Op
}

//vtn:dispatch translator.glslAsClamp
var glslClamps = [...]glslClampRule{
	{spirv.GLSLOpFClamp, nir.FMin, nir.FMax},
	{spirv.GLSLOpNClamp, nir.FMin, nir.FMax},
	{spirv.GLSLOpUClamp, nir.UMin, nir.UMax},
	{spirv.GLSLOpSClamp, nir.IMin, nir.IMax},
}

func (t *translator) glslAsClamp(in spirv.Inst, rule *glslClampRule) {
	args := t.glslOperands(in, 3, rule.min.SrcClass(0))
	t.define(t.b.ALU(rule.min, t.b.ALU(rule.max, args[0], args[1]), args[2]))
}

// A glslFunction is an instruction that package mathlib expands.
type glslFunction struct {
	op       spirv.GLSLOp
	operands int
}

//vtn:dispatch translator.glslAsFunction
var glslFunctions = [...]glslFunction{
	{spirv.GLSLOpFSign, 1},
	{spirv.GLSLOpFract, 1},
	{spirv.GLSLOpRadians, 1},
	{spirv.GLSLOpDegrees, 1},
	{spirv.GLSLOpLength, 1},
	{spirv.GLSLOpNormalize, 1},
	{spirv.GLSLOpTan, 1},
	{spirv.GLSLOpAsin, 1},
	{spirv.GLSLOpAcos, 1},
	{spirv.GLSLOpAtan, 1},
	{spirv.GLSLOpSinh, 1},
	{spirv.GLSLOpCosh, 1},
	{spirv.GLSLOpTanh, 1},
	{spirv.GLSLOpAsinh, 1},
	{spirv.GLSLOpAcosh, 1},
	{spirv.GLSLOpAtanh, 1},
	{spirv.GLSLOpExp, 1},
	{spirv.GLSLOpLog, 1},
	{spirv.GLSLOpPackSnorm4x8, 1},
	{spirv.GLSLOpPackUnorm4x8, 1},
	{spirv.GLSLOpPackSnorm2x16, 1},
	{spirv.GLSLOpPackUnorm2x16, 1},
	{spirv.GLSLOpStep, 2},
	{spirv.GLSLOpDistance, 2},
	{spirv.GLSLOpCross, 2},
	{spirv.GLSLOpReflect, 2},
	{spirv.GLSLOpAtan2, 2},
	{spirv.GLSLOpSmoothStep, 3},
	{spirv.GLSLOpFMix, 3},
	{spirv.GLSLOpFma, 3},
	{spirv.GLSLOpFaceForward, 3},
	{spirv.GLSLOpRefract, 3},
}

func (t *translator) glslAsFunction(in spirv.Inst, rule *glslFunction) {
	all := t.glslOperands(in, rule.operands, nir.ClassFloat)
	args := all[:rule.operands]
	if rule.op == spirv.GLSLOpCross && (args[0].Lanes() != 3 || args[1].Lanes() != 3) {
		panic(invalidf("a cross product takes vectors of 3 lanes"))
	}
	if rule.op == spirv.GLSLOpAtan2 && args[0].Shape() != args[1].Shape() {
		panic(invalidf("%s takes operands of one type", rule.op))
	}
	t.defineGLSL(rule.op, args...)
}

// defineGLSL gives the present instruction the result of an expansion.
func (t *translator) defineGLSL(op spirv.GLSLOp, args ...nir.Value) {
	result, _ := t.expandGLSL(op, args...)
	t.define(result)
}

func (t *translator) expandGLSL(op spirv.GLSLOp, args ...nir.Value) (result, second nir.Value) {
	return mathlib.GLSL(op.String()).Build(t.b, &t.options.Target, t.floatMode(), args...)
}

func (t *translator) glslLdexp(in spirv.GLSLLdexp) {
	checkClass(t.operand(in.Exp()).typ, nir.ClassInt)
	t.define(t.b.Ldexp(t.floatValue(in.X()), t.b.Convert(nir.I2I, t.value(in.Exp()), 32, nir.Saturate)))
}

func (t *translator) glslModfStruct(in spirv.GLSLModfStruct) {
	t.defineStruct(t.expandGLSL(spirv.GLSLOpModf, t.floatValue(in.X())))
}

func (t *translator) glslModf(in spirv.GLSLModf) {
	fraction, whole := t.expandGLSL(spirv.GLSLOpModf, t.floatValue(in.X()))
	t.storeSecondResult(in.I(), operand{whole, t.operand(in.X()).typ})
	t.define(fraction)
}

func (t *translator) glslFrexpStruct(in spirv.GLSLFrexpStruct) {
	significand, exponent := t.expandGLSL(spirv.GLSLOpFrexp, t.floatValue(in.X()))
	if members := t.resultType().members; len(members) == 2 {
		exponent = t.b.I2I(exponent, members[1].shape.Bits())
	}
	t.defineStruct(significand, exponent)
}

func (t *translator) glslFrexp(in spirv.GLSLFrexp) {
	significand, exponent := t.expandGLSL(spirv.GLSLOpFrexp, t.floatValue(in.X()))
	typ := t.pointeeOf(t.pointerOperand(in.Exp()).typ)
	if typ == nil {
		panic(invalidf("%s does not say what it points to", t.describe(in.Exp())))
	}
	checkPlain(typ)
	t.storeSecondResult(in.Exp(), operand{t.b.I2I(exponent, typ.shape.Bits()), typ})
	t.define(significand)
}

func (t *translator) storeSecondResult(pointer spirv.ID, x operand) {
	var a memoryAccess
	dst := t.accessed(pointer, x.typ, &a)
	t.store(dst, x, a)
}
