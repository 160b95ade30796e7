package optable

import "strings"

var imageDimEnum = &Enum{Name: "ImageDim", Doc: "An ImageDim is the geometry of an image, layers aside.", Cases: []Case{
	{"1D", "1d", "is a row of texels."},
	{"2D", "2d", "is a rectangle of texels."},
	{"3D", "3d", "is a box of texels."},
	{"Cube", "cube", "is the six faces of a cube."},
	{"Buffer", "buffer", "is a row of texels that lies in a buffer."},
	{"MSAA", "msaa", "is a rectangle of texels that have several samples each."},
}}

var texelEnum = &Enum{Name: "Texel", Doc: "Texel says how a kernel sees the channels of a texel.", Cases: []Case{
	{"Float", "float", "is floating-point numbers."},
	{"Integer", "integer", "is integers that are signed if those of the image are."},
	{"Signed", "signed", "is signed integers."},
	{"Unsigned", "unsigned", "is unsigned integers."},
}}

var addressingEnum = &Enum{Name: "Addressing", Doc: "Addressing says what a sampler finds outside the image.", Cases: []Case{
	{"None", "none", "promises that no coordinate lies outside."},
	{"ClampToEdge", "clamp_to_edge", "finds the nearest texel."},
	{"Clamp", "clamp", "finds the border color."},
	{"Repeat", "repeat", "finds copies of the image."},
	{"MirroredRepeat", "mirrored_repeat", "finds copies of the image, every other one flipped."},
}}

var filterEnum = &Enum{Name: "Filter", Doc: "A Filter says what a sampler finds between the centers of texels.", Cases: []Case{
	{"Nearest", "nearest", "takes the nearest texel."},
	{"Linear", "linear", "interpolates between the texels around."},
}}

var (
	imageDim    = enumIndex("ImageDim", "image_dim", "the geometry of v's image.", imageDimEnum)
	imageArray  = &Index{Name: "ImageArray", Text: "image_array", Doc: "whether v's image has layers.", Kind: BoolIndex}
	texelType   = enumIndex("Texel", "texel", "the kind of number that v reads from an image or writes to it.", texelEnum)
	addressing  = enumIndex("Addressing", "addressing_mode", "the addressing mode of the sampler v.", addressingEnum)
	filter      = enumIndex("Filter", "filter_mode", "the filter of the sampler v.", filterEnum)
	normalized  = &Index{Name: "Normalized", Text: "normalized", Doc: "whether the sampler v takes coordinates from 0 to 1.", Kind: BoolIndex}
	imageFormat = enumIndex("ImageFormat", "format", "the format that a Vulkan shader declares for v's image.", imageFormatEnum())
)

func imageFormatEnum() *Enum {
	const qualifiers = `rgba32f rgba16f r32f rgba8 rgba8_snorm rg32f rg16f r11f_g11f_b10f r16f rgba16 rgb10_a2
		rg16 rg8 r16 r8 rgba16_snorm rg16_snorm rg8_snorm r16_snorm r8_snorm
		rgba32i rgba16i rgba8i r32i rg32i rg16i rg8i r16i r8i
		rgba32ui rgba16ui rgba8ui r32ui rgb10_a2ui rg32ui rg16ui rg8ui r16ui r8ui r64ui r64i`
	e := &Enum{Name: "ImageFormat", Doc: "An ImageFormat is the layout of a texel, named as in GLSL.", Cases: []Case{
		{"Unknown", "unknown", "leaves the format to the image that is bound."},
	}}
	goName := strings.NewReplacer("_SNORM", "Snorm", "_", "")
	for text := range strings.FieldsSeq(qualifiers) {
		e.Cases = append(e.Cases, Case{goName.Replace(strings.ToUpper(text)), text, "is " + text + "."})
	}
	return e
}

// A coordinate has one lane for each dimension and then, in an array, the layer.
var _ = family(Family{
	Name:    "image",
	Needs:   "FeatureImages",
	Enums:   []*Enum{imageDimEnum, imageFormat.Enum, texelEnum, addressingEnum, filterEnum},
	Indices: indices(imageDim, imageArray, imageFormat, texelType, addressing, filter, normalized),
	Ops: []Op{
		{
			Name: "LoadSampler", Text: "load_constant_sampler", Doc: "is the handle of a sampler that the program defines.",
			Traits: Pure, Result: addressOf(""), Indices: indices(addressing, filter, normalized),
		},
		{
			Name: "ImageLoad", Text: "image_load", Doc: "reads one texel, as red, green, blue and alpha.", Traits: Removable,
			Srcs: atTexel(int32Of("lod")), Result: colorOf(""), Indices: onTexel(texelType, access), Rule: "checkTexelAccess",
			Memory: Memory{Reads, texelSpaces}, Uniformity: AsSources,
		},
		{
			Name: "ImageStore", Text: "image_store", Doc: "writes one texel, converting it to the image's format.",
			Srcs: atTexel(int32Of("lod"), colorOf("color")), Indices: onTexel(texelType, access), Rule: "checkTexelAccess",
			Memory: Memory{Writes, texelSpaces},
		},
		texelAtomic("Load", "_load", intOf("").bits(Free).lanes(1), nil),
		texelAtomic("Store", "_store", Operand{}, srcs(intOf("value").lanes(1))),
		texelAtomic("", "", intOf("").lanes(1), srcs(intOf("value").lanes(1)), atomicOp),
		texelAtomic("Swap", "_swap", intOf("").lanes(1), srcs(intOf("expected").lanes(1), intOf("value").lanes(1))),

		sampling("ImageSample", "image_sample", "reads an image through a sampler, at a level of detail.",
			floatOf("lod").bits(32).lanes(1)),
		sampling("ImageSampleGrad", "image_sample_grad", "is [ImageSample] at the level that two gradients select.",
			floatOf("ddx").bits(32), floatOf("ddy").bits(32)),
		sampling("ImageGather", "image_gather", "is one channel of the four texels that a linear filter would blend.",
			int32Of("channel")),

		{
			Name: "ImageSize", Text: "image_size", Doc: "is the extent of one level in each dimension, and then the number of layers.",
			Traits: Pure, Srcs: srcs(addressOf("image"), int32Of("lod")), Result: intOf("").bits(32).lanes(Free),
			Indices: indices(imageDim, imageArray), Rule: "checkImageSize",
		},
		imageQuery("ImageLevels", "image_levels", "is the number of levels of detail."),
		imageQuery("ImageSamples", "image_samples", "is the number of samples in a texel."),
		imageQuery("ImageChannelOrder", "image_order", "is OpenCL's cl_channel_order of the image, less CL_R."),
		imageQuery("ImageChannelType", "image_format", "is OpenCL's cl_channel_type of the image, less CL_SNORM_INT8."),
	},
})

// texelSpaces includes buffers, in which an image may lie.
const texelSpaces = "ModeImage | ModeGlobal | ModeSSBO"

func colorOf(name string) Operand { return intOf(name).bits(Free).lanes(4) }

func atTexel(more ...Operand) []Operand {
	return append(srcs(addressOf("image"), intOf("coord").bits(32).lanes(Free), int32Of("sample")), more...)
}

func onTexel(more ...*Index) []*Index {
	return append(indices(imageDim, imageArray, imageFormat), more...)
}

func texelAtomic(suffix, textSuffix string, result Operand, operands []Operand, more ...*Index) Op {
	return Op{
		Name: "ImageAtomic" + suffix, Text: "image_atomic" + textSuffix, Doc: "is [DerefAtomic" + suffix + "] on a texel of one channel.",
		Srcs: atTexel(operands...), Result: result, Indices: append(onTexel(more...), ordering...), Rule: "checkTexelAccess",
	}
}

func sampling(name, text, doc string, more ...Operand) Op {
	return Op{
		Name: name, Text: text, Doc: doc + " The offset is in texels, and has no lane for the layer.", Traits: Removable,
		Srcs:   append(srcs(addressOf("image"), addressOf("sampler"), floatOf("coord").bits(32).lanes(Free), intOf("offset").bits(32)), more...),
		Result: colorOf(""), Indices: indices(imageDim, imageArray, texelType), Rule: "checkSampling",
		Memory: Memory{Reads, texelSpaces}, Uniformity: AsSources,
	}
}

func imageQuery(name, text, doc string) Op {
	return Op{
		Name: name, Text: text, Doc: doc, Traits: Pure,
		Srcs: srcs(addressOf("image")), Result: int32Of(""), Indices: indices(imageDim, imageArray),
	}
}
