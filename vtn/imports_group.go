package vtn

import (
	"slices"
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// OpenCL C's functions that a work-group or a sub-group calls together.

// The name of a collective is one of each of these three tables, as in sub_group_ scan_inclusive_ add.
var (
	collectiveScopes = [...]struct {
		prefix string
		scope  nir.Scope
	}{
		{"work_group_", nir.ScopeWorkgroup},
		{"sub_group_", nir.ScopeSubgroup},
		{"sub_group_non_uniform_", nir.ScopeSubgroup},
		{"intel_sub_group_", nir.ScopeSubgroup},
	}
	collectiveKinds = [...]string{
		spirv.GroupOperationReduce:          "reduce_",
		spirv.GroupOperationInclusiveScan:   "scan_inclusive_",
		spirv.GroupOperationExclusiveScan:   "scan_exclusive_",
		spirv.GroupOperationClusteredReduce: "clustered_reduce_",
	}
	collectiveOperations = [...]struct {
		name                    string
		unsigned, signed, float spirv.Op
	}{
		{"add", spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformFAdd},
		{"mul", spirv.OpGroupNonUniformIMul, spirv.OpGroupNonUniformIMul, spirv.OpGroupNonUniformFMul},
		{"min", spirv.OpGroupNonUniformUMin, spirv.OpGroupNonUniformSMin, spirv.OpGroupNonUniformFMin},
		{"max", spirv.OpGroupNonUniformUMax, spirv.OpGroupNonUniformSMax, spirv.OpGroupNonUniformFMax},
		{"and", spirv.OpGroupNonUniformBitwiseAnd, spirv.OpGroupNonUniformBitwiseAnd, 0},
		{"or", spirv.OpGroupNonUniformBitwiseOr, spirv.OpGroupNonUniformBitwiseOr, 0},
		{"xor", spirv.OpGroupNonUniformBitwiseXor, spirv.OpGroupNonUniformBitwiseXor, 0},
		{"logical_and", 0, spirv.OpGroupNonUniformLogicalAnd, 0},
		{"logical_or", 0, spirv.OpGroupNonUniformLogicalOr, 0},
		{"logical_xor", 0, spirv.OpGroupNonUniformLogicalXor, 0},
	}
)

// ballotCounts are indexed by [spirv.GroupOperation], as collectiveKinds are.
var ballotCounts = [...]string{"sub_group_ballot_bit_count", "sub_group_ballot_inclusive_scan", "sub_group_ballot_exclusive_scan"}

// collective takes the reductions and scans.
func (c importedCall) collective() bool {
	if !isNumber(c.Params[0]) {
		return false
	}
	translate := func(scope nir.Scope, op spirv.Op, kind int) bool {
		return c.translateInScope(scope, op, append([]spirv.ID{spirv.ID(kind)}, c.args...)...)
	}
	if kind := slices.Index(ballotCounts[:], c.Name); kind >= 0 {
		return translate(nir.ScopeSubgroup, spirv.OpGroupNonUniformBallotBitCount, kind)
	}
	for _, group := range collectiveScopes {
		for kind, infix := range collectiveKinds {
			operation, ok := strings.CutPrefix(c.Name, group.prefix+infix)
			if op := collectiveOp(operation, c.Params[0].Base); ok && op != 0 {
				return translate(group.scope, op, kind)
			}
		}
	}
	return false
}

// collectiveOp returns the instruction that does an operation to numbers of a type, or 0.
func collectiveOp(operation string, base clc.Base) spirv.Op {
	for _, row := range collectiveOperations {
		if row.name == operation {
			return byBase(base, row.unsigned, row.signed, row.float)
		}
	}
	return 0
}

// workGroupBroadcast has an argument for each dimension, where the instruction has a vector.
func (c importedCall) workGroupBroadcast() bool {
	if c.Name != "work_group_broadcast" || len(c.args) < 2 || len(c.args) > 4 {
		return false
	}
	id := c.b.Gather(len(c.args)-1, func(i int) nir.Value { return c.count(c.args[1+i]) })
	c.define(c.b.ReadInvocation(c.value(c.args[0]), localIndexOf(c.b, id), nir.ScopeWorkgroup))
	return true
}

// asyncCopy takes the element's type from the name, since the pointers may be declared as ones to bytes.
func (c importedCall) asyncCopy() bool {
	strided := c.Name == "async_work_group_strided_copy" && len(c.args) == 5
	element := c.Params[0].Elem()
	if !strided && (c.Name != "async_work_group_copy" || len(c.args) != 4) || !isNumber(element) {
		return false
	}
	stride := c.b.ImmAddress(1)
	if strided {
		stride = c.size(c.args[3])
	}
	typ := nir.VectorType(nir.IntType(element.Base.Bits()), max(element.Lanes, 1))
	copyElements(c.b, nir.ScopeWorkgroup, c.pointerTo(c.args[0], typ), c.pointerTo(c.args[1], typ), c.size(c.args[2]), stride)
	c.define(c.value(c.args[len(c.args)-1]))
	return true
}

// intelFunction takes Intel's block accesses and bfloat16 conversions. The ends of their names repeat their types.
func (c importedCall) intelFunction() bool {
	is := func(prefix string) bool { return strings.HasPrefix(c.Name, prefix) }
	switch inMemory := c.Params[0].Pointer; {
	case is("intel_sub_group_block_read") && inMemory:
		return c.translateAs(spirv.OpSubgroupBlockReadINTEL, c.args...)
	case is("intel_sub_group_block_read"):
		return c.translateAs(spirv.OpSubgroupImageBlockReadINTEL, c.args...)
	case is("intel_sub_group_block_write") && inMemory:
		return c.translateAs(spirv.OpSubgroupBlockWriteINTEL, c.args...)
	case is("intel_sub_group_block_write"):
		return c.translateAs(spirv.OpSubgroupImageBlockWriteINTEL, c.args...)
	case is("intel_sub_group_block_prefetch"):
		return inMemory // a hint
	case is("intel_convert_bfloat16"):
		return c.translateAs(spirv.OpConvertFToBF16INTEL, c.args...)
	case is("intel_convert_as_bfloat16"):
		return c.translateAs(spirv.OpConvertBF16ToFINTEL, c.args...)
	}
	return false
}

var clockScopes = [...]struct {
	name  string
	scope nir.Scope
}{{"device", nir.ScopeDevice}, {"work_group", nir.ScopeWorkgroup}, {"sub_group", nir.ScopeSubgroup}}

// clock takes the functions of cl_khr_kernel_clock.
func (c importedCall) clock() bool {
	name, ok := strings.CutPrefix(c.Name, "clock_read_")
	for _, row := range clockScopes {
		if ok && len(c.args) == 0 && row.name == strings.TrimPrefix(name, "hilo_") {
			c.readClock(row.scope)
			return true
		}
	}
	return false
}
