package optable

var _ = family(Family{Name: "workitem", Ops: []Op{
	perDimension("LoadGlobalID", "load_global_invocation_id", "is the work-item's place in the range, the offset included.").uniform(PerItem),
	perDimension("LoadGlobalOffset", "load_base_global_invocation_id", "is the offset of the range."),
	perDimension("LoadGlobalSize", "load_global_size", "is the size of the range in work-items."),
	perDimension("LoadLocalID", "load_local_invocation_id", "is the work-item's place in its work-group.").uniform(PerItem),
	perDimension("LoadWorkgroupID", "load_workgroup_id", "is the work-group's place in the range."),
	perDimension("LoadWorkgroupSize", "load_workgroup_size", "is the size of this work-group, which at the range's edge may be cut short."),
	perDimension("LoadEnqueuedWorkgroupSize", "load_enqueued_workgroup_size", "is the size of a whole work-group."),
	perDimension("LoadNumWorkgroups", "load_num_workgroups", "is the size of the range in work-groups."),
	systemValue("LoadGlobalIndex", "load_global_invocation_index", "numbers the work-items of the range from 0, x fastest.",
		intOf("").bits(Free).lanes(1)).uniform(PerItem),
	count("LoadLocalIndex", "load_local_invocation_index", "numbers the work-items of the work-group from 0, x fastest.").uniform(PerItem),
	count("LoadWorkDim", "load_work_dim", "is the number of dimensions of the range."),
	subgroupCount("LoadSubgroupID", "load_subgroup_id", "is the sub-group's place in its work-group.").uniform(PerSubgroup),
	subgroupCount("LoadSubgroupInvocation", "load_subgroup_invocation", "is the work-item's place in its sub-group.").uniform(PerItem),
	subgroupCount("LoadSubgroupSize", "load_subgroup_size", "is the size of this sub-group; a work-group's last may be cut short.").uniform(PerSubgroup),
	subgroupCount("LoadSubgroupMaxSize", "load_subgroup_max_size", "is the size of a whole sub-group."),
	subgroupCount("LoadNumSubgroups", "load_num_subgroups", "is the number of sub-groups in this work-group."),
	subgroupCount("LoadNumEnqueuedSubgroups", "load_num_enqueued_subgroups", "is the number of sub-groups in a whole work-group."),
}})

func systemValue(name, text, doc string, result Operand) Op {
	return Op{Name: name, Text: text, Doc: doc, Traits: Pure, Result: result}
}

func perDimension(name, text, doc string) Op {
	return systemValue(name, text, doc, intOf("").bits(Free).lanes(3))
}

func count(name, text, doc string) Op { return systemValue(name, text, doc, int32Of("")) }

func subgroupCount(name, text, doc string) Op {
	return count(name, text, doc).needs("FeatureSubgroups")
}
