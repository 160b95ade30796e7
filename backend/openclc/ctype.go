package openclc

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A ctype is the type that a value has in C. In the IR it has only a shape, so any two ctypes of
// one shape hold the same bits, and [file.as] goes from one to the other.
type ctype struct {
	class class
	shape nir.Shape

	// space is where a pointer points in C. Generic says that the IR sees a generic pointer, which
	// in C may be known to point into one space.
	space   nir.Mode
	generic bool
	// name is the type that a pointer points to, or the IR's name for the type of a handle.
	name string
}

type class uint8

const (
	unknown class = iota
	unsigned
	signed
	floating
	truth // a bool, or a vector of ints that are 0 or -1
	pointer
	handle // an image or a sampler
)

func typeOf(c class, shape nir.Shape) ctype {
	if shape.Bits() == 1 {
		c = truth
	}
	return ctype{class: c, shape: shape}
}

func scalarOf(c class, bits int) ctype { return typeOf(c, nir.ShapeOf(bits, 1)) }

func (t ctype) bits() int      { return t.shape.Bits() }
func (t ctype) lanes() int     { return t.shape.Lanes() }
func (t ctype) isVector() bool { return t.lanes() > 1 }

func (t ctype) withLanes(n int) ctype {
	t.shape = nir.ShapeOf(t.bits(), n)
	return t
}

// resized returns a number type with the lanes of t.
func (t ctype) resized(c class, bits int) ctype { return typeOf(c, nir.ShapeOf(bits, t.lanes())) }

// paddedLanes returns the length of the shortest vector of OpenCL C that holds n lanes.
func paddedLanes(n int) int {
	if n == 3 {
		return n
	}
	return 1 << bits.Len(uint(n-1))
}

// laneSuffix returns what follows the name of a scalar type in that of a vector.
func laneSuffix(n int) string {
	if n == 1 {
		return ""
	}
	return strconv.Itoa(paddedLanes(n))
}

// spell returns the name of t, and needs the features that it takes.
func (f *file) spell(t ctype) string {
	switch {
	case t.class == handle:
		return f.spellHandle(t.name)
	case f.isTagged(t):
		return f.spell(f.address())
	case t.class == pointer:
		return f.qualify(t.space, t.name) + " *"
	case t.class == truth && !t.isVector():
		return "bool"
	case t.class == truth:
		return "int" + laneSuffix(t.lanes())
	}
	return f.spellScalar(t.class, t.bits()) + laneSuffix(t.lanes())
}

func (f *file) spellScalar(c class, size int) string {
	switch {
	case c == floating && size == 16:
		f.need(fp16)
		return "half"
	case c == floating && size == 32:
		return "float"
	case c == floating:
		f.need(fp64)
		return "double"
	case size == 64:
		f.need(int64s)
	}
	name := [...]string{"uchar", "ushort", "uint", "ulong"}[bits.TrailingZeros(uint(size/8))]
	if c == signed {
		return name[1:]
	}
	return name
}

// qualify puts the address space before a type. The generic one is the default where there is one.
func (f *file) qualify(space nir.Mode, typ string) string {
	if space == nir.ModeGeneric {
		f.need(genericSpace)
		return typ
	}
	return spaceName(space) + " " + typ
}

func spaceName(space nir.Mode) string {
	switch space {
	case nir.ModeFunction:
		return "private"
	case nir.ModeShared:
		return "local"
	}
	return space.String()
}

// pointerTo returns the type of a pointer of the IR. All that a work-item has to itself is private.
func (f *file) pointerTo(mode nir.Mode, pointee string) ctype {
	t := ctype{class: pointer, shape: nir.ShapeOf(f.PointerBits, 1), space: mode, generic: mode == nir.ModeGeneric, name: pointee}
	switch mode {
	case nir.ModePrivate, nir.ModeKernelInput, nir.ModeCode:
		t.space = nir.ModeFunction
	case nir.ModeFunction, nir.ModeShared, nir.ModeGlobal, nir.ModeConstant, nir.ModeGeneric:
	default:
		f.refuse("Vulkan's " + mode.String() + " memory")
	}
	return t
}

func (t ctype) pointingTo(name string) ctype {
	t.name = name
	return t
}

// address returns the integer type of a pointer's bits.
func (f *file) address() ctype { return scalarOf(unsigned, f.PointerBits) }

// stored returns the type in which a scalar or vector lies in memory. A pointer lies there as an
// integer, as a device's own pointers into some spaces may be narrower than the module's.
func (f *file) stored(t *nir.Type) ctype {
	switch t.Scalar().Kind() {
	case nir.KindBool:
		return typeOf(unsigned, nir.ShapeOf(8, t.Shape().Lanes()))
	case nir.KindFloat:
		return f.float(t.Shape())
	}
	return typeOf(unsigned, t.Shape())
}

// float returns the type that holds floats of a shape: integers, if nothing can be computed with them.
func (f *file) float(shape nir.Shape) ctype {
	if shape.Bits() == 16 && !f.half || shape.Bits() == 64 && !f.has[fp64] {
		return typeOf(unsigned, shape)
	}
	return typeOf(floating, shape)
}

// passed returns the type of a parameter or a result. Pointee is what a pointer is used as, or nil.
func (f *file) passed(t, pointee *nir.Type) ctype {
	switch {
	case isHandle(t):
		return ctype{class: handle, shape: t.Shape(), name: t.Name()}
	case t.Kind() == nir.KindPointer:
		return f.pointerTo(t.Mode(), f.pointeeName(pointee))
	case t.Scalar().Kind() == nir.KindInt:
		return typeOf(signed, t.Shape())
	case t.Scalar().Kind() == nir.KindBool:
		return typeOf(truth, t.Shape())
	}
	return f.stored(t)
}

// isHandle reports whether t is an image or a sampler. Other opaque types are only bits here.
func isHandle(t *nir.Type) bool {
	return t.Kind() == nir.KindOpaque && (strings.HasPrefix(t.Name(), "image") || strings.HasPrefix(t.Name(), "sample"))
}
