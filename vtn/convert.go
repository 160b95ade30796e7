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

// A bfloat16 is the high half of a float.
func (t *translator) opConvertBF16ToFINTEL(in spirv.ConvertBF16ToFINTEL) {
	t.define(t.b.IShl(t.b.U2U(t.value(in.BFloat16Value()), 32), t.b.Imm32(16)))
}

func (t *translator) opConvertFToBF16INTEL(in spirv.ConvertFToBF16INTEL) {
	t.define(t.b.U2U(t.b.UShr(t.dropFloatBits(in.FloatValue(), 16), t.b.Imm32(16)), 16))
}

func (t *translator) opRoundFToTF32INTEL(in spirv.RoundFToTF32INTEL) {
	t.define(t.dropFloatBits(in.FloatValue(), 13))
}

// dropFloatBits rounds a float, to even, so that its n lowest bits are zero.
func (t *translator) dropFloatBits(id spirv.ID, n int) nir.Value {
	const quiet = 1 << 22
	b, x := t.b, t.floatValue(id)
	odd := b.IAnd(b.UShr(x, b.Imm32(n)), b.Imm32(1))
	rounded := b.IAdd(x, b.IAdd(odd, b.Imm32(1<<(n-1)-1)))
	return b.IAnd(b.BCSel(b.FNeU(x, x), b.IOr(x, b.Imm32(quiet)), rounded), b.Imm32(-1<<n))
}
