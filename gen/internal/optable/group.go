package optable

var (
	reduction   = &Index{Name: "Reduction", Text: "reduction_op", Doc: "the op by which v combines values.", Kind: OpIndex}
	clusterSize = &Index{Name: "ClusterSize", Text: "cluster_size", Doc: "how many neighbours v combines, or 0 for the whole group."}
)

// In a sub-group these work on the work-items that are active. A work-group must reach them whole.
var _ = family(Family{Name: "group", Indices: indices(reduction, clusterSize), Ops: []Op{
	collective("Elect", "elect", "is true in the first work-item of the group alone.", boolOf("").lanes(1)).uniform(PerItem),
	collective("Ballot", "ballot", "has the bit of each work-item of the sub-group set in which cond holds.",
		intOf("").bits(32).lanes(4), boolOf("cond").lanes(1)),
	collective("ReadFirstInvocation", "read_first_invocation", "is x as the first work-item has it.", anyOf(""), anyOf("x")),
	collective("ReadInvocation", "read_invocation", "is x as the group's work-item of that index has it. All give the same index.",
		anyOf(""), anyOf("x"), int32Of("index")),
	collective("Shuffle", "shuffle", "is like [ReadInvocation], but each work-item gives an index of its own.",
		anyOf(""), anyOf("x"), int32Of("index")).uniform(PerItem),
	combining("GroupReduce", "reduce", "combines the x of all work-items of the group, or of each cluster.", clusterSize),
	combining("InclusiveScan", "inclusive_scan", "combines the x of the work-items up to this one.").uniform(PerItem),
	combining("ExclusiveScan", "exclusive_scan", "combines the x of the work-items before this one; of none, it is the op's identity.").uniform(PerItem),
	{
		Name: "NamedBarrierInit", Text: "named_barrier_init", Doc: "makes a barrier for a number of sub-groups. The whole work-group gets the same.",
		Traits: Convergent, Srcs: srcs(int32Of("subgroups")), Result: addressOf(""), Indices: indices(execScope),
		Needs: []string{"FeatureSubgroups"}, Uniformity: PerScope,
	},
	{
		Name: "NamedBarrier", Text: "named_barrier", Doc: "waits until as many sub-groups have come as the barrier was made for.",
		Traits: Convergent, Srcs: srcs(addressOf("barrier")), Indices: append(indices(execScope), ordering...),
		Needs: []string{"FeatureSubgroups"}, Memory: Memory{Effects: Orders},
	},
}})

func collective(name, text, doc string, result Operand, sources ...Operand) Op {
	return Op{
		Name: name, Text: text, Doc: doc, Traits: Convergent | Removable, Srcs: sources, Result: result,
		Indices: indices(execScope), Rule: "checkGroup", Memory: noMemory, Uniformity: PerScope, Cost: MemoryAccess,
	}
}

func combining(name, text, doc string, more ...*Index) Op {
	op := collective(name, text, doc, anyOf(""), anyOf("x"))
	op.Indices, op.Rule = append(indices(execScope, reduction), more...), "checkReduction"
	return op
}
