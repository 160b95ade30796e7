package nir

// A Builtin marks a declaration as one of the math library's, and says which forms of the function
// will do. The translator gives it to the functions that instructions call. The linker looks for such
// a function in the library alone, so a program's own function of that name never takes its place.
type Builtin uint8

// The marks. A declaration that has any of them has [BuiltinLibrary].
const (
	// BuiltinLibrary alone asks for OpenCL's full profile, with every edge case.
	BuiltinLibrary Builtin = 1 << iota
	// BuiltinRelaxed allows the errors of OpenCL's table for unsafe math optimizations.
	BuiltinRelaxed
	// BuiltinHalf allows the errors of half_sin and its kin: 8192 ULP.
	BuiltinHalf
	// BuiltinFinite promises that no operand or result is NaN or infinite.
	BuiltinFinite
)

var builtinEnum = enum{set: true, names: []string{"library", "relaxed", "half", "finite"}}

// String returns the marks' names, joined by "|".
func (b Builtin) String() string { return builtinEnum.format(uint32(b)) }
