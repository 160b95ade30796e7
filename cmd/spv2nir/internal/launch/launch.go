// Package launch reads launch files, runs them on the executor and prints the results.
// docs/executor.md states the formats.
package launch

// A Launch is one run of a kernel. Running it changes the contents of its arguments.
type Launch struct {
	Kernel                string   // may be empty if the program has one
	Global, Local, Offset []uint64 // up to three dimensions each; nil for the default
	SubgroupSize          int
	Spec                  map[uint32][]byte
	Args                  []Arg
	// Words has further arguments as the command line gives them, to be read by the kernel's types.
	Words []string
	// Err is what is wrong with this launch of a file. The others still run.
	Err error
}

// A Kind is a sort of argument.
type Kind string

// The kinds, by their names in a launch file.
const (
	Value   Kind = "value"
	Buffer  Kind = "buffer"
	Memory  Kind = "memory"
	Local   Kind = "local"
	Null    Kind = "null"
	Push    Kind = "push"
	Image   Kind = "image"
	Sampler Kind = "sampler"
	Pipe    Kind = "pipe"
	Queue   Kind = "queue"
)

// An Arg is one argument of a launch. Its kind decides which fields count.
type Arg struct {
	Kind Kind

	// The contents are Data unless it is nil, else the file at Path, else Size zeros.
	Data []byte
	Path string
	Size int64
	// Type is that of the contents, if they were given with one.
	Type Type

	// Part is set for a buffer that lies in another argument. Size is then its length, or toTheEnd.
	Part *Place
	// Addresses are written over the contents.
	Addresses []Address

	// Bound says that a Vulkan resource is named.
	Bound        bool
	Set, Binding uint32

	// Of an image, spelt as in the lists below.
	Dim, Order, Channel string
	Extent              [3]uint64

	// Of a sampler.
	Normalized         bool
	Addressing, Filter string

	// Of a pipe; 0 for the default.
	PacketSize, Capacity int64
}

// toTheEnd is the size of a part that ends where its buffer does.
const toTheEnd = -1

// A Place is a byte of an argument that is memory.
type Place struct {
	Of     int // the index of the argument
	Offset int64
}

// An Address is a pointer in the contents of an argument.
type Address struct {
	At int64 // the offset of the pointer itself
	Place
}

var (
	dims   = []string{"1d", "1d_array", "1d_buffer", "2d", "2d_array", "3d"}
	orders = []string{
		"R", "A", "RG", "RA", "RGB", "RGBA", "BGRA", "ARGB", "INTENSITY", "LUMINANCE", "Rx", "RGx", "RGBx",
		"DEPTH", "DEPTH_STENCIL", "sRGB", "sRGBx", "sRGBA", "sBGRA", "ABGR",
	}
	channels = []string{
		"SNORM_INT8", "SNORM_INT16", "UNORM_INT8", "UNORM_INT16", "UNORM_SHORT_565", "UNORM_SHORT_555",
		"UNORM_INT_101010", "SIGNED_INT8", "SIGNED_INT16", "SIGNED_INT32", "UNSIGNED_INT8", "UNSIGNED_INT16",
		"UNSIGNED_INT32", "HALF_FLOAT", "FLOAT", "UNORM_INT24", "UNORM_INT_101010_2",
	}
	// In the order of [nir.Addressing] and [nir.Filter].
	addressings = []string{"none", "clamp_to_edge", "clamp", "repeat", "mirrored_repeat"}
	filters     = []string{"nearest", "linear"}
)
