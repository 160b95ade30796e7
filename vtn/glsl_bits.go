package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// The instructions of GLSL.std.450 that work on integers, or pack numbers into them.

func (t *translator) glslInteger(in spirv.Inst) nir.Value {
	return t.glslOperands(in, 1, nir.ClassInt)[0]
}

func glslOpOf(in spirv.Inst) spirv.GLSLOp { return spirv.GLSLOp(spirv.ExtInst(in).Instruction()) }

//vtn:dispatch translator.integerFunction
var glslIntegerFunctions = [...]spirv.GLSLOp{
	spirv.GLSLOpSSign,
	spirv.GLSLOpUnpackSnorm4x8, spirv.GLSLOpUnpackUnorm4x8, spirv.GLSLOpUnpackSnorm2x16, spirv.GLSLOpUnpackUnorm2x16,
}

func (t *translator) integerFunction(in spirv.Inst) { t.defineGLSL(glslOpOf(in), t.glslInteger(in)) }

//vtn:dispatch translator.findBit
var glslBitSearches = [...]spirv.GLSLOp{spirv.GLSLOpFindILsb, spirv.GLSLOpFindUMsb, spirv.GLSLOpFindSMsb}

// The position may be asked for at another width than the operand's.
func (t *translator) findBit(in spirv.Inst) {
	position, _ := t.expandGLSL(glslOpOf(in), t.glslInteger(in))
	t.define(t.b.I2I(position, t.resultShape().Bits()))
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
