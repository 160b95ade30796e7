package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// The arithmetic and bit instructions that take more than one op.

func (t *translator) opDot(in spirv.Dot) {
	t.applyFlags()
	x, y := widenBFloat(t.b, t.operand(in.Vector1())), widenBFloat(t.b, t.operand(in.Vector2()))
	checkClass(x.typ, nir.ClassFloat)
	checkClass(y.typ, nir.ClassFloat)
	sum := t.b.Reduce(nir.FAdd, t.b.FMul(x.Value, y.Value))
	if t.resultType().isBFloat() {
		sum = floatToBFloat16(t.b, sum)
	}
	t.define(sum)
}

// An extendedRule gives a result of double length as a struct of two.
type extendedRule struct {
	from      spirv.Op
	low, high nir.Op
}

//vtn:dispatch translator.extended
var extendedRules = [...]extendedRule{
	{spirv.OpIAddCarry, nir.IAdd, nir.UAddCarry},
	{spirv.OpISubBorrow, nir.ISub, nir.USubBorrow},
	{spirv.OpUMulExtended, nir.IMul, nir.UMulHigh},
	{spirv.OpSMulExtended, nir.IMul, nir.IMulHigh},
}

func (t *translator) extended(in spirv.Inst, rule *extendedRule) {
	view := spirv.IAddCarry(in)
	x, y := t.value(view.Operand1()), t.value(view.Operand2())
	t.defineStruct(t.b.ALU(rule.low, x, y), t.b.ALU(rule.high, x, y))
}

func (t *translator) opIMul32x16INTEL(in spirv.IMul32x16INTEL) {
	t.define(t.b.IMul(t.value(in.Operand1()), t.b.I2I(t.b.I2I(t.value(in.Operand2()), 16), 32)))
}

func (t *translator) opUMul32x16INTEL(in spirv.UMul32x16INTEL) {
	t.define(t.b.IMul(t.value(in.Operand1()), t.b.U2U(t.b.U2U(t.value(in.Operand2()), 16), 32)))
}

// A dotRule says how an integer dot product extends each operand, and how it adds an accumulator.
type dotRule struct {
	from       spirv.Op
	x, y       nir.Op
	accumulate nir.Op // 0 for none
}

//vtn:dispatch translator.integerDot
var dotRules = [...]dotRule{
	{spirv.OpSDot, nir.I2I, nir.I2I, 0},
	{spirv.OpUDot, nir.U2U, nir.U2U, 0},
	{spirv.OpSUDot, nir.I2I, nir.U2U, 0},
	{spirv.OpSDotAccSat, nir.I2I, nir.I2I, nir.IAddSat},
	{spirv.OpUDotAccSat, nir.U2U, nir.U2U, nir.UAddSat},
	{spirv.OpSUDotAccSat, nir.I2I, nir.U2U, nir.IAddSat},
}

func (t *translator) integerDot(in spirv.Inst, rule *dotRule) {
	b, bits := t.b, t.resultShape().Bits()
	extend := func(op nir.Op, id spirv.ID) nir.Value {
		x := t.value(id)
		if x.Lanes() == 1 { // the one packed format: four bytes
			x = b.Bitcast(x, 8)
		}
		return b.Convert(op, x, bits, 0)
	}
	view := spirv.SDot(in)
	sum := b.Reduce(nir.IAdd, b.IMul(extend(rule.x, view.Vector1()), extend(rule.y, view.Vector2())))
	if rule.accumulate != 0 {
		sum = b.ALU(rule.accumulate, sum, t.value(spirv.SDotAccSat(in).Accumulator()))
	}
	t.define(sum)
}

func (t *translator) opBitCount(in spirv.BitCount) {
	x, typ := t.operand(in.Base()), t.dataType(in.ResultType())
	checkClass(x.typ, nir.ClassInt)
	count := t.b.BitCount(x.Value)
	if x.typ.isWide() {
		halves := splitWide(count)
		count = t.b.IAdd(halves.low, halves.high)
	}
	t.bindAs(fromUnsigned(t.b, count, typ), typ)
}

func (t *translator) opBitReverse(in spirv.BitReverse) {
	typ := t.dataType(in.ResultType())
	checkClass(typ, nir.ClassInt)
	reversed := t.b.BitfieldReverse(t.operandOf(in.Base(), typ))
	switch {
	case typ.isWide():
		halves := splitWide(reversed)
		reversed = wideMath{t.b}.join(wideMath{t.b}.shiftRight(nir.UShr, wide{halves.high, halves.low}, t.b.Imm32(128-typ.bits())))
	case typ.width != 0:
		reversed = t.b.UShr(reversed, t.b.Imm32(reversed.Bits()-typ.bits()))
	}
	t.bindAs(reversed, typ)
}

// A bitField is count bits from offset on. NIR's shifts wrap their count, so an empty one is a case of its own.
type bitField struct{ offset, count, empty nir.Value }

func (t *translator) bitField(offset, count spirv.ID) bitField {
	field := bitField{offset: t.b.U2U(t.value(offset), 32), count: t.b.U2U(t.value(count), 32)}
	field.empty = t.b.IEq(field.count, t.b.Imm32(0))
	return field
}

func (t *translator) opBitFieldInsert(in spirv.BitFieldInsert) {
	b := t.b
	base := t.value(in.Base())
	field := t.bitField(in.Offset(), in.Count())
	mask := b.IShl(b.UShr(b.Imm(base.Bits(), -1), b.INeg(field.count)), field.offset)
	t.define(b.BCSel(field.empty, base, b.BitfieldSelect(mask, b.IShl(t.value(in.Insert()), field.offset), base)))
}

func (t *translator) opBitFieldSExtract(in spirv.BitFieldSExtract) {
	t.extractField(nir.IShr, t.value(in.Base()), t.bitField(in.Offset(), in.Count()))
}

func (t *translator) opBitFieldUExtract(in spirv.BitFieldUExtract) {
	t.extractField(nir.UShr, t.value(in.Base()), t.bitField(in.Offset(), in.Count()))
}

// extractField moves the field to the top and then down. To a shift, -n is the bit size less n.
func (t *translator) extractField(shift nir.Op, base nir.Value, field bitField) {
	b := t.b
	top := b.IShl(base, b.INeg(b.IAdd(field.offset, field.count)))
	t.define(b.BCSel(field.empty, b.Imm(base.Bits(), 0), b.ALU(shift, top, b.INeg(field.count))))
}

// The table's index has A as its lowest bit, and C as its highest.
func (t *translator) opBitwiseFunctionINTEL(in spirv.BitwiseFunctionINTEL) {
	inputs := []nir.Value{t.value(in.A()), t.value(in.B()), t.value(in.C())}
	t.define(lookUpBits(t.b, t.constUint(in.LUTIndex())&0xff, inputs).Splat(t.resultShape().Lanes()))
}

// lookUpBits splits a truth table on its last input.
func lookUpBits(b *nir.Builder, table uint64, inputs []nir.Value) nir.Value {
	last, half := len(inputs)-1, 1<<(len(inputs)-1)
	part := func(table uint64) nir.Value {
		if last == 0 {
			return b.Imm(inputs[0].Bits(), -int64(table))
		}
		return lookUpBits(b, table, inputs[:last])
	}
	low, high := table&lowBits(half), table>>half
	if low == high {
		return part(low)
	}
	return b.BitfieldSelect(inputs[last], part(high), part(low))
}
