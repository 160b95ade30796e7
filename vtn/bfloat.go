package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A bfloat16 is the high half of a float. To NIR it is a 16-bit integer, and it is computed with as a float.

func (t *spvType) isBFloat() bool { return t.scalar().kind == typeBFloat }

// asFloat returns the float scalar or vector type with the lanes of a bfloat16 one.
func (t *spvType) asFloat() *spvType {
	scalar := &spvType{kind: typeFloat, nir: nir.FloatType(32), shape: nir.ShapeOf(32, 1), decl: t.scalar().decl}
	if t.kind != typeVector {
		return scalar
	}
	vector := nir.VectorType(scalar.nir, t.shape.Lanes())
	return &spvType{kind: typeVector, nir: vector, shape: vector.Shape(), elem: scalar, decl: t.decl}
}

// widenBFloat returns a bfloat16 as a float, and any other operand as it is.
func widenBFloat(b *nir.Builder, x operand) operand {
	if !x.typ.isBFloat() {
		return x
	}
	return operand{bfloat16ToFloat(b, x.Value), x.typ.asFloat()}
}

func bfloat16ToFloat(b *nir.Builder, x nir.Value) nir.Value { return b.IShl(b.U2U(x, 32), b.Imm32(16)) }

func floatToBFloat16(b *nir.Builder, x nir.Value) nir.Value {
	return b.U2U(b.UShr(dropFloatBits(b, x, 16, 0), b.Imm32(16)), 16)
}

// dropFloatBits rounds a float so that its n lowest bits are zero: to even, unless a flag says otherwise.
// It adds to the magnitude what makes those bits carry just if the result is to be greater.
func dropFloatBits(b *nir.Builder, x nir.Value, n int, rounding nir.Flags) nir.Value {
	const quiet = 1 << 22
	var nudge nir.Value
	switch rounding {
	case nir.RoundZero:
		nudge = b.Imm32(0)
	case nir.RoundUp:
		nudge = b.BCSel(b.ILt(x, b.Imm32(0)), b.Imm32(0), b.Imm32(1<<n-1))
	case nir.RoundDown:
		nudge = b.BCSel(b.ILt(x, b.Imm32(0)), b.Imm32(1<<n-1), b.Imm32(0))
	default:
		odd := b.IAnd(b.UShr(x, b.Imm32(n)), b.Imm32(1))
		nudge = b.IAdd(odd, b.Imm32(1<<(n-1)-1))
	}
	return b.IAnd(b.BCSel(b.FNeU(x, x), b.IOr(x, b.Imm32(quiet)), b.IAdd(x, nudge)), b.Imm32(-1<<n))
}

// convertBFloat converts by way of float, as SPV_KHR_bfloat16 prescribes.
func (t *translator) convertBFloat(op nir.Op, x operand, to *spvType, flags nir.Flags) nir.Value {
	if to.isBFloat() {
		float := t.convert(op, widenBFloat(t.b, x), to.asFloat(), flags)
		if flags.Rounding() != 0 {
			float = dropFloatBits(t.b, float, 16, flags.Rounding())
		}
		return floatToBFloat16(t.b, float)
	}
	result := t.convert(op, widenBFloat(t.b, x), to, flags)
	if op == nir.F2F {
		return t.flushedResult(result)
	}
	return result
}

// bfloatALU computes in float, and rounds the result.
func (t *translator) bfloatALU(rule *aluRule, result *spvType, srcs []operand) nir.Value {
	for i, src := range srcs {
		srcs[i] = widenBFloat(t.b, src)
	}
	if !result.isBFloat() {
		return t.applyALU(rule, result, srcs)
	}
	return floatToBFloat16(t.b, t.applyALU(rule, result.asFloat(), srcs))
}

func (t *translator) opConvertBF16ToFINTEL(in spirv.ConvertBF16ToFINTEL) {
	t.mapElements(in.BFloat16Value(), nir.ClassInt, bfloat16ToFloat)
}

func (t *translator) opConvertFToBF16INTEL(in spirv.ConvertFToBF16INTEL) {
	t.mapElements(in.FloatValue(), nir.ClassFloat, floatToBFloat16)
}

func (t *translator) opRoundFToTF32INTEL(in spirv.RoundFToTF32INTEL) {
	t.mapElements(in.FloatValue(), nir.ClassFloat, func(b *nir.Builder, x nir.Value) nir.Value { return dropFloatBits(b, x, tf32SpareBits, 0) })
}

// mapElements makes the result a function of id, or of each element if these are cooperative matrices.
func (t *translator) mapElements(id spirv.ID, class nir.Class, f func(*nir.Builder, nir.Value) nir.Value) {
	apply := func(elements []operand) nir.Value {
		checkClass(elements[0].typ, class)
		return f(t.b, elements[0].Value)
	}
	if typ := t.resultType(); typ.isCooperative() {
		t.eachElement(typ, []operand{t.operand(id)}, apply)
	} else {
		t.define(apply([]operand{t.operand(id)}))
	}
}

// A TF32 is a float that does not use its lowest bits.
const tf32SpareBits = 13
