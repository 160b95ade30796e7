package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Votes, broadcasts, reductions and scans. What all of a group must reach is right too if only
// some do, so the uniform and the non-uniform instructions are translated alike.

type reductionRule struct {
	from spirv.Op
	to   nir.Op
}

//vtn:dispatch translator.reduction
var reductionRules = [...]reductionRule{
	{spirv.OpGroupIAdd, nir.IAdd}, {spirv.OpGroupNonUniformIAdd, nir.IAdd}, {spirv.OpGroupIAddNonUniformAMD, nir.IAdd},
	{spirv.OpGroupFAdd, nir.FAdd}, {spirv.OpGroupNonUniformFAdd, nir.FAdd}, {spirv.OpGroupFAddNonUniformAMD, nir.FAdd},
	{spirv.OpGroupSMin, nir.IMin}, {spirv.OpGroupNonUniformSMin, nir.IMin}, {spirv.OpGroupSMinNonUniformAMD, nir.IMin},
	{spirv.OpGroupUMin, nir.UMin}, {spirv.OpGroupNonUniformUMin, nir.UMin}, {spirv.OpGroupUMinNonUniformAMD, nir.UMin},
	{spirv.OpGroupFMin, nir.FMin}, {spirv.OpGroupNonUniformFMin, nir.FMin}, {spirv.OpGroupFMinNonUniformAMD, nir.FMin},
	{spirv.OpGroupSMax, nir.IMax}, {spirv.OpGroupNonUniformSMax, nir.IMax}, {spirv.OpGroupSMaxNonUniformAMD, nir.IMax},
	{spirv.OpGroupUMax, nir.UMax}, {spirv.OpGroupNonUniformUMax, nir.UMax}, {spirv.OpGroupUMaxNonUniformAMD, nir.UMax},
	{spirv.OpGroupFMax, nir.FMax}, {spirv.OpGroupNonUniformFMax, nir.FMax}, {spirv.OpGroupFMaxNonUniformAMD, nir.FMax},
	{spirv.OpGroupIMulKHR, nir.IMul}, {spirv.OpGroupNonUniformIMul, nir.IMul},
	{spirv.OpGroupFMulKHR, nir.FMul}, {spirv.OpGroupNonUniformFMul, nir.FMul},
	{spirv.OpGroupBitwiseAndKHR, nir.IAnd}, {spirv.OpGroupNonUniformBitwiseAnd, nir.IAnd},
	{spirv.OpGroupBitwiseOrKHR, nir.IOr}, {spirv.OpGroupNonUniformBitwiseOr, nir.IOr},
	{spirv.OpGroupBitwiseXorKHR, nir.IXor}, {spirv.OpGroupNonUniformBitwiseXor, nir.IXor},
}

func (t *translator) reduction(inst spirv.Inst, rule *reductionRule) {
	in := spirv.GroupNonUniformIAdd(inst)
	checkClass(t.operand(in.Value()).typ, rule.to.ResultClass())
	result := t.combine(in, rule.to, t.value(in.Value()))
	if rule.to.ResultClass() == nir.ClassFloat { // a lone value is combined with nothing
		result = t.flushedResult(result)
	}
	t.define(result)
}

//vtn:dispatch translator.logicalReduction
var logicalReductionRules = [...]reductionRule{
	{spirv.OpGroupLogicalAndKHR, nir.IAnd}, {spirv.OpGroupNonUniformLogicalAnd, nir.IAnd},
	{spirv.OpGroupLogicalOrKHR, nir.IOr}, {spirv.OpGroupNonUniformLogicalOr, nir.IOr},
	{spirv.OpGroupLogicalXorKHR, nir.IXor}, {spirv.OpGroupNonUniformLogicalXor, nir.IXor},
}

func (t *translator) logicalReduction(inst spirv.Inst, rule *reductionRule) {
	in := spirv.GroupNonUniformIAdd(inst)
	t.defineTruth(t.combine(in, rule.to, t.truth(in.Value())))
}

func (t *translator) combine(in spirv.GroupNonUniformIAdd, op nir.Op, x nir.Value) nir.Value {
	scope := t.groupScope(in.Execution())
	if within, ok := unpartitioned(in.Operation()); ok {
		subset, given := in.ClusterSize() // the ballot takes that operand's place
		if !given || scope != nir.ScopeSubgroup {
			panic(invalidf("a partitioned operation needs a sub-group and a ballot"))
		}
		return t.collectPartitioned(within, op, x, t.value(subset))
	}
	if in.Operation() != spirv.GroupOperationClusteredReduce {
		return collect(t.b, in.Operation(), scope, op, x)
	}
	size, ok := in.ClusterSize()
	if !ok {
		panic(invalidf("a clustered reduction has no cluster size"))
	}
	return t.b.GroupReduce(x, scope, op, t.clusterSize(size))
}

func collect(b *nir.Builder, operation spirv.GroupOperation, scope nir.Scope, op nir.Op, x nir.Value) nir.Value {
	switch operation {
	case spirv.GroupOperationReduce:
		return b.GroupReduce(x, scope, op, 0)
	case spirv.GroupOperationInclusiveScan:
		return b.InclusiveScan(x, scope, op)
	case spirv.GroupOperationExclusiveScan:
		return b.ExclusiveScan(x, scope, op)
	}
	panic(unsupportedf("the group operation %s cannot be translated", operation))
}

func (t *translator) clusterSize(id spirv.ID) int {
	n := t.constUint(id)
	if n == 0 || n&(n-1) != 0 || n > 1<<30 {
		panic(invalidf("the cluster size %d is not a power of two", n))
	}
	return int(n)
}

// truth returns the boolean id. Compilers also pass OpenCL C's int as it is, and expect one back.
func (t *translator) truth(id spirv.ID) nir.Value {
	x := t.value(id)
	if x.Bits() != 1 {
		return t.b.INe(x, t.b.Imm(x.Bits(), 0))
	}
	return x
}

func (t *translator) defineTruth(truth nir.Value) {
	if bits := t.resultShape().Bits(); bits != 1 {
		truth = t.b.B2I(truth, bits)
	}
	t.define(truth)
}

// groupOperands returns the scope of a group instruction and its other operands. The
// instructions of the older extensions name no scope, and mean the sub-group.
func (t *translator) groupOperands(in spirv.Inst, count int) (nir.Scope, []spirv.ID) {
	ids := spirv.IDs(in.Operands())
	if len(ids) == count {
		return nir.ScopeSubgroup, ids
	}
	return t.groupScope(ids[0]), ids[1:]
}

//vtn:dispatch translator.vote
var voteRules = [...]reductionRule{
	{spirv.OpGroupAll, nir.IAnd}, {spirv.OpGroupNonUniformAll, nir.IAnd}, {spirv.OpSubgroupAllKHR, nir.IAnd},
	{spirv.OpGroupAny, nir.IOr}, {spirv.OpGroupNonUniformAny, nir.IOr}, {spirv.OpSubgroupAnyKHR, nir.IOr},
}

func (t *translator) vote(in spirv.Inst, rule *reductionRule) {
	scope, ids := t.groupOperands(in, 1)
	t.defineTruth(t.b.GroupReduce(t.truth(ids[0]), scope, rule.to, 0))
}

func (t *translator) opGroupNonUniformQuadAllKHR(in spirv.GroupNonUniformQuadAllKHR) {
	t.defineTruth(t.b.GroupReduce(t.truth(in.Predicate()), nir.ScopeSubgroup, nir.IAnd, 4))
}

func (t *translator) opGroupNonUniformQuadAnyKHR(in spirv.GroupNonUniformQuadAnyKHR) {
	t.defineTruth(t.b.GroupReduce(t.truth(in.Predicate()), nir.ScopeSubgroup, nir.IOr, 4))
}

//vtn:dispatch translator.allEqual
var allEquals = [...]spirv.Op{spirv.OpGroupNonUniformAllEqual, spirv.OpSubgroupAllEqualKHR}

func (t *translator) allEqual(in spirv.Inst) {
	scope, ids := t.groupOperands(in, 1)
	x := widenBFloat(t.b, t.operand(ids[0]))
	checkPlain(x.typ)
	same := equalsAllLanes(t.b, x, t.b.ReadFirstInvocation(x.Value, scope))
	t.defineTruth(t.b.GroupReduce(same, scope, nir.IAnd, 0))
}

// equalsAllLanes compares x with another value of its type.
func equalsAllLanes(b *nir.Builder, x operand, other nir.Value) nir.Value {
	equal := nir.IEq
	if x.typ.scalar().kind == typeFloat {
		equal = nir.FEq
	}
	return b.Reduce(nir.IAnd, b.ALU(equal, x.Value, other))
}

func (t *translator) opGroupNonUniformElect(in spirv.GroupNonUniformElect) {
	t.defineTruth(t.b.Elect(t.groupScope(in.Execution())))
}

//vtn:dispatch translator.broadcastFirst
var firstBroadcasts = [...]spirv.Op{spirv.OpGroupNonUniformBroadcastFirst, spirv.OpSubgroupFirstInvocationKHR}

func (t *translator) broadcastFirst(in spirv.Inst) {
	scope, ids := t.groupOperands(in, 1)
	t.define(t.b.ReadFirstInvocation(t.value(ids[0]), scope))
}

//vtn:dispatch translator.broadcast
var broadcasts = [...]spirv.Op{spirv.OpGroupBroadcast, spirv.OpGroupNonUniformBroadcast, spirv.OpSubgroupReadInvocationKHR}

func (t *translator) broadcast(in spirv.Inst) {
	scope, ids := t.groupOperands(in, 2)
	index := localIndexOf(t.b, t.count(ids[1]))
	t.define(t.b.ReadInvocation(t.value(ids[0]), index, scope))
}

// localIndexOf returns the index in its group of the work-item with an id of up to three dimensions.
func localIndexOf(b *nir.Builder, id nir.Value) nir.Value {
	index := id.Lane(id.Lanes() - 1)
	for dim := id.Lanes() - 2; dim >= 0; dim-- {
		index = b.IAdd(b.IMul(index, b.LoadWorkgroupSize(32).Lane(dim)), id.Lane(dim))
	}
	return index
}

// count returns the unsigned integer id with 32 bits.
func (t *translator) count(id spirv.ID) nir.Value { return t.b.U2U(t.value(id), 32) }

// groupExtent returns this work-item's index in a group, and the group's size.
func groupExtent(b *nir.Builder, scope nir.Scope) (own, all nir.Value) {
	if scope == nir.ScopeSubgroup {
		return b.LoadSubgroupInvocation(), b.LoadSubgroupSize()
	}
	return b.LoadLocalIndex(), b.Reduce(nir.IMul, b.LoadWorkgroupSize(32))
}

func (d *declarer) opTypeNamedBarrier(spirv.TypeNamedBarrier) { d.defineOpaque("named_barrier_t", 1) }

func (t *translator) opNamedBarrierInitialize(in spirv.NamedBarrierInitialize) {
	t.define(t.b.NamedBarrierInit(t.count(in.SubgroupCount()), nir.ScopeWorkgroup))
}

func (t *translator) opMemoryNamedBarrier(in spirv.MemoryNamedBarrier) {
	o := t.ordering(in.Memory(), in.Semantics())
	t.b.NamedBarrier(t.value(in.NamedBarrier()), nir.ScopeSubgroup, o.scope, o.semantics, o.modes)
}
