package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

type conversionRule struct {
	from spirv.Op
	to   nir.Op
}

//vtn:dispatch translator.conversion
var conversionRules = [...]conversionRule{
	{spirv.OpConvertFToU, nir.F2U},
	{spirv.OpConvertFToS, nir.F2I},
	{spirv.OpConvertSToF, nir.I2F},
	{spirv.OpConvertUToF, nir.U2F},
	{spirv.OpUConvert, nir.U2U},
	{spirv.OpSConvert, nir.I2I},
	{spirv.OpFConvert, nir.F2F},
	{spirv.OpSatConvertSToU, nir.I2U},
	{spirv.OpSatConvertUToS, nir.U2I},
	{spirv.OpConvertPtrToU, nir.U2U},
	{spirv.OpConvertUToPtr, nir.U2U},
}

func (t *translator) conversion(in spirv.Inst, rule *conversionRule) {
	x, typ, flags := t.operand(spirv.ID(in.Operands()[0])), t.dataType(in.ResultType()), t.applyFlags()
	if typ.isCooperative() {
		t.eachElement(typ, []operand{x}, func(elements []operand) nir.Value { return t.convert(rule.to, elements[0], typ.elem, flags) })
		return
	}
	t.bindAs(t.convert(rule.to, x, typ, flags), typ)
}

func (t *translator) convert(op nir.Op, x operand, to *spvType, flags nir.Flags) nir.Value {
	checkClass(x.typ, op.SrcClass(0))
	checkClass(to, op.ResultClass())
	if x.typ.width != 0 || to.width != 0 {
		return t.convertOddWidth(op, x, to, flags)
	}
	if to.shape.Bits() == 1 && (op == nir.F2U || op == nir.F2I) {
		return t.lowestBit(t.b.Convert(op, x.Value, 8, flags))
	}
	return t.b.Convert(op, x.Value, to.shape.Bits(), flags)
}

func (t *translator) opBitcast(in spirv.Bitcast) {
	x, typ := t.operand(in.Operand()), t.dataType(in.ResultType())
	switch {
	case typ.isCooperative():
		t.eachElement(typ, []operand{x}, func(elements []operand) nir.Value { return elements[0].Value })
	case x.typ.isAggregate() || typ.isAggregate():
		panic(invalidf("a %s cannot be cast to a %s", x.typ, typ))
	case x.typ.kind == typePointer && typ.kind == typePointer && x.typ.mode != typ.mode && (x.typ.mode|typ.mode)&nir.ModeGeneric != 0:
		t.bindAs(t.b.DerefConvert(t.asDeref(x), typ.mode), typ)
	case x.typ.width != 0 || typ.width != 0:
		t.bindAs(t.bitcastOddWidth(x, typ), typ)
	default:
		t.bindAs(t.b.Bitcast(x.Value, typ.shape.Bits()), typ)
	}
}

func (t *translator) opQuantizeToF16(in spirv.QuantizeToF16) {
	b, x := t.b, t.floatValue(in.Value())
	b.Flags = nir.Exact
	zero := b.IAnd(x, b.Const(x.Bits(), 1<<(x.Bits()-1)))
	tiny := b.FLt(b.FAbs(x), b.ImmFloat(x.Bits(), 0x1p-14))
	t.define(b.BCSel(tiny, zero, b.F2F(b.F2F(x, 16), x.Bits())))
}

func (t *translator) opConvertBF16ToFINTEL(in spirv.ConvertBF16ToFINTEL) {
	t.mapElements(in.BFloat16Value(), nir.ClassInt, bfloat16ToFloat)
}

func (t *translator) opConvertFToBF16INTEL(in spirv.ConvertFToBF16INTEL) {
	t.mapElements(in.FloatValue(), nir.ClassFloat, floatToBFloat16)
}

func (t *translator) opRoundFToTF32INTEL(in spirv.RoundFToTF32INTEL) {
	t.mapElements(in.FloatValue(), nir.ClassFloat, func(b *nir.Builder, x nir.Value) nir.Value { return dropFloatBits(b, x, tf32SpareBits) })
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

// A bfloat16 is the high half of a float, and a TF32 is a float that does not use its lowest bits.
const tf32SpareBits = 13

func bfloat16ToFloat(b *nir.Builder, x nir.Value) nir.Value { return b.IShl(b.U2U(x, 32), b.Imm32(16)) }

func floatToBFloat16(b *nir.Builder, x nir.Value) nir.Value {
	return b.U2U(b.UShr(dropFloatBits(b, x, 16), b.Imm32(16)), 16)
}

// dropFloatBits rounds a float, to even, so that its n lowest bits are zero.
func dropFloatBits(b *nir.Builder, x nir.Value, n int) nir.Value {
	const quiet = 1 << 22
	odd := b.IAnd(b.UShr(x, b.Imm32(n)), b.Imm32(1))
	rounded := b.IAdd(x, b.IAdd(odd, b.Imm32(1<<(n-1)-1)))
	return b.IAnd(b.BCSel(b.FNeU(x, x), b.IOr(x, b.Imm32(quiet)), rounded), b.Imm32(-1<<n))
}
