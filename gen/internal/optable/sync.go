package optable

var scopeEnum = &Enum{Name: "Scope", Doc: "A Scope is a set of work-items. Each contains those before it.", Cases: []Case{
	{"None", "none", "is no work-item at all."},
	{"Invocation", "invocation", "is this work-item."},
	{"Subgroup", "subgroup", "is this sub-group."},
	{"Workgroup", "workgroup", "is this work-group."},
	{"QueueFamily", "queue_family", "is all that runs on one Vulkan queue family."},
	{"Device", "device", "is all that runs on this device."},
	{"AllDevices", "all_devices", "is every device and the host."},
}}

var semanticsEnum = &Enum{Name: "Semantics", Set: true, Doc: "Semantics order memory accesses. The zero value is relaxed.", Cases: []Case{
	{"Acquire", "acquire", "keeps later accesses after this one."},
	{"Release", "release", "keeps earlier accesses before this one."},
	{"SeqCst", "seq_cst", "puts this access in one order with all others that have it."},
	{"MakeAvailable", "make_available", "publishes earlier writes, in Vulkan's memory model."},
	{"MakeVisible", "make_visible", "fetches published writes, in Vulkan's memory model."},
}}

var atomicEnum = &Enum{Name: "Atomic", Doc: "Atomic says how an atomic operation combines the old value with its operand.", Cases: []Case{
	{"IAdd", "iadd", "adds integers."},
	{"IMin", "imin", "keeps the lesser signed integer."},
	{"UMin", "umin", "keeps the lesser unsigned integer."},
	{"IMax", "imax", "keeps the greater signed integer."},
	{"UMax", "umax", "keeps the greater unsigned integer."},
	{"IAnd", "iand", "takes the bitwise and."},
	{"IOr", "ior", "takes the bitwise or."},
	{"IXor", "ixor", "takes the bitwise exclusive or."},
	{"Xchg", "xchg", "stores the operand."},
	{"FAdd", "fadd", "adds floating-point numbers."},
	{"FMin", "fmin", "keeps the lesser floating-point number."},
	{"FMax", "fmax", "keeps the greater floating-point number."},
}}

var (
	execScope   = enumIndex("ExecScope", "execution_scope", "the work-items that take part in v.", scopeEnum)
	memoryScope = enumIndex("MemoryScope", "memory_scope", "the work-items for which v orders memory.", scopeEnum).settable()
	semantics   = enumIndex("Semantics", "memory_semantics", "how v orders memory.", semanticsEnum).settable()
	memoryModes = enumIndex("MemoryModes", "memory_modes", "the address spaces in which v orders memory.", modeEnum).settable()
	atomicOp    = enumIndex("Atomic", "atomic_op", "the operation that the atomic v applies.", atomicEnum)

	// ordering is what every atomic carries.
	ordering = indices(memoryScope, semantics, memoryModes)
)

var _ = family(Family{
	Name:    "sync",
	Enums:   []*Enum{scopeEnum, semanticsEnum, atomicEnum},
	Indices: indices(execScope, memoryScope, semantics, memoryModes, atomicOp),
	Ops: []Op{
		{
			Name: "Barrier", Text: "barrier", Doc: "waits for the work-items of its execution scope, and orders memory.",
			Traits: Convergent, Indices: append(indices(execScope), ordering...), Memory: Memory{Effects: Orders},
		},
		{
			Name: "DerefAtomicLoad", Text: "deref_atomic_load", Doc: "reads a scalar atomically.",
			Srcs: srcs(derefOf("src").as(Location)), Result: intOf("").bits(Free).lanes(1), Indices: ordering, Rule: "checkLoad",
			Memory: Memory{Effects: Reads | Orders},
		},
		{
			Name: "DerefAtomicStore", Text: "deref_atomic_store", Doc: "writes a scalar atomically.",
			Srcs: srcs(derefOf("dst").as(Location), intOf("value").lanes(1).as(Stored)), Indices: ordering, Rule: "checkStore",
			Memory: Memory{Effects: Writes | Orders},
		},
		{
			Name: "DerefAtomic", Text: "deref_atomic", Doc: "updates a scalar atomically, and is its old value.",
			Srcs: srcs(derefOf("dst").as(Location), intOf("value").lanes(1).as(Stored)), Result: intOf("").lanes(1),
			Indices: append(indices(atomicOp), ordering...), Rule: "checkStore",
		},
		{
			Name: "DerefAtomicSwap", Text: "deref_atomic_swap",
			Doc:  "atomically stores value if the scalar has the bits of expected, and is its old value.",
			Srcs: srcs(derefOf("dst").as(Location), intOf("expected").lanes(1), intOf("value").lanes(1).as(Stored)), Result: intOf("").lanes(1),
			Indices: ordering, Rule: "checkStore",
		},
	},
})
