package vtn

import (
	"math"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A floatTest is a question about one or two floats that takes more than one op.
type floatTest struct {
	op  spirv.Op
	ask func(b *nir.Builder, x, y nir.Value) nir.Value
}

//vtn:dispatch translator.floatTest
var floatTests = [...]floatTest{
	{spirv.OpIsNan, func(b *nir.Builder, x, _ nir.Value) nir.Value { return b.FNeU(x, x) }},
	{spirv.OpIsInf, func(b *nir.Builder, x, _ nir.Value) nir.Value { return b.FEq(b.FAbs(x), infinity(b, x)) }},
	{spirv.OpIsFinite, func(b *nir.Builder, x, _ nir.Value) nir.Value { return b.FLt(b.FAbs(x), infinity(b, x)) }},
	{spirv.OpIsNormal, isNormal},
	{spirv.OpSignBitSet, func(b *nir.Builder, x, _ nir.Value) nir.Value { return signBits(b, x) }},
	{spirv.OpOrdered, func(b *nir.Builder, x, y nir.Value) nir.Value { return b.IAnd(b.FEq(x, x), b.FEq(y, y)) }},
	{spirv.OpUnordered, func(b *nir.Builder, x, y nir.Value) nir.Value { return b.IOr(b.FNeU(x, x), b.FNeU(y, y)) }},
	{spirv.OpLessOrGreater, lessOrGreater},
	{spirv.OpFOrdNotEqual, lessOrGreater},
	{spirv.OpFUnordEqual, func(b *nir.Builder, x, y nir.Value) nir.Value { return b.INot(lessOrGreater(b, x, y)) }},
}

func (t *translator) floatTest(in spirv.Inst, test *floatTest) {
	ids := in.Operands()
	t.applyFlags()
	t.define(test.ask(t.b, t.floatValue(spirv.ID(ids[0])), t.floatValue(spirv.ID(ids[len(ids)-1]))))
}

// floatValue is value for a float or a vector of floats.
func (t *translator) floatValue(id spirv.ID) nir.Value {
	x := t.operand(id)
	checkClass(x.typ, nir.ClassFloat)
	return x.Value
}

func infinity(b *nir.Builder, like nir.Value) nir.Value { return b.ImmFloat(like.Bits(), math.Inf(1)) }

func signBits(b *nir.Builder, x nir.Value) nir.Value { return b.ILt(x, b.Imm(x.Bits(), 0)) }

func lessOrGreater(b *nir.Builder, x, y nir.Value) nir.Value { return b.IOr(b.FLt(x, y), b.FLt(y, x)) }

func isNormal(b *nir.Builder, x, _ nir.Value) nir.Value {
	least := 0x1p-1022
	switch x.Bits() {
	case 16:
		least = 0x1p-14
	case 32:
		least = 0x1p-126
	}
	magnitude := b.FAbs(x)
	return b.IAnd(b.FGe(magnitude, b.ImmFloat(x.Bits(), least)), b.FLt(magnitude, infinity(b, x)))
}

func (t *translator) opAny(in spirv.Any) { t.reduceTruths(nir.IOr, in.Vector()) }
func (t *translator) opAll(in spirv.All) { t.reduceTruths(nir.IAnd, in.Vector()) }

// Compilers pass OpenCL C's any and all on as they are: on integers, whose sign bits count.
func (t *translator) reduceTruths(op nir.Op, vector spirv.ID) {
	truths := t.value(vector)
	if truths.Bits() != 1 {
		truths = signBits(t.b, truths)
	}
	t.defineTruth(t.b.Reduce(op, truths))
}
