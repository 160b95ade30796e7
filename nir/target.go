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
	// If it is stated, the preset "gpu" rematerializes to come closer to it.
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
	// LowerOps lists single ALU ops that the back end wants expressed by others.
	LowerOps OpSet
	// VectorOps lists the ALU ops that the pass "scalarize" leaves as vectors.
	VectorOps VectorOps
	// ScalarBuiltins turns a call that stays unresolved, of a math function on vectors, into a call for each lane.
	ScalarBuiltins bool
	// UniformWorkgroups promises that the size of every range is a multiple of that of its work-groups.
	UniformWorkgroups bool
	// NoGlobalOffset promises that every range starts at 0.
	NoGlobalOffset bool
}

// Normalized returns t with the choices for the math library made to agree with LowerOps, so
// that the library does without an op rather than have it emulated.
func (t Target) Normalized() Target {
	t.NoFMA = t.NoFMA || t.LowerOps.Has(FFma, 32)
	if t.LowerOps.Has(Ldexp, 32) {
		t.Math &^= NativeLdexp
	}
	unlessLowered := func(op Op, ulps uint8) uint8 {
		if t.LowerOps.Has(op, 32) {
			return 0
		}
		return ulps
	}
	t.Accuracy = Accuracy{
		Exp2: unlessLowered(FExp2, t.Accuracy.Exp2), Log2: unlessLowered(FLog2, t.Accuracy.Log2),
		Rcp: unlessLowered(FRcp, t.Accuracy.Rcp), Rsq: unlessLowered(FRsq, t.Accuracy.Rsq),
	}
	return t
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
