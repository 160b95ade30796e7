package vtn

import (
	"strings"

	"github.com/spv2nir/spv2nir/clc"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// workItemFunctions have the built-in variable of each function, whose name begins with "get_".
var workItemFunctions = [...]struct {
	name    string
	builtIn spirv.BuiltIn
}{
	{"work_dim", spirv.BuiltInWorkDim},
	{"global_size", spirv.BuiltInGlobalSize},
	{"global_id", spirv.BuiltInGlobalInvocationId},
	{"global_offset", spirv.BuiltInGlobalOffset},
	{"global_linear_id", spirv.BuiltInGlobalLinearId},
	{"local_size", spirv.BuiltInWorkgroupSize},
	{"enqueued_local_size", spirv.BuiltInEnqueuedWorkgroupSize},
	{"local_id", spirv.BuiltInLocalInvocationId},
	{"local_linear_id", spirv.BuiltInLocalInvocationIndex},
	{"num_groups", spirv.BuiltInNumWorkgroups},
	{"group_id", spirv.BuiltInWorkgroupId},
	{"sub_group_size", spirv.BuiltInSubgroupSize},
	{"max_sub_group_size", spirv.BuiltInSubgroupMaxSize},
	{"num_sub_groups", spirv.BuiltInNumSubgroups},
	{"enqueued_num_sub_groups", spirv.BuiltInNumEnqueuedSubgroups},
	{"sub_group_id", spirv.BuiltInSubgroupId},
	{"sub_group_local_id", spirv.BuiltInSubgroupLocalInvocationId},
	{"sub_group_eq_mask", spirv.BuiltInSubgroupEqMask},
	{"sub_group_ge_mask", spirv.BuiltInSubgroupGeMask},
	{"sub_group_gt_mask", spirv.BuiltInSubgroupGtMask},
	{"sub_group_le_mask", spirv.BuiltInSubgroupLeMask},
	{"sub_group_lt_mask", spirv.BuiltInSubgroupLtMask},
}

func (c importedCall) workItem() bool {
	name, ok := strings.CutPrefix(c.Name, "get_")
	if !ok || !c.takes(0, clc.Type{Base: clc.UInt}) {
		return false
	}
	for _, row := range workItemFunctions {
		if row.name == name {
			return c.readBuiltIn(row.builtIn)
		}
	}
	return false
}

// readBuiltIn makes the result a built-in, or the dimension of it that the call's argument gives.
func (c importedCall) readBuiltIn(builtIn spirv.BuiltIn) bool {
	switch len(c.args) {
	case 0:
		c.define(c.loadBuiltIn(c.b, builtIn, c.dataType(c.in.ResultType())))
	case 1:
		c.define(builtInLane(c.b, builtIn, c.resultShape().Bits(), c.count(c.args[0])))
	default:
		return false
	}
	return true
}

// builtInLane returns a built-in in one dimension, which may lie beyond the third.
func builtInLane(b *nir.Builder, builtIn spirv.BuiltIn, bits int, dimension nir.Value) nir.Value {
	vector := builtInValue(b, builtIn, max(bits, 32))
	return b.U2U(extractDynamic(b, vector, dimension), bits)
}
