package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// Partitions of a sub-group, in which each work-item has the ballot of its own subset. The loops here
// run as often for every work-item, so the sub-group stays together through them.

// eachInvocation builds a loop over the indices that a sub-group's work-items may have.
func eachInvocation(b *nir.Builder, body func(index nir.Value)) {
	b.For(b.Imm32(0), b.LoadSubgroupMaxSize(), b.Imm32(1), body)
}

// activeInvocations returns the ballot of the work-items that are here together.
func activeInvocations(b *nir.Builder) nir.Value {
	return b.Ballot(b.ImmBool(true), nir.ScopeSubgroup)
}

// A NaN equals nothing, so each work-item counts itself in.
func (t *translator) opGroupNonUniformPartitionEXT(in spirv.GroupNonUniformPartitionEXT) {
	b, x := t.b, widenBFloat(t.b, t.operand(in.Value()))
	checkPlain(x.typ)
	subset := t.newLocal("subset", nir.VectorType(nir.IntType(32), 4))
	b.Store(subset, subgroupMask(b, spirv.BuiltInSubgroupEqMask))
	eachInvocation(b, func(index nir.Value) {
		same := equalsAllLanes(b, x, b.ReadInvocation(x.Value, index, nir.ScopeSubgroup))
		bit := b.IXor(bitsBelow(b, index), bitsBelow(b, b.IAdd(index, b.Imm32(1))))
		b.Store(subset, b.IOr(b.Load(subset), b.BCSel(same, bit, b.Imm32(0))))
	})
	t.define(b.IAnd(b.Load(subset), activeInvocations(b)))
}

// collectPartitioned lets the subsets take turns, each in the iteration of its first work-item.
// An ordinary reduction or scan then sees just that subset.
func (t *translator) collectPartitioned(operation spirv.GroupOperation, op nir.Op, x, subset nir.Value) nir.Value {
	b := t.b
	first := lowestBallotBit(b, b.IAnd(subset, activeInvocations(b)))
	result := t.newLocal("partitioned", nir.ShapeType(x.Shape()))
	eachInvocation(b, func(index nir.Value) {
		b.If(b.IEq(index, first), func() nir.Value {
			b.Store(result, collect(b, operation, nir.ScopeSubgroup, op, x))
			return nir.Value{}
		}, nil)
	})
	return b.Load(result)
}

// unpartitioned returns the operation that a partitioned one does within each subset.
func unpartitioned(operation spirv.GroupOperation) (within spirv.GroupOperation, ok bool) {
	switch operation {
	case spirv.GroupOperationPartitionedReduceEXT:
		return spirv.GroupOperationReduce, true
	case spirv.GroupOperationPartitionedInclusiveScanEXT:
		return spirv.GroupOperationInclusiveScan, true
	case spirv.GroupOperationPartitionedExclusiveScanEXT:
		return spirv.GroupOperationExclusiveScan, true
	}
	return operation, false
}
