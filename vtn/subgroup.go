package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Shuffles, ballots and block accesses.

// A shuffleRule says from which work-item a shuffle reads, given this one's index and the last operand.
type shuffleRule struct {
	op     spirv.Op
	source func(b *nir.Builder, own, n nir.Value) nir.Value
}

//vtn:dispatch translator.subgroupShuffle
var shuffleRules = [...]shuffleRule{
	{spirv.OpGroupNonUniformShuffle, fromIndex},
	{spirv.OpSubgroupShuffleINTEL, fromIndex},
	{spirv.OpGroupNonUniformShuffleXor, (*nir.Builder).IXor},
	{spirv.OpSubgroupShuffleXorINTEL, (*nir.Builder).IXor},
	{spirv.OpGroupNonUniformShuffleUp, (*nir.Builder).ISub},
	{spirv.OpGroupNonUniformShuffleDown, (*nir.Builder).IAdd},
	{spirv.OpGroupNonUniformQuadBroadcast, func(b *nir.Builder, own, n nir.Value) nir.Value {
		return b.BitfieldSelect(b.Imm32(3), n, own)
	}},
	// The directions 0, 1 and 2 are horizontal, vertical and diagonal.
	{spirv.OpGroupNonUniformQuadSwap, func(b *nir.Builder, own, n nir.Value) nir.Value {
		return b.IXor(own, b.IAdd(n, b.Imm32(1)))
	}},
}

func fromIndex(_ *nir.Builder, _, n nir.Value) nir.Value { return n }

func (t *translator) subgroupShuffle(in spirv.Inst, rule *shuffleRule) {
	scope, ids := t.groupOperands(in, 2)
	own, _ := groupExtent(t.b, scope)
	t.define(t.b.Shuffle(t.value(ids[0]), rule.source(t.b, own, t.count(ids[1])), scope))
}

func (t *translator) opGroupNonUniformRotateKHR(in spirv.GroupNonUniformRotateKHR) {
	b, scope := t.b, t.groupScope(in.Execution())
	own, size := groupExtent(t.b, scope)
	if cluster, ok := in.ClusterSize(); ok {
		size = b.Imm32(t.clusterSize(cluster))
	} else if scope == nir.ScopeSubgroup {
		size = b.LoadSubgroupMaxSize()
	}
	first := b.ISub(own, b.UMod(own, size))
	t.define(b.Shuffle(t.value(in.Value()), b.IAdd(first, b.UMod(b.IAdd(own, t.count(in.Delta())), size)), scope))
}

func (t *translator) opSubgroupShuffleDownINTEL(in spirv.SubgroupShuffleDownINTEL) {
	t.shuffleTwo(in.Current(), in.Next(), t.b.IAdd(t.b.LoadSubgroupInvocation(), t.count(in.Delta())))
}

func (t *translator) opSubgroupShuffleUpINTEL(in spirv.SubgroupShuffleUpINTEL) {
	b := t.b
	t.shuffleTwo(in.Previous(), in.Current(), b.ISub(b.IAdd(b.LoadSubgroupInvocation(), b.LoadSubgroupMaxSize()), t.count(in.Delta())))
}

// shuffleTwo reads from two whole sub-groups' worth of values, laid end to end.
func (t *translator) shuffleTwo(first, second spirv.ID, index nir.Value) {
	b, size := t.b, t.b.LoadSubgroupMaxSize()
	x, y := b.Shuffle(t.value(first), index, nir.ScopeSubgroup), b.Shuffle(t.value(second), b.ISub(index, size), nir.ScopeSubgroup)
	t.define(b.BCSel(b.ULt(index, size), x, y))
}

// blockElement returns where this work-item's i'th element lies in a block: the work-items' are interleaved.
func blockElement(b *nir.Builder, block nir.Value, i int) nir.Value {
	return b.DerefPtrAsArray(block, b.IAdd(b.LoadSubgroupInvocation(), b.IMul(b.LoadSubgroupMaxSize(), b.Imm32(i))))
}

func (t *translator) opSubgroupBlockReadINTEL(in spirv.SubgroupBlockReadINTEL) {
	lanes := t.resultShape().Lanes()
	block := t.pointerTo(in.Ptr(), t.resultType().nir.Scalar())
	t.define(t.b.Gather(lanes, func(i int) nir.Value { return t.b.Load(blockElement(t.b, block, i)) }))
}

func (t *translator) opSubgroupBlockWriteINTEL(in spirv.SubgroupBlockWriteINTEL) {
	data := t.value(in.Data())
	block := t.pointerTo(in.Ptr(), t.operand(in.Data()).typ.nir.Scalar())
	for i := range data.Lanes() {
		t.b.Store(blockElement(t.b, block, i), data.Lane(i))
	}
}

//vtn:dispatch translator.ballot
var ballots = [...]spirv.Op{spirv.OpGroupNonUniformBallot, spirv.OpSubgroupBallotKHR}

func (t *translator) ballot(in spirv.Inst) {
	scope, ids := t.groupOperands(in, 1)
	t.define(t.b.Ballot(t.truth(ids[0]), scope))
}

// ballotOperand returns the four words id, without the bits beyond the sub-group. Those of a partial one
// still count, up to the size that the others have.
func (t *translator) ballotOperand(scope, id spirv.ID) nir.Value {
	if t.groupScope(scope) != nir.ScopeSubgroup {
		panic(unsupportedf("only a sub-group has ballots"))
	}
	return t.b.IAnd(t.value(id), bitsBelow(t.b, t.b.LoadSubgroupMaxSize()))
}

func (t *translator) opGroupNonUniformInverseBallot(in spirv.GroupNonUniformInverseBallot) {
	t.defineTruth(ballotBit(t.b, t.ballotOperand(in.Execution(), in.Value()), t.b.LoadSubgroupInvocation()))
}

func (t *translator) opGroupNonUniformBallotBitExtract(in spirv.GroupNonUniformBallotBitExtract) {
	t.defineTruth(ballotBit(t.b, t.ballotOperand(in.Execution(), in.Value()), t.count(in.Index())))
}

func ballotBit(b *nir.Builder, ballot, index nir.Value) nir.Value {
	word := b.Extract(ballot, b.UShr(index, b.Imm32(5)))
	return b.INe(b.IAnd(b.UShr(word, index), b.Imm32(1)), b.Imm32(0))
}

func (t *translator) opGroupNonUniformBallotBitCount(in spirv.GroupNonUniformBallotBitCount) {
	b, ballot := t.b, t.ballotOperand(in.Execution(), in.Value())
	switch in.Operation() {
	case spirv.GroupOperationReduce:
	case spirv.GroupOperationInclusiveScan:
		ballot = b.IAnd(ballot, subgroupMask(b, spirv.BuiltInSubgroupLeMask))
	case spirv.GroupOperationExclusiveScan:
		ballot = b.IAnd(ballot, subgroupMask(b, spirv.BuiltInSubgroupLtMask))
	default:
		panic(invalidf("bits cannot be counted by %s", in.Operation()))
	}
	t.defineCount(b.Reduce(nir.IAdd, b.BitCount(ballot)))
}

func (t *translator) opGroupNonUniformBallotFindLSB(in spirv.GroupNonUniformBallotFindLSB) {
	t.defineCount(lowestBallotBit(t.b, t.ballotOperand(in.Execution(), in.Value())))
}

func lowestBallotBit(b *nir.Builder, ballot nir.Value) nir.Value {
	return findBit(b, ballot, b.IAdd(b.Const(32, 0, 32, 64, 96), b.UCtz(ballot)), nir.UMin)
}

func (t *translator) opGroupNonUniformBallotFindMSB(in spirv.GroupNonUniformBallotFindMSB) {
	ballot := t.ballotOperand(in.Execution(), in.Value())
	t.defineCount(findBit(t.b, ballot, t.b.ISub(t.b.Const(32, 31, 63, 95, 127), t.b.UClz(ballot)), nir.IMax))
}

// findBit picks among the bits found in each word. An empty word counts as -1, which neither pick prefers.
func findBit(b *nir.Builder, ballot, found nir.Value, pick nir.Op) nir.Value {
	return b.Reduce(pick, b.BCSel(b.IEq(ballot, b.Imm32(0)), b.Imm32(-1), found))
}
