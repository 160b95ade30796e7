package optable

var (
	asmTarget      = &Index{Name: "AsmTarget", Text: "target", Doc: "the architecture that v's assembly is written for.", Kind: StringIndex}
	asmText        = &Index{Name: "AsmText", Text: "text", Doc: "the instructions of v's assembly.", Kind: StringIndex}
	asmConstraints = &Index{Name: "AsmConstraints", Text: "constraints", Doc: "the constraints of v's assembly, in LLVM's syntax.", Kind: StringIndex}
	asmSideEffects = &Index{Name: "AsmSideEffects", Text: "side_effects", Doc: "whether v's assembly does more than its constraints say.", Kind: BoolIndex}
)

// Intel's extensions. The rows of AVC motion estimation are generated, by gen/avcgen.
var _ = family(Family{Name: "intel", Indices: indices(asmTarget, asmText, asmConstraints, asmSideEffects), Ops: []Op{
	{
		Name: "InlineAsm", Text: "inline_asm", Doc: "runs assembly for the hardware. Its result only names it to [InlineAsmOutput].",
		Traits: Convergent, Rest: freeOf("args"), Result: int32Of(""), Indices: indices(asmTarget, asmText, asmConstraints, asmSideEffects),
	},
	{
		Name: "InlineAsmOutput", Text: "inline_asm_output", Doc: "is one output of an [InlineAsm], counted from 0 by [Value.Field].",
		Traits: Removable | Convergent, Srcs: srcs(int32Of("asm")), Result: freeOf(""), Indices: indices(field),
	},

	{
		Name: "ImageBlockRead", Text: "image_block_read_intel",
		Doc:    "reads raw bytes of a 2D image for a sub-group: a column for each work-item, a row for each lane. X is in bytes.",
		Traits: Removable | Convergent, Srcs: atBlock(), Result: blockOf(""), Needs: imagesAndSubgroups,
	},
	{
		Name: "ImageBlockWrite", Text: "image_block_write_intel", Doc: "writes the bytes that [ImageBlockRead] reads.",
		Traits: Convergent, Srcs: atBlock(blockOf("data")), Needs: imagesAndSubgroups,
	},
	{
		Name: "MediaBlockRead", Text: "image_media_block_read_intel", Doc: "reads a raw rectangle of a 2D image and deals it to a sub-group.",
		Traits: Removable | Convergent, Srcs: atBlock(int32Of("width"), int32Of("height")), Result: blockOf(""), Needs: imagesAndSubgroups,
	},
	{
		Name: "MediaBlockWrite", Text: "image_media_block_write_intel", Doc: "writes the rectangle that [MediaBlockRead] reads.",
		Traits: Convergent, Srcs: atBlock(int32Of("width"), int32Of("height"), blockOf("data")), Needs: imagesAndSubgroups,
	},

	bindless("Image", "image", "an image", 1),
	bindless("Sampler", "sampler", "a sampler", 1),
	bindless("SampledImage", "sampled_image", "an image and its sampler", 2),
}})

var imagesAndSubgroups = []string{"FeatureImages", "FeatureSubgroups"}

func blockOf(name string) Operand { return intOf(name).bits(Free).lanes(Free) }

func atBlock(more ...Operand) []Operand {
	return append(srcs(addressOf("image"), intOf("coord").bits(32).lanes(2)), more...)
}

func bindless(name, text, what string, handles int) Op {
	return Op{
		Name: "Bindless" + name, Text: "bindless_" + text + "_intel", Doc: "turns a number that the driver has given out into " + what + ".",
		Traits: Pure, Srcs: srcs(intOf("handle").bits(Free).lanes(1)), Result: addressOf("").lanes(handles),
		Needs: []string{"FeatureImages"},
	}
}

// What motion estimation works on. Only the hardware knows what is behind a handle.
var (
	avcNumber = freeOf("number")
	avcHandle = addressOf("handle")
	avcImage  = addressOf("image").lanes(2) // with its sampler
)

// avc rows have no builder method: Builder.Intrinsic adds them.
func avc(name, text, doc string, result Operand, sources ...Operand) Op {
	return Op{
		Name: name, Text: text, Doc: doc, Traits: Removable | Convergent, Srcs: sources, Result: result, Custom: true,
		Needs: imagesAndSubgroups,
	}
}
