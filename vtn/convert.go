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
	x := t.operand(spirv.ID(in.Operands()[0]))
	typ := t.dataType(in.ResultType())
	flags := t.applyFlags()
	if typ.isCooperative() {
		t.eachElement(typ, []operand{x}, func(elements []operand) nir.Value { return t.convert(rule.to, elements[0], typ.elem, flags) })
		return
	}
	t.bindAs(t.convert(rule.to, x, typ, flags), typ)
}

func (t *translator) convert(op nir.Op, x operand, to *spvType, flags nir.Flags) nir.Value {
	if x.typ.isBFloat() || to.isBFloat() {
		return t.convertBFloat(op, x, to, flags)
	}
	checkClass(x.typ, op.SrcClass(0))
	checkClass(to, op.ResultClass())
	if x.typ.width != 0 || to.width != 0 {
		return convertOddWidth(t.b, op, x, to, flags)
	}
	if to.shape.Bits() == 1 && (op == nir.F2U || op == nir.F2I) {
		return lowestBit(t.b, t.b.Convert(op, x.Value, 8, flags))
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
		t.bindAs(bitcastOddWidth(t.b, x, typ), typ)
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
