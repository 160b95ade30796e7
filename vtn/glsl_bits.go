package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// The instructions of GLSL.std.450 that work on integers, or pack numbers into them.

func (t *translator) glslInteger(in spirv.Inst) nir.Value {
	return t.glslOperands(in, 1, nir.ClassInt)[0]
}

func (t *translator) glslSSign(in spirv.GLSLSSign) {
	b, x := t.b, t.glslInteger(spirv.Inst(in))
	t.define(b.IMin(b.IMax(x, b.Imm(x.Bits(), -1)), b.Imm(x.Bits(), 1)))
}

// defineBitIndex makes the result the position of a bit, or -1 for none.
func (t *translator) defineBitIndex(index nir.Value) {
	t.define(t.b.I2I(index, t.resultShape().Bits()))
}

func (t *translator) glslFindILsb(in spirv.GLSLFindILsb) {
	b, x := t.b, t.glslInteger(spirv.Inst(in))
	t.defineBitIndex(b.BCSel(b.IEq(x, b.Imm(x.Bits(), 0)), b.Imm(x.Bits(), -1), b.UCtz(x)))
}

func (t *translator) glslFindUMsb(in spirv.GLSLFindUMsb) {
	t.defineHighestBit(t.glslInteger(spirv.Inst(in)))
}

// In a negative number, it is the highest bit that is clear.
func (t *translator) glslFindSMsb(in spirv.GLSLFindSMsb) {
	b, x := t.b, t.glslInteger(spirv.Inst(in))
	t.defineHighestBit(b.IXor(x, b.IShr(x, b.Imm32(x.Bits()-1))))
}

func (t *translator) defineHighestBit(x nir.Value) {
	t.defineBitIndex(t.b.ISub(t.b.Imm(x.Bits(), int64(x.Bits()-1)), t.b.UClz(x)))
}

// A normRule converts between floats and fixed-point fields of an integer, the first in the lowest bits.
type normRule struct {
	from   spirv.GLSLOp
	bits   int
	signed bool
}

// bounds returns the least value, and the field that stands for 1.
func (r *normRule) bounds() (least, one float64) {
	if r.signed {
		return -1, float64(int(1)<<(r.bits-1) - 1)
	}
	return 0, float64(int(1)<<r.bits - 1)
}

//vtn:dispatch translator.packNorm
var normPacks = [...]normRule{
	{spirv.GLSLOpPackSnorm4x8, 8, true},
	{spirv.GLSLOpPackUnorm4x8, 8, false},
	{spirv.GLSLOpPackSnorm2x16, 16, true},
	{spirv.GLSLOpPackUnorm2x16, 16, false},
}

func (t *translator) packNorm(in spirv.Inst, rule *normRule) {
	b, v := t.b, t.glslOperands(in, 1, nir.ClassFloat)[0]
	least, one := rule.bounds()
	clamped := b.FMin(b.FMax(v, b.ImmFloat(v.Bits(), least)), b.ImmFloat(v.Bits(), 1))
	fields := b.F2I(b.FRoundEven(b.FMul(clamped, b.ImmFloat(v.Bits(), one))), 32)
	t.define(b.Bitcast(b.U2U(fields, rule.bits), 32))
}

//vtn:dispatch translator.unpackNorm
var normUnpacks = [...]normRule{
	{spirv.GLSLOpUnpackSnorm4x8, 8, true},
	{spirv.GLSLOpUnpackUnorm4x8, 8, false},
	{spirv.GLSLOpUnpackSnorm2x16, 16, true},
	{spirv.GLSLOpUnpackUnorm2x16, 16, false},
}

func (t *translator) unpackNorm(in spirv.Inst, rule *normRule) {
	b, fields := t.b, t.b.Bitcast(t.glslInteger(in), rule.bits)
	least, one := rule.bounds()
	if rule.signed {
		t.define(b.FMax(b.FDiv(b.I2F(fields, 32), b.ImmFloat(32, one)), b.ImmFloat(32, least)))
	} else {
		t.define(b.FDiv(b.U2F(fields, 32), b.ImmFloat(32, one)))
	}
}

func (t *translator) glslPackHalf2x16(in spirv.GLSLPackHalf2x16) {
	t.define(t.b.Bitcast(t.b.F2F(t.floatValue(in.V()), 16), 32))
}

func (t *translator) glslUnpackHalf2x16(in spirv.GLSLUnpackHalf2x16) {
	const sign, exponent = 0x8000, 0x7c00
	b, halves := t.b, t.b.Bitcast(t.glslInteger(spirv.Inst(in)), 16)
	if t.flushesUnpackedHalves() {
		isDenormal := b.IEq(b.IAnd(halves, b.Const(16, exponent)), b.Const(16, 0))
		halves = b.BCSel(isDenormal, b.IAnd(halves, b.Const(16, sign)), halves)
	}
	t.define(b.F2F(halves, 32))
}

func (t *translator) glslPackDouble2x32(in spirv.GLSLPackDouble2x32) {
	t.define(t.b.Bitcast(t.glslInteger(spirv.Inst(in)), 64))
}

func (t *translator) glslUnpackDouble2x32(in spirv.GLSLUnpackDouble2x32) {
	t.define(t.b.Bitcast(t.floatValue(in.V()), 32))
}
