package optable

import "slices"

// What the explicit-io pass leaves in place of derefs. The address comes first, as in the ops on derefs.
var _ = family(Family{Name: "explicit", Indices: indices(constantOffset), Ops: slices.Concat(
	[]Op{
		{
			Name: "DerefArrayLength", Text: "deref_buffer_array_length",
			Doc:    "is the number of elements that a run-time array has up to the end of its buffer.",
			Traits: Pure, Srcs: srcs(derefOf("array")), Result: int32Of(""),
		},
		{
			Name: "TypedAddress", Text: "typed_address",
			Doc: "stands for a deref as the source of an intrinsic that has no form on addresses. " +
				"Its source is a pointer or, in a Vulkan resource that has an index, an offset and then that index.",
			Traits: Pure, Srcs: srcs(addressOf("address")), Rest: int32Of("index"), Result: addressOf(""), Indices: indices(mode, dataType),
		},
		variableValue("LoadVarAddress", "load_var_address", "is the flat address of a variable in device memory.", addressOf("")),
		variableValue("LoadBufferIndex", "vulkan_resource_index", "is the index of a Vulkan resource.", int32Of("")),
		systemValue("LoadSharedBase", "load_shared_base_ptr", "is the flat address of the work-group's local memory.", addressOf("")),
		systemValue("LoadScratchBase", "load_scratch_base_ptr", "is the flat address of the work-item's private memory.", addressOf("")).uniform(PerItem),
		count("LoadSharedSize", "load_shared_size", "is the number of flat addresses that lead to local memory."),
		count("LoadScratchSize", "load_scratch_size", "is the number of flat addresses that lead to private memory."),
		{
			Name: "GetBufferSize", Text: "get_ssbo_size", Doc: "is the size of a Vulkan buffer in bytes.",
			Traits: Pure, Srcs: srcs(int32Of("index")), Result: int32Of(""),
		},
		readOnly("LoadKernelInput", "load_kernel_input", "the block of arguments", "ModeKernelInput", byOffset),
		readOnly("LoadPushConstant", "load_push_constant", "the push constants", "ModePushConst", byOffset),
		readOnly("LoadUniform", "load_uniform", "a binding of Vulkan images or samplers", "ModeUniform", byIndex),
		readOnly("LoadUBO", "load_ubo", "a uniform buffer", "ModeUBO", byIndex),
		readOnly("LoadGlobalConstant", "load_global_constant", "constant memory", "ModeConstant", byAddress),
	},
	loadStore("Global", "global", "global memory", flatSpaces, byAddress), atomics("Global", "global", flatSpaces, byAddress),
	loadStore("Shared", "shared", "local memory", "ModeShared", byOffset), atomics("Shared", "shared", "ModeShared", byOffset),
	loadStore("SSBO", "ssbo", "a storage buffer", "ModeSSBO", byIndex), atomics("SSBO", "ssbo", "ModeSSBO", byIndex),
	loadStore("Scratch", "scratch", "private memory", "ModeFunction | ModePrivate", byOffset),
)})

var constantOffset = &Index{
	Name: "Offset", Text: "offset", Kind: SignedIndex, Optional: true,
	Doc: "the bytes that an access adds to its address. The sum wraps as the address does, and is what [Value.Align] describes.",
}

// flatSpaces is all that a flat address may lead to, in one address format or another.
const flatSpaces = "ModeGlobal | ModeGeneric"

var (
	byAddress = srcs(intOf("address").bits(Free).lanes(1).as(Location))
	byOffset  = srcs(int32Of("offset").as(Location))
	byIndex   = srcs(int32Of("index"), int32Of("offset").as(Location))
)

func variableValue(name, text, doc string, result Operand) Op {
	op := systemValue(name, text, doc, result)
	op.Indices = indices(variable)
	return op
}

// readOnly loads are not Pure: moved above the branch that guards it, one could be out of bounds.
func readOnly(name, text, from, spaces string, address []Operand) Op {
	return Op{
		Name: name, Text: text, Doc: "reads from " + from + ".", Traits: Removable,
		Srcs: address, Result: intOf("").bits(Free).lanes(Free), Indices: indices(access, align, constantOffset),
		Memory: Memory{Reads, spaces}, Uniformity: AsSources,
	}
}

func loadStore(name, text, memory, spaces string, address []Operand) []Op {
	return []Op{readOnly("Load"+name, "load_"+text, memory, spaces, address), {
		Name: "Store" + name, Text: "store_" + text, Doc: "writes to " + memory + ".",
		Srcs: slices.Concat(address, srcs(intOf("value").bits(Free).lanes(Free).as(Stored))), Indices: indices(access, align, constantOffset),
		Memory: Memory{Writes, spaces},
	}}
}

func atomics(name, text, spaces string, address []Operand) []Op {
	scalar := func(name string) Operand { return intOf(name).lanes(1) }
	atomic := func(suffix, textSuffix string, effects Effects, result Operand, operands ...Operand) Op {
		return Op{
			Name: name + "Atomic" + suffix, Text: text + "_atomic" + textSuffix, Doc: "is [DerefAtomic" + suffix + "] at an address.",
			Srcs: slices.Concat(address, operands), Result: result, Indices: slices.Concat(ordering, indices(constantOffset)),
			Memory: Memory{effects | Orders, spaces},
		}
	}
	update := atomic("", "", Reads|Writes, scalar(""), scalar("value").as(Stored))
	update.Indices = append(indices(atomicOp), update.Indices...)
	return []Op{
		atomic("Load", "_load", Reads, scalar("").bits(Free)),
		atomic("Store", "_store", Writes, Operand{}, scalar("value").as(Stored)),
		update,
		atomic("Swap", "_swap", Reads|Writes, scalar(""), scalar("expected"), scalar("value").as(Stored)),
	}
}
