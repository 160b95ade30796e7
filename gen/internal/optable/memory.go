package optable

var modeEnum = &Enum{Name: "Mode", Set: true, Doc: "A Mode is an address space, or for a barrier a set of them.", Cases: []Case{
	{"Function", "function_temp", "is private to one call of a function."},
	{"Private", "shader_temp", "is private to one work-item."},
	{"Shared", "shared", "is shared by a work-group: OpenCL's local memory."},
	{"Global", "global", "is device memory."},
	{"Constant", "constant", "is read-only device memory."},
	{"Generic", "generic", "is function, shared or global memory, told apart at run time."},
	{"KernelInput", "kernel_input", "holds the arguments of a kernel, read-only."},
	{"UBO", "ubo", "is a Vulkan uniform buffer."},
	{"SSBO", "ssbo", "is a Vulkan storage buffer."},
	{"PushConst", "push_const", "holds Vulkan push constants."},
	{"Uniform", "uniform", "holds the handles of Vulkan images and samplers."},
	{"Image", "image", "is the memory behind images. Only barriers name it."},
	{"Code", "code", "is where function pointers point. It cannot be read."},
}}

var accessEnum = &Enum{Name: "Access", Set: true, Doc: "Access qualifies a memory access or an object.", Cases: []Case{
	{"Volatile", "volatile", "forbids removing, merging or reordering the access."},
	{"NonTemporal", "non_temporal", "hints that the data will not be needed again soon."},
	{"Coherent", "coherent", "makes the access visible to other work-items."},
	{"Restrict", "restrict", "promises that nothing else reaches the same memory."},
	{"NonReadable", "writeonly", "promises that the memory is not read."},
	{"NonWritable", "readonly", "promises that the memory is not written."},
}}

var (
	mode     = enumIndex("Mode", "mode", "the address space that v points into or works on.", modeEnum)
	access   = enumIndex("Access", "access", "the qualifiers of v's memory access; for a copy, of the write.", accessEnum).settable()
	align    = &Index{Name: "Align", Text: "align", Doc: "the bytes that v's address is a multiple of, or 0 for its type's alignment.", Settable: true}
	dataType = &Index{Name: "Type", Text: "type", Doc: "the type that v points to or works on.", Kind: TypeIndex}
	variable = &Index{Name: "Var", Text: "var", Doc: "the variable that v names.", Kind: VarIndex}
	field    = &Index{Name: "Field", Text: "field", Doc: "the position of the struct field that v selects."}

	srcAccess = enumIndex("SrcAccess", "src_access", "the qualifiers of the read in a copy.", accessEnum).settable()
	srcAlign  = &Index{Name: "SrcAlign", Text: "src_align", Doc: "the alignment of the source of a copy, like [Value.Align].", Settable: true}
)

var _ = family(Family{
	Name:    "memory",
	Enums:   []*Enum{modeEnum, accessEnum},
	Indices: indices(mode, access, align, dataType, variable, field, srcAccess, srcAlign),
	Ops: []Op{
		deref("DerefVar", "deref_var", "points to a variable.", nil, variable).costs(Costless),
		deref("DerefArray", "deref_array", "points to an element of an array or a lane of a vector. The index is signed.",
			srcs(derefOf("parent"), addressOf("index"))),
		deref("DerefPtrAsArray", "deref_ptr_as_array", "steps a signed number of whole objects from its parent.",
			srcs(derefOf("parent"), addressOf("index"))),
		deref("DerefStruct", "deref_struct", "points to a field of a struct.", srcs(derefOf("parent")), field),
		deref("DerefCast", "deref_cast", "reads the bits of any value as a pointer of some mode and type.",
			srcs(addressOf("address"))).costs(Costless),
		deref("DerefConvert", "deref_convert", "converts a pointer to or from the generic mode. Null stays null.",
			srcs(derefOf("parent"))).needs("FeatureGenericPointers"),
		{
			Name: "DerefModeIs", Text: "deref_mode_is", Doc: "reports whether a generic pointer points into an address space.",
			Traits: Pure, Srcs: srcs(derefOf("pointer")), Result: boolOf("").lanes(1), Indices: indices(mode),
			Needs: []string{"FeatureGenericPointers"},
		},
		{
			Name: "LoadDeref", Text: "load_deref", Doc: "reads a scalar, vector, pointer or handle.",
			Traits: Removable, Srcs: srcs(derefOf("src").as(Location)), Result: freeOf(""), Indices: indices(access, align),
			Rule: "checkLoad", Custom: true, Uniformity: AsSources,
		},
		{
			Name: "StoreDeref", Text: "store_deref", Doc: "writes a scalar, vector, pointer or handle. A 3-vector writes three lanes.",
			Srcs: srcs(derefOf("dst").as(Location), freeOf("value").as(Stored)), Indices: indices(access, align), Rule: "checkStore", Custom: true,
			Memory: Memory{Effects: Writes},
		},
		{
			Name: "CopyDeref", Text: "copy_deref", Doc: "copies an object to another of the same type.",
			Srcs: srcs(derefOf("dst"), derefOf("src")), Indices: indices(access, align, srcAccess, srcAlign), Rule: "checkCopy",
			Memory: Memory{Effects: Reads | Writes},
		},
		{
			Name: "MemcpyDeref", Text: "memcpy_deref", Doc: "copies size bytes between objects that do not partly overlap.",
			Srcs:    srcs(derefOf("dst"), derefOf("src"), addressOf("size")),
			Indices: indices(access, align, srcAccess, srcAlign), Memory: Memory{Effects: Reads | Writes},
		},
	},
})

func deref(name, text, doc string, sources []Operand, more ...*Index) Op {
	rule := "check" + name
	if name == "DerefCast" { // it may give any mode and type
		rule = ""
	}
	return Op{
		Name: name, Text: text, Doc: doc, Kind: Deref, Traits: Pure, Srcs: sources, Result: addressOf(""),
		Indices: append(indices(mode, dataType), more...), Rule: rule, Custom: true,
	}
}
