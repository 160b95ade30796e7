// Package clc knows OpenCL C's built-in functions as a linker sees them: their Itanium-mangled
// names, which of them libclc defines, the hooks by which libclc asks about the device, its faults
// with a correction for each, and where it is installed.
package clc

import (
	"strconv"
	"strings"
)

// Base is what a [Type] is made of: a scalar of OpenCL C, or a type known by its name.
type Base uint8

// The base types.
const (
	Void Base = iota
	Bool
	Char
	UChar
	Short
	UShort
	Int
	UInt
	Long
	ULong
	Half
	Float
	Double
	Variadic // the "..." of printf
	Named    // a struct, an enum, an image or the like
)

var bases = [...]struct {
	name, code string
	bits       int
}{
	Void: {"void", "v", 0}, Bool: {"bool", "b", 1},
	Char: {"char", "c", 8}, UChar: {"uchar", "h", 8}, Short: {"short", "s", 16}, UShort: {"ushort", "t", 16},
	Int: {"int", "i", 32}, UInt: {"uint", "j", 32}, Long: {"long", "l", 64}, ULong: {"ulong", "m", 64},
	Half: {"half", "Dh", 16}, Float: {"float", "f", 32}, Double: {"double", "d", 64},
	Variadic: {"...", "z", 0}, Named: {"named", "", 0},
}

// String returns b's name in OpenCL C.
func (b Base) String() string { return bases[b].name }

// Bits returns the size of a number or a bool, and 0 for any other base.
func (b Base) Bits() int { return bases[b].bits }

// IsFloat reports whether b is half, float or double.
func (b Base) IsFloat() bool { return Half <= b && b <= Double }

// IsSigned reports whether b is a signed integer.
func (b Base) IsSigned() bool { return b == Char || b == Short || b == Int || b == Long }

// Space is an address space, numbered as in mangled names.
type Space uint8

// The address spaces.
const (
	Private Space = iota
	Global
	Constant
	Local
	Generic
)

// String returns s's name in OpenCL C.
func (s Space) String() string {
	return [...]string{"private", "global", "constant", "local", "generic"}[s]
}

// A Type is the type of a parameter: a scalar, a vector, a named type or a pointer to one of them.
// No built-in function takes anything more involved. Equal types are ==.
type Type struct {
	Base   Base
	Name   string // of a Named base, as mangled: "memory_order", "ocl_event"
	Lanes  int    // of a vector, and otherwise 0
	Atomic bool

	// Pointer makes this a pointer to the above, which the remaining fields then qualify.
	Pointer         bool
	Space           Space
	Const, Volatile bool
}

// Vector returns the type that has lanes of base. One lane is the scalar.
func Vector(base Base, lanes int) Type {
	if lanes == 1 {
		lanes = 0
	}
	return Type{Base: base, Lanes: lanes}
}

// PointerTo returns the type of a pointer to t, which is not itself a pointer.
func PointerTo(t Type, space Space) Type {
	t.Pointer, t.Space = true, space
	return t
}

// Elem returns what t points to, without qualifiers, or t if it is no pointer.
func (t Type) Elem() Type { return Type{Base: t.Base, Name: t.Name, Lanes: t.Lanes, Atomic: t.Atomic} }

// String spells t in OpenCL C, as in "const global float4*".
func (t Type) String() string {
	name := t.Base.String()
	if t.Base == Named {
		name = t.Name
		if opaque, ok := strings.CutPrefix(name, "ocl_"); ok {
			name = opaque + "_t"
		}
	}
	if t.Lanes != 0 {
		name += strconv.Itoa(t.Lanes)
	}
	if t.Atomic {
		name = "atomic_" + name
	}
	if t.Pointer {
		name = t.Space.String() + " " + name + "*"
	}
	if t.Volatile {
		name = "volatile " + name
	}
	if t.Const {
		name = "const " + name
	}
	return name
}

// A Signature is one overload of a function. Like a mangled name, it does not give the result.
type Signature struct {
	Name   string
	Params []Type
}

// String spells s in OpenCL C, as in "frexp(float4, global int4*)".
func (s Signature) String() string {
	params := make([]string, len(s.Params))
	for i, p := range s.Params {
		params[i] = p.String()
	}
	return s.Name + "(" + strings.Join(params, ", ") + ")"
}
