package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// The instruction sets of AMD's extensions.

// An amdInstruction builds its result from a fixed number of operands.
type amdInstruction struct {
	operands int
	build    func(b *nir.Builder, x [3]nir.Value) nir.Value
}

// Each set's instructions are in the order of their numbers, which start at 1.
var (
	amdBallot = []amdInstruction{
		{2, swizzleInvocations},
		{2, swizzleInvocationsMasked},
		{3, writeInvocation},
		{1, countLowerBits},
	}
	amdMinMax = []amdInstruction{
		{3, bestOfThree(nir.FMin)}, {3, bestOfThree(nir.UMin)}, {3, bestOfThree(nir.IMin)},
		{3, bestOfThree(nir.FMax)}, {3, bestOfThree(nir.UMax)}, {3, bestOfThree(nir.IMax)},
		{3, middleOfThree(nir.FMin, nir.FMax)}, {3, middleOfThree(nir.UMin, nir.UMax)}, {3, middleOfThree(nir.IMin, nir.IMax)},
	}
)

// amdExtInst reports whether the set has the instruction.
func (t *translator) amdExtInst(in spirv.ExtInst, set []amdInstruction) bool {
	i := in.Instruction() - 1
	if i >= uint32(len(set)) {
		return false
	}
	if len(in.Operands()) != set[i].operands {
		panic(invalidf("the instruction takes %d operands, not %d", set[i].operands, len(in.Operands())))
	}
	var x [3]nir.Value
	for n, id := range in.Operands() {
		x[n] = t.value(id)
	}
	t.define(set[i].build(t.b, x))
	return true
}

func swizzleInvocations(b *nir.Builder, x [3]nir.Value) nir.Value {
	data, offsets := x[0], x[1]
	own := b.LoadSubgroupInvocation()
	offset := b.Extract(offsets, b.IAnd(own, b.Imm32(3)))
	return shuffleOrZero(b, data, b.BitfieldSelect(b.Imm32(3), offset, own))
}

func swizzleInvocationsMasked(b *nir.Builder, x [3]nir.Value) nir.Value {
	data, masks := x[0], x[1]
	own := b.LoadSubgroupInvocation()
	index := b.IXor(b.IOr(b.IAnd(own, masks.Lane(0)), masks.Lane(1)), masks.Lane(2))
	return shuffleOrZero(b, data, b.BitfieldSelect(b.Imm32(31), index, own))
}

// shuffleOrZero reads from another work-item, or gives zero if that is not active.
func shuffleOrZero(b *nir.Builder, data, index nir.Value) nir.Value {
	return b.BCSel(ballotBit(b, activeInvocations(b), index), b.Shuffle(data, index, nir.ScopeSubgroup), b.Zero(data.Shape()))
}

func writeInvocation(b *nir.Builder, x [3]nir.Value) nir.Value {
	input := x[0]
	written := x[1]
	index := x[2]
	return b.BCSel(b.IEq(b.LoadSubgroupInvocation(), index), written, input)
}

// countLowerBits is MbcntAMD. Its mask has 32 bits by the specification, and 64 from glslang.
func countLowerBits(b *nir.Builder, x [3]nir.Value) nir.Value {
	words := b.Bitcast(x[0], 32)
	lower := subgroupMask(b, spirv.BuiltInSubgroupLtMask).Slice(0, words.Lanes())
	return b.Reduce(nir.IAdd, b.BitCount(b.IAnd(words, lower)))
}

func bestOfThree(pick nir.Op) func(*nir.Builder, [3]nir.Value) nir.Value {
	return func(b *nir.Builder, x [3]nir.Value) nir.Value { return b.ALU(pick, b.ALU(pick, x[0], x[1]), x[2]) }
}

func middleOfThree(lesser, greater nir.Op) func(*nir.Builder, [3]nir.Value) nir.Value {
	return func(b *nir.Builder, x [3]nir.Value) nir.Value {
		low, high := b.ALU(lesser, x[0], x[1]), b.ALU(greater, x[0], x[1])
		return b.ALU(greater, low, b.ALU(lesser, high, x[2]))
	}
}
