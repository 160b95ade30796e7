package optable

// A queue and an event are handles, and a status is one of OpenCL's CLK_ codes. In a range, sizes
// beyond its dimensions do not count, and a local size of zeros leaves the choice to the device.
var _ = family(Family{Name: "enqueue", Needs: "FeatureDeviceEnqueue", Ops: []Op{
	systemValue("LoadDefaultQueue", "load_default_queue", "is the device's default queue.", addressOf("")),
	{
		Name: "EnqueueKernel", Text: "enqueue_kernel",
		Doc: "queues a range of calls of a function, and is a status. The function gets a generic pointer " +
			"to a copy of the block, and then a pointer to local memory for each of the further sizes.",
		Srcs: append(commandSrcs(), int32Of("flags"), int32Of("dims"), extent("offset"), extent("global"), extent("local"),
			derefOf("block"), int32Of("blockSize")),
		Rest: addressOf("localSizes"), Result: int32Of(""), Indices: indices(callee, align),
	},
	{
		Name: "EnqueueMarker", Text: "enqueue_marker", Doc: "queues a command that only waits, and is a status.",
		Srcs: commandSrcs(), Result: int32Of(""),
	},
	{Name: "CreateUserEvent", Text: "create_user_event", Doc: "is a new event that the kernel completes itself.", Result: addressOf("")},
	eventOp("SetUserEventStatus", "set_user_event_status", "completes a user event, or with a negative status fails it.", int32Of("status")),
	eventOp("RetainEvent", "retain_event", "counts one more reference to an event."),
	eventOp("ReleaseEvent", "release_event", "counts one reference less."),
	eventOp("CaptureEventProfile", "capture_event_profiling_info", "has the times that a command took written to global memory.",
		int32Of("what"), derefOf("times")),
	{
		Name: "IsValidEvent", Text: "is_valid_event", Doc: "reports whether a handle is that of an event.",
		Traits: Removable, Srcs: srcs(addressOf("event")), Result: boolOf("").lanes(1),
	},
	kernelQuery("KernelMaxWorkgroupSize", "kernel_max_workgroup_size", "is the most work-items that an enqueued function can have in a group."),
	kernelQuery("KernelSubgroupSize", "kernel_subgroup_size", "is the size of an enqueued function's sub-groups."),
	kernelQuery("KernelWorkgroupSize", "kernel_workgroup_size", "is the work-items in each group, were a function enqueued over that range.",
		int32Of("dims"), extent("global"), extent("local")),
}})

// commandSrcs are the queue, the events to wait for, and whether and where to return the command's own.
func commandSrcs() []Operand {
	return srcs(addressOf("queue"), int32Of("waitCount"), derefOf("waitList"), boolOf("returnsEvent").lanes(1), derefOf("event"))
}

func extent(name string) Operand { return addressOf(name).lanes(3) }

func eventOp(name, text, doc string, more ...Operand) Op {
	return Op{Name: name, Text: text, Doc: doc, Srcs: append(srcs(addressOf("event")), more...)}
}

func kernelQuery(name, text, doc string, sources ...Operand) Op {
	return Op{Name: name, Text: text, Doc: doc, Traits: Pure, Srcs: sources, Result: int32Of(""), Indices: indices(callee)}
}
