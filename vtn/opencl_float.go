package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// clFloatOps are the instructions that are one ALU op.
//
//vtn:dispatch translator.floatOp
var clFloatOps = [...]clOp{
	{spirv.CLOpFabs, nir.FAbs},
	{spirv.CLOpCeil, nir.FCeil},
	{spirv.CLOpFloor, nir.FFloor},
	{spirv.CLOpTrunc, nir.FTrunc},
	{spirv.CLOpRint, nir.FRoundEven},
	{spirv.CLOpFmax, nir.FMax},
	{spirv.CLOpFmin, nir.FMin},
	{spirv.CLOpFmaxCommon, nir.FMax},
	{spirv.CLOpFminCommon, nir.FMin},
	{spirv.CLOpSqrt, nir.FSqrt},
	{spirv.CLOpRsqrt, nir.FRsq},
	{spirv.CLOpNativeSin, nir.FSin},
	{spirv.CLOpNativeCos, nir.FCos},
	{spirv.CLOpNativeExp2, nir.FExp2},
	{spirv.CLOpNativeLog2, nir.FLog2},
	{spirv.CLOpNativePowr, nir.FPow},
}

func (t *translator) floatOp(in spirv.Inst, row *clOp) {
	t.define(t.b.ALU(row.to, t.laneWise(in, nir.ClassFloat)...))
}

// clFunctions are the other instructions whose operands have the type of their result.
//
//vtn:dispatch translator.floatFunction
var clFunctions = [...]spirv.CLOp{
	// Expansions.
	spirv.CLOpMad, spirv.CLOpFma, spirv.CLOpFclamp, spirv.CLOpMix, spirv.CLOpSmoothstep, spirv.CLOpStep,
	spirv.CLOpDegrees, spirv.CLOpRadians, spirv.CLOpSign, spirv.CLOpCopysign, spirv.CLOpRound,
	spirv.CLOpFdim, spirv.CLOpMaxmag, spirv.CLOpMinmag, spirv.CLOpNextafter,
	spirv.CLOpHalfDivide, spirv.CLOpHalfRecip, spirv.CLOpHalfSqrt, spirv.CLOpHalfRsqrt,
	spirv.CLOpNativeDivide, spirv.CLOpNativeRecip, spirv.CLOpNativeSqrt, spirv.CLOpNativeRsqrt,
	spirv.CLOpNativeTan, spirv.CLOpNativeExp, spirv.CLOpNativeExp10, spirv.CLOpNativeLog, spirv.CLOpNativeLog10,

	// Calls.
	spirv.CLOpSin, spirv.CLOpCos, spirv.CLOpTan, spirv.CLOpSinpi, spirv.CLOpCospi, spirv.CLOpTanpi,
	spirv.CLOpAsin, spirv.CLOpAcos, spirv.CLOpAtan, spirv.CLOpAtan2,
	spirv.CLOpAsinpi, spirv.CLOpAcospi, spirv.CLOpAtanpi, spirv.CLOpAtan2pi,
	spirv.CLOpSinh, spirv.CLOpCosh, spirv.CLOpTanh, spirv.CLOpAsinh, spirv.CLOpAcosh, spirv.CLOpAtanh,
	spirv.CLOpExp, spirv.CLOpExp2, spirv.CLOpExp10, spirv.CLOpExpm1,
	spirv.CLOpLog, spirv.CLOpLog2, spirv.CLOpLog10, spirv.CLOpLog1p, spirv.CLOpLogb,
	spirv.CLOpPow, spirv.CLOpPowr, spirv.CLOpCbrt, spirv.CLOpHypot, spirv.CLOpRemainder,
	spirv.CLOpErf, spirv.CLOpErfc, spirv.CLOpTgamma, spirv.CLOpLgamma,
}

func (t *translator) floatFunction(in spirv.Inst) {
	t.defineCL(clOpOf(in), t.laneWise(in, nir.ClassFloat)...)
}

func (t *translator) clFmod(in spirv.CLFmod) {
	operands := t.laneWise(spirv.Inst(in), nir.ClassFloat)
	if t.options.Target.Math&nir.NativeFmod != 0 {
		t.define(t.b.ALU(nir.FRem, operands...))
	} else {
		t.defineCL(spirv.CLOpFmod, operands...)
	}
}

// A clHalf is one of the half_ functions, and the function that it is a rough form of.
type clHalf struct{ op, precise spirv.CLOp }

//vtn:dispatch translator.halfFunction
var clHalves = [...]clHalf{
	{spirv.CLOpHalfSin, spirv.CLOpSin},
	{spirv.CLOpHalfCos, spirv.CLOpCos},
	{spirv.CLOpHalfTan, spirv.CLOpTan},
	{spirv.CLOpHalfExp, spirv.CLOpExp},
	{spirv.CLOpHalfExp2, spirv.CLOpExp2},
	{spirv.CLOpHalfExp10, spirv.CLOpExp10},
	{spirv.CLOpHalfLog, spirv.CLOpLog},
	{spirv.CLOpHalfLog2, spirv.CLOpLog2},
	{spirv.CLOpHalfLog10, spirv.CLOpLog10},
	{spirv.CLOpHalfPowr, spirv.CLOpPowr},
}

// The half_ functions have an error bound, which a device's native ops need not keep.
func (t *translator) halfFunction(in spirv.Inst, row *clHalf) {
	operands := t.laneWise(in, nir.ClassFloat)
	if t.options.Target.Math&nir.NativeHalfMath != 0 {
		t.defineCL(row.op, operands...)
		return
	}
	result, _ := t.callLibrary(row.precise, builtinMarks(t.b, operands[0].Bits())|nir.BuiltinHalf, operands)
	t.define(result)
}

// clPowers take an int after the float.
//
//vtn:dispatch translator.integerPower
var clPowers = [...]spirv.CLOp{spirv.CLOpLdexp, spirv.CLOpPown, spirv.CLOpRootn}

func (t *translator) integerPower(inst spirv.Inst) {
	in, shape := spirv.CLPown(inst), t.resultShape()
	n := t.shaped(in.Y(), nir.ClassInt, nir.ShapeOf(32, shape.Lanes()))
	t.defineCL(clOpOf(inst), t.shaped(in.X(), nir.ClassFloat, shape), n)
}

func (t *translator) clIlogb(in spirv.CLIlogb) {
	t.defineCL(spirv.CLOpIlogb, t.number(in.X(), nir.ClassFloat))
}

func (t *translator) clNan(in spirv.CLNan) {
	checkClass(t.resultType(), nir.ClassFloat)
	t.defineCL(spirv.CLOpNan, t.b.U2U(t.number(in.Nancode(), nir.ClassInt), t.resultShape().Bits()))
}

// A clPair is an instruction that stores a second result through its last operand.
type clPair struct {
	op     spirv.CLOp
	stores nir.Kind
}

//vtn:dispatch translator.twoResults
var clPairs = [...]clPair{
	{spirv.CLOpFract, nir.KindFloat},
	{spirv.CLOpModf, nir.KindFloat},
	{spirv.CLOpFrexp, nir.KindInt},
	{spirv.CLOpSincos, nir.KindFloat},
	{spirv.CLOpLgammaR, nir.KindInt},
	{spirv.CLOpRemquo, nir.KindInt},
}

// twoResults does the store itself, so the pointer may be of any address space, and untyped.
func (t *translator) twoResults(in spirv.Inst, row *clPair) {
	last := len(in) - 1
	result, stored := t.computeCL(row.op, t.laneWise(in[:last], nir.ClassFloat)...)
	typ := t.resultType().nir
	if row.stores == nir.KindInt {
		typ = nir.ShapeType(stored.Shape())
	}
	t.b.Store(t.writable(spirv.ID(in[last]), typ), stored)
	t.define(result)
}
