package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An aluRule translates an instruction to one ALU op.
type aluRule struct {
	from spirv.Op
	to   nir.Op
	form aluForm
}

type aluForm uint8

const (
	direct  aluForm = 0
	swapped aluForm = 1 << iota // the operands change places
	negated                     // the result is inverted
	signed                      // integers of an odd width need their sign extended first
	shifts                      // the second operand is a count, of any width
)

//vtn:dispatch translator.alu
var aluRules = [...]aluRule{
	{spirv.OpSNegate, nir.INeg, direct},
	{spirv.OpIAdd, nir.IAdd, direct},
	{spirv.OpISub, nir.ISub, direct},
	{spirv.OpIMul, nir.IMul, direct},
	{spirv.OpUDiv, nir.UDiv, direct},
	{spirv.OpSDiv, nir.IDiv, signed},
	{spirv.OpUMod, nir.UMod, direct},
	{spirv.OpSRem, nir.IRem, signed},
	{spirv.OpSMod, nir.IMod, signed},

	{spirv.OpFNegate, nir.FNeg, direct},
	{spirv.OpFAdd, nir.FAdd, direct},
	{spirv.OpFSub, nir.FSub, direct},
	{spirv.OpFMul, nir.FMul, direct},
	{spirv.OpFDiv, nir.FDiv, direct},
	{spirv.OpFRem, nir.FRem, direct},
	{spirv.OpFMod, nir.FMod, direct},
	{spirv.OpFmaKHR, nir.FFma, direct},
	{spirv.OpVectorTimesScalar, nir.FMul, direct},

	{spirv.OpNot, nir.INot, direct},
	{spirv.OpBitwiseAnd, nir.IAnd, direct},
	{spirv.OpBitwiseOr, nir.IOr, direct},
	{spirv.OpBitwiseXor, nir.IXor, direct},
	{spirv.OpShiftLeftLogical, nir.IShl, shifts},
	{spirv.OpShiftRightLogical, nir.UShr, shifts},
	{spirv.OpShiftRightArithmetic, nir.IShr, shifts | signed},

	{spirv.OpLogicalNot, nir.INot, direct},
	{spirv.OpLogicalAnd, nir.IAnd, direct},
	{spirv.OpLogicalOr, nir.IOr, direct},
	{spirv.OpLogicalEqual, nir.IEq, direct},
	{spirv.OpLogicalNotEqual, nir.INe, direct},

	{spirv.OpIEqual, nir.IEq, direct},
	{spirv.OpINotEqual, nir.INe, direct},
	{spirv.OpULessThan, nir.ULt, direct},
	{spirv.OpUGreaterThan, nir.ULt, swapped},
	{spirv.OpUGreaterThanEqual, nir.UGe, direct},
	{spirv.OpULessThanEqual, nir.UGe, swapped},
	{spirv.OpSLessThan, nir.ILt, signed},
	{spirv.OpSGreaterThan, nir.ILt, signed | swapped},
	{spirv.OpSGreaterThanEqual, nir.IGe, signed},
	{spirv.OpSLessThanEqual, nir.IGe, signed | swapped},

	{spirv.OpFOrdEqual, nir.FEq, direct},
	{spirv.OpFUnordNotEqual, nir.FNeU, direct},
	{spirv.OpFOrdLessThan, nir.FLt, direct},
	{spirv.OpFOrdGreaterThan, nir.FLt, swapped},
	{spirv.OpFOrdGreaterThanEqual, nir.FGe, direct},
	{spirv.OpFOrdLessThanEqual, nir.FGe, swapped},
	{spirv.OpFUnordLessThan, nir.FGe, negated},
	{spirv.OpFUnordGreaterThan, nir.FGe, negated | swapped},
	{spirv.OpFUnordGreaterThanEqual, nir.FLt, negated},
	{spirv.OpFUnordLessThanEqual, nir.FLt, negated | swapped},
}

// These take only the usual widths.
//
//vtn:dispatch translator.plainALU
var plainALURules = [...]aluRule{
	{spirv.OpUCountLeadingZerosINTEL, nir.UClz, direct},
	{spirv.OpUCountTrailingZerosINTEL, nir.UCtz, direct},
	{spirv.OpAbsISubINTEL, nir.UAbsISub, direct},
	{spirv.OpAbsUSubINTEL, nir.UAbsUSub, direct},
	{spirv.OpIAddSatINTEL, nir.IAddSat, direct},
	{spirv.OpUAddSatINTEL, nir.UAddSat, direct},
	{spirv.OpISubSatINTEL, nir.ISubSat, direct},
	{spirv.OpUSubSatINTEL, nir.USubSat, direct},
	{spirv.OpIAverageINTEL, nir.IHAdd, direct},
	{spirv.OpUAverageINTEL, nir.UHAdd, direct},
	{spirv.OpIAverageRoundedINTEL, nir.IRHAdd, direct},
	{spirv.OpUAverageRoundedINTEL, nir.URHAdd, direct},
}

func (t *translator) plainALU(in spirv.Inst, rule *aluRule) {
	t.resultShape()
	t.alu(in, rule)
}

func (t *translator) alu(in spirv.Inst, rule *aluRule) {
	typ, ids := t.dataType(spirv.ID(in[1])), in[3:]
	if len(ids) != 2 || rule.form&^signed != direct {
		t.anyALU(rule, typ, ids)
		return
	}
	x, y := t.operand(spirv.ID(ids[0])), t.operand(spirv.ID(ids[1]))
	oneType := x.typ == y.typ && (x.typ == typ || typ.kind == typeBool)
	ordinary := typ.isPlain() && x.typ.isPlain() && hasClass(x.typ, rule.to.SrcClass(0))
	if !oneType || !ordinary || isOneBitArithmetic(rule.to, x) {
		t.anyALU(rule, typ, ids)
		return
	}
	t.applyFlags()
	t.bindAs(t.b.ALU(rule.to, x.Value, y.Value), typ)
}

// anyALU is alu for all cases, not only that of two operands of one ordinary type.
func (t *translator) anyALU(rule *aluRule, typ *spvType, ids []uint32) {
	var room [3]operand
	srcs := room[:rule.to.NumSrcs()]
	for i := range srcs {
		srcs[i] = t.operand(spirv.ID(ids[i]))
	}
	if rule.form&shifts != 0 {
		t.narrowOperands(srcs[:1], typ)
	} else {
		t.narrowOperands(srcs, typ)
	}
	t.applyFlags()
	if typ.isCooperative() {
		t.eachElement(typ, srcs, func(elements []operand) nir.Value { return t.applyALU(rule, typ.elem, elements) })
		return
	}
	t.bindAs(t.applyALU(rule, typ, srcs), typ)
}

func (t *translator) applyALU(rule *aluRule, result *spvType, srcs []operand) nir.Value {
	if srcs[0].typ.isBFloat() {
		return t.bfloatALU(rule, result, srcs)
	}
	for i, src := range srcs {
		// LLVM's back end compares the bits of floats so, after an atomic compare-exchange.
		if rule.from != spirv.OpIEqual || src.typ.kind != typeFloat {
			checkClass(src.typ, rule.to.SrcClass(i))
		}
		if src.typ.width != srcs[0].typ.width && rule.form&shifts == 0 {
			panic(invalidf("the operands differ in width"))
		}
	}
	if rule.form&swapped != 0 {
		srcs[0], srcs[1] = srcs[1], srcs[0]
	}
	if rule.form&shifts != 0 {
		srcs[1].Value = shiftCount(t.b, srcs[1])
	}
	if srcs[0].typ.width != 0 || result.width != 0 {
		return oddWidthALU(t.b, rule, result, srcs)
	}
	if isOneBitArithmetic(rule.to, srcs[0]) {
		return oneBitALU(t.b, rule, srcs)
	}
	var room [3]nir.Value
	values := room[:len(srcs)]
	for i, src := range srcs {
		values[i] = src.Value
	}
	v := t.b.ALU(rule.to, values...)
	if rule.form&negated != 0 {
		return t.b.INot(v)
	}
	if rule.to == nir.FNeg {
		return t.flushedResult(v)
	}
	return v
}

// checkClass refuses a float where an op wants none, and the other way round.
func checkClass(typ *spvType, class nir.Class) {
	switch {
	case hasClass(typ, class):
	case typ.isBFloat():
		panic(unsupportedf("this instruction cannot be translated for bfloat16"))
	default:
		panic(invalidf("the instruction cannot work on a %s", typ))
	}
}

func hasClass(typ *spvType, class nir.Class) bool {
	kind := typ.scalar().kind
	return kind < typeMatrix && kind != typeBFloat && (kind == typeFloat) == (class == nir.ClassFloat)
}

func shiftCount(b *nir.Builder, count operand) nir.Value {
	if count.typ.isWide() {
		count.Value = splitWide(count.Value).low
	}
	if n, ok := count.Uint(); ok && count.Bits() != 32 {
		return b.Const(32, n)
	}
	return b.U2U(count.Value, 32)
}

// applyFlags gives the ALU instructions that follow the flags that the present instruction is
// decorated with. It returns those that only a conversion takes.
func (t *translator) applyFlags() (conversion nir.Flags) {
	for dec := range t.decorations(t.in.Result()) {
		switch dec.kind {
		case spirv.DecorationNoSignedWrap:
			t.b.Flags |= nir.NoSignedWrap
		case spirv.DecorationNoUnsignedWrap:
			t.b.Flags |= nir.NoUnsignedWrap
		case spirv.DecorationNoContraction:
			t.b.Flags |= nir.Exact
		case spirv.DecorationSaturatedConversion:
			conversion |= nir.Saturate
		case spirv.DecorationFPRoundingMode:
			conversion = conversion&nir.Saturate | roundingFlag(spirv.FPRoundingMode(dec.param()))
			t.checkRounding(spirv.FPRoundingMode(dec.param()))
		case spirv.DecorationFPFastMathMode:
			t.b.Flags |= onlyAllowing(allowedBy(spirv.FPFastMathMode(dec.param())))
		}
	}
	if t.options.RelaxedMath {
		t.b.Flags |= nir.FastMath
	}
	if t.in.Op() == spirv.OpExtInst { // its expansion may well wrap where the whole does not
		t.b.Flags &^= nir.NoSignedWrap | nir.NoUnsignedWrap
	}
	return conversion
}

func roundingFlag(mode spirv.FPRoundingMode) nir.Flags {
	switch mode {
	case spirv.FPRoundingModeRTE:
		return nir.RoundEven
	case spirv.FPRoundingModeRTZ:
		return nir.RoundZero
	case spirv.FPRoundingModeRTP:
		return nir.RoundUp
	case spirv.FPRoundingModeRTN:
		return nir.RoundDown
	}
	panic(invalidf("the rounding mode %d is unknown", mode))
}
