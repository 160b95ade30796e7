package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// GLSL.std.450 becomes ALU instructions, so a Vulkan shader needs no library.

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

// A glslFormula has one of its functions, by the number of its operands.
type glslFormula struct {
	from spirv.GLSLOp
	one  func(m glslMath, x nir.Value) nir.Value
	two  func(m glslMath, x, y nir.Value) nir.Value
	all  func(m glslMath, x, y, z nir.Value) nir.Value
}

//vtn:dispatch translator.glslAsFormula
var glslFormulas = [...]glslFormula{
	{from: spirv.GLSLOpFSign, one: glslMath.sign},
	{from: spirv.GLSLOpFract, one: glslMath.fract},
	{from: spirv.GLSLOpRadians, one: glslMath.radians},
	{from: spirv.GLSLOpDegrees, one: glslMath.degrees},
	{from: spirv.GLSLOpStep, two: glslMath.step},
	{from: spirv.GLSLOpSmoothStep, all: glslMath.smoothStep},
	{from: spirv.GLSLOpFMix, all: glslMath.mix},
	{from: spirv.GLSLOpLength, one: glslMath.length},
	{from: spirv.GLSLOpDistance, two: glslMath.distance},
	{from: spirv.GLSLOpNormalize, one: glslMath.normalize},
	{from: spirv.GLSLOpCross, two: glslMath.cross},
	{from: spirv.GLSLOpFaceForward, all: glslMath.faceForward},
	{from: spirv.GLSLOpReflect, two: glslMath.reflect},
	{from: spirv.GLSLOpRefract, all: glslMath.refract},
}

func (t *translator) glslAsFormula(in spirv.Inst, rule *glslFormula) {
	t.define(t.applyFormula(in, rule, 0))
}

// In half, the steps of these would overflow or lose more than Vulkan allows.
//
//vtn:dispatch translator.glslInFloat
var glslTranscendentals = [...]glslFormula{
	{from: spirv.GLSLOpTan, one: glslMath.tan},
	{from: spirv.GLSLOpAsin, one: glslMath.asin},
	{from: spirv.GLSLOpAcos, one: glslMath.acos},
	{from: spirv.GLSLOpAtan, one: glslMath.atan},
	{from: spirv.GLSLOpAtan2, two: glslMath.atan2},
	{from: spirv.GLSLOpSinh, one: glslMath.sinh},
	{from: spirv.GLSLOpCosh, one: glslMath.cosh},
	{from: spirv.GLSLOpTanh, one: glslMath.tanh},
	{from: spirv.GLSLOpAsinh, one: glslMath.asinh},
	{from: spirv.GLSLOpAcosh, one: glslMath.acosh},
	{from: spirv.GLSLOpAtanh, one: glslMath.atanh},
	{from: spirv.GLSLOpExp, one: glslMath.exp},
	{from: spirv.GLSLOpLog, one: glslMath.log},
}

func (t *translator) glslInFloat(in spirv.Inst, rule *glslFormula) {
	t.define(t.b.F2F(t.applyFormula(in, rule, 32), t.resultShape().Bits()))
}

// applyFormula widens operands that have fewer than leastBits.
func (t *translator) applyFormula(in spirv.Inst, rule *glslFormula, leastBits int) nir.Value {
	m, ids := glslMath{t.b}, spirv.IDs(in.Operands()[2:])
	arg := func(i int) nir.Value {
		x := t.floatValue(ids[i])
		return m.F2F(x, max(x.Bits(), leastBits))
	}
	switch {
	case rule.one != nil:
		return rule.one(m, arg(0))
	case rule.two != nil:
		return rule.two(m, arg(0), arg(1))
	}
	return rule.all(m, arg(0), arg(1), arg(2))
}

// Vulkan does not promise that Fma rounds once, so a device without the instruction needs no emulation.
func (t *translator) glslFma(in spirv.GLSLFma) {
	x, y, z := t.floatValue(in.A()), t.floatValue(in.B()), t.floatValue(in.C())
	if t.options.Target.NoFMA {
		t.define(t.b.FAdd(t.b.FMul(x, y), z))
	} else {
		t.define(t.b.FFma(x, y, z))
	}
}

func (t *translator) glslLdexp(in spirv.GLSLLdexp) {
	checkClass(t.operand(in.Exp()).typ, nir.ClassInt)
	t.define(t.b.Ldexp(t.floatValue(in.X()), t.b.Convert(nir.I2I, t.value(in.Exp()), 32, nir.Saturate)))
}

func (t *translator) glslModfStruct(in spirv.GLSLModfStruct) {
	t.defineStruct(glslMath{t.b}.modf(t.floatValue(in.X())))
}

func (t *translator) glslModf(in spirv.GLSLModf) {
	fraction, whole := glslMath{t.b}.modf(t.floatValue(in.X()))
	t.storeSecondResult(in.I(), operand{whole, t.operand(in.X()).typ})
	t.define(fraction)
}

func (t *translator) glslFrexpStruct(in spirv.GLSLFrexpStruct) {
	significand, exponent := glslMath{t.b}.frexp(t.floatValue(in.X()))
	if members := t.resultType().members; len(members) == 2 {
		exponent = t.b.I2I(exponent, members[1].shape.Bits())
	}
	t.defineStruct(significand, exponent)
}

func (t *translator) glslFrexp(in spirv.GLSLFrexp) {
	significand, exponent := glslMath{t.b}.frexp(t.floatValue(in.X()))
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
