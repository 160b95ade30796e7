package openclc

import (
	"strconv"

	"github.com/spv2nir/spv2nir/nir"
)

var dimensionQueries = [nir.MaxOps]string{
	nir.LoadGlobalID:              "get_global_id",
	nir.LoadGlobalOffset:          "get_global_offset",
	nir.LoadGlobalSize:            "get_global_size",
	nir.LoadLocalID:               "get_local_id",
	nir.LoadWorkgroupID:           "get_group_id",
	nir.LoadWorkgroupSize:         "get_local_size",
	nir.LoadEnqueuedWorkgroupSize: "get_enqueued_local_size",
	nir.LoadNumWorkgroups:         "get_num_groups",
}

var subgroupQueries = [nir.MaxOps]string{
	nir.LoadSubgroupID:           "get_sub_group_id",
	nir.LoadSubgroupInvocation:   "get_sub_group_local_id",
	nir.LoadSubgroupSize:         "get_sub_group_size",
	nir.LoadSubgroupMaxSize:      "get_max_sub_group_size",
	nir.LoadNumSubgroups:         "get_num_sub_groups",
	nir.LoadNumEnqueuedSubgroups: "get_enqueued_num_sub_groups",
}

// queryDimensions asks only for the dimensions that a swizzle of v picks.
func (w *body) queryDimensions(function string, v nir.Value) expr {
	if v.Op() == nir.LoadEnqueuedWorkgroupSize && !w.options.Device.NonUniformGroups {
		function = "get_local_size"
	}
	t := typeOf(unsigned, v.Shape())
	lanes := make([]expr, v.Lanes())
	for i := range lanes {
		lanes[i] = w.convert(t.withLanes(1), atom(function+"("+strconv.Itoa(v.Channel(i))+")", w.address()))
	}
	return w.vector(t, lanes)
}

// queryWorkItem writes the work-item functions that take no dimension. It refuses any other op.
func (w *body) queryWorkItem(v nir.Value) expr {
	t := w.valueTypes[v.ID()]
	switch v.Op() {
	case nir.LoadWorkDim:
		return call(t, "get_work_dim")
	case nir.LoadLocalIndex:
		const index = "return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);"
		return call(t, w.helper("uint", "local_index", "void", index))
	case nir.LoadGlobalIndex:
		const index = "size_t index = 0;\nfor (int i = 2; i >= 0; i--)\n" +
			"\tindex = index * get_global_size(i) + get_global_id(i) - get_global_offset(i);\nreturn index;"
		return w.convert(t, call(w.address(), w.helper("size_t", "global_index", "void", index)))
	}
	function := subgroupQueries[v.Op()]
	if function == "" {
		return w.refuseOp(v.Op())
	}
	w.needSubgroups()
	if v.Op() == nir.LoadNumEnqueuedSubgroups && !w.options.Device.NonUniformGroups {
		function = subgroupQueries[nir.LoadNumSubgroups]
	}
	return call(t, function)
}

func (f *file) needSubgroups() { f.need(subgroups, coreSubgroups, intelSubgroups) }
