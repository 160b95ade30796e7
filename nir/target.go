package nir

// A Target says what a device can do, as its driver would fill it in. The zero Target has every
// feature, a fused multiply-add, denormals and printf, and asks for no lowering.
type Target struct {
	// Lacks lists what the device does not have. A kernel that reaches any of it is refused.
	Lacks Features
	// NoPrintf makes printf print nothing and return -1.
	NoPrintf bool
	// NoFMA says that the device cannot fuse a float multiply-add, so that fma is computed in
	// software and mad is a multiplication and an addition.
	NoFMA bool
	// FlushDenormals says that float arithmetic takes denormals for zero.
	FlushDenormals bool
	// DynamicStackBytes is the private memory that a function with variable-length arrays gets
	// for them; 0 means 16 KiB. An array that does not fit is out of bounds.
	DynamicStackBytes int64
	// MaxWorkgroupItems is the most work-items that a work-group has, which bounds their ids; 0 means 65,536.
	MaxWorkgroupItems uint32
	// Registers is how many 32-bit registers a work-item should make do with; 0 means 128.
	Registers uint32
	// Math chooses between ALU ops and the library where either would do.
	Math MathOptions
	// Accuracy lets the math library use the device's approximate ops.
	Accuracy Accuracy
	// Addresses says how derefs are lowered.
	Addresses AddressFormats
	// Memory says which loads and stores the back end takes.
	Memory MemoryLimits
	// Lower lists what the back end wants rewritten into simpler instructions.
	Lower Lowerings
}

// Features is a set of optional abilities of a device.
type Features uint32

// The features.
const (
	FeatureFP16 Features = 1 << iota // arithmetic on half; loading and storing it needs no feature
	FeatureFP64
	FeatureInt64
	FeatureInt64Atomics
	FeatureFloatAtomics
	FeatureImages
	FeatureGenericPointers
	FeatureSubgroups
	FeatureWorkgroupCollectives
	FeaturePipes
	FeatureDeviceEnqueue
	FeatureFunctionPointers
)

var featuresEnum = enum{set: true, names: []string{
	"fp16", "fp64", "int64", "int64-atomics", "float-atomics", "images", "generic-pointers", "subgroups",
	"workgroup-collectives", "pipes", "device-enqueue", "function-pointers",
}}

// String returns the features' names, joined by "|".
func (f Features) String() string { return featuresEnum.format(uint32(f)) }
