package nir

import (
	"math/bits"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/internal/numeric"
)

// A Type describes an object in memory, with its layout. Types never change, so shaders may
// share them. Pointers do not know what they point to, so no type contains itself.
type Type struct {
	kind   Kind
	shape  Shape // zero for arrays and structs
	code   uint8 // its place in predeclared, or 0
	mode   Mode  // of a pointer
	align  int32
	depth  int32 // of nested arrays and structs
	size   int64
	len    int64
	stride int64
	elem   *Type
	name   string
	fields []Field

	fingerprint fingerprint
}

// Kind tells the sorts of [Type] apart.
type Kind uint8

// The kinds of type.
const (
	KindBool Kind = iota + 1 // one byte in memory, one bit as a value
	KindInt                  // without signedness, which belongs to the ops
	KindFloat
	KindPointer
	KindOpaque // the handle of an image, sampler, event or the like
	KindVector
	KindArray
	KindStruct
)

// A Field is one member of a struct.
type Field struct {
	Name   string // may be empty
	Type   *Type
	Offset int64
}

// maxSize is where sizes saturate, so that layout never overflows.
const maxSize = 1 << 60

// predeclared holds, after a gap, 16 widths of each of 8 scalars, then 2 sizes of pointer for each mode.
var predeclared [numPredeclared]Type

const (
	firstPointer   = 1 + 8*MaxLanes
	numModes       = 13
	numPredeclared = firstPointer + 2*numModes
)

func init() {
	code := uint8(1)
	add := func(t Type) {
		t.code = code
		t.align = int32(t.size)
		predeclared[code] = t
		code++
	}
	for i, size := range []uint8{1, 8, 16, 32, 64, 16, 32, 64} {
		scalar := &predeclared[code]
		add(Type{kind: KindBool + Kind((i+3)/4), shape: Shape{size, 1}, size: int64(size+7) / 8})
		for lanes := 2; lanes <= MaxLanes; lanes++ {
			add(vectorType(scalar, lanes))
		}
	}
	for mode := range numModes {
		add(Type{kind: KindPointer, shape: Shape{32, 1}, size: 4, mode: 1 << mode})
		add(Type{kind: KindPointer, shape: Shape{64, 1}, size: 8, mode: 1 << mode})
	}
}

func scalarType(i int) *Type { return &predeclared[1+i*MaxLanes] }

func log2(n int) int { return bits.Len(uint(n)) - 1 }

// BoolType returns the type of a truth value.
func BoolType() *Type { return scalarType(0) }

// IntType returns the integer type of 8, 16, 32 or 64 bits.
func IntType(bits int) *Type {
	require(ClassInt.admits(ShapeOf(bits, 1).bits), "no integer type has that size")
	return scalarType(log2(bits) - 2)
}

// FloatType returns the floating-point type of 16, 32 or 64 bits.
func FloatType(bits int) *Type {
	require(ClassFloat.admits(ShapeOf(bits, 1).bits), "no floating-point type has that size")
	return scalarType(log2(bits) + 1)
}

// PointerType returns the type of a 32- or 64-bit pointer into one address space.
func PointerType(mode Mode, bits int) *Type {
	require(mode.single() && (bits == 32 || bits == 64), "no pointer type has that mode and size")
	return &predeclared[firstPointer+2*log2(int(mode))+bits/64]
}

// OpaqueType returns the type of a 32- or 64-bit handle, named like "image2d_ro_t" or "event_t".
func OpaqueType(name string, bits int) *Type {
	require(bits == 32 || bits == 64, "no handle has that size")
	t := &Type{kind: KindOpaque, shape: ShapeOf(bits, 1), size: int64(bits / 8), align: int32(bits / 8), name: name}
	return t.sealed()
}

// ShapeType returns the boolean or integer scalar or vector type whose values have shape s.
func ShapeType(s Shape) *Type {
	if s.bits == 1 {
		return VectorType(BoolType(), s.Lanes())
	}
	return VectorType(IntType(s.Bits()), s.Lanes())
}

// VectorType returns the type of 1 to 16 lanes of a scalar; one lane is the scalar itself. As in
// OpenCL, size and alignment are those of the next power of two, so three lanes take the room of four.
func VectorType(elem *Type, lanes int) *Type {
	require(elem.shape.lanes == 1 && lanes >= 1 && lanes <= MaxLanes, "no vector type has that element and length")
	switch {
	case lanes == 1:
		return elem
	case elem.kind <= KindFloat:
		return &predeclared[int(elem.code)+lanes-1]
	}
	return new(vectorType(elem, lanes)).sealed()
}

func vectorType(elem *Type, lanes int) Type {
	size := elem.size << bits.Len(uint(lanes-1))
	return Type{
		kind: KindVector, shape: Shape{elem.shape.bits, uint8(lanes)}, size: size, align: int32(size),
		len: int64(lanes), stride: elem.size, elem: elem,
	}
}

// ArrayType returns the type of length elements that lie stride bytes apart. Stride 0 means the
// element's size, and length 0 that the length is known only at run time.
func ArrayType(elem *Type, length, stride int64) *Type {
	require(length >= 0 && stride >= 0, "an array's length or stride is negative")
	if stride == 0 {
		stride = elem.size
	}
	t := &Type{kind: KindArray, size: maxSize, align: elem.align, depth: elem.depth + 1, len: length, stride: stride, elem: elem}
	if high, size := bits.Mul64(uint64(length), uint64(stride)); high == 0 && size < maxSize {
		t.size = int64(size)
	}
	return t.sealed()
}

// StructType lays fields out as C does, or without padding if packed. It keeps fields, and sets their offsets.
func StructType(name string, fields []Field, packed bool) *Type {
	size, alignment := int64(0), 1
	for i, field := range fields {
		if !packed {
			size = numeric.AlignUp(size, field.Type.Align())
			alignment = max(alignment, field.Type.Align())
		}
		fields[i].Offset = size
		size = min(size+field.Type.size, maxSize)
	}
	return ExplicitStructType(name, fields, numeric.AlignUp(size, alignment), alignment)
}

// ExplicitStructType returns a struct type with the given offsets, size and alignment. It keeps fields.
func ExplicitStructType(name string, fields []Field, size int64, align int) *Type {
	require(size >= 0 && align > 0 && align <= 1<<30 && align&(align-1) == 0, "no struct has that size and alignment")
	t := &Type{kind: KindStruct, size: min(size, maxSize), align: int32(align), depth: 1, name: name, fields: fields}
	for _, field := range fields {
		t.depth = max(t.depth, field.Type.depth+1)
	}
	return t.sealed()
}

// Kind returns what sort of type t is.
func (t *Type) Kind() Kind { return t.kind }

// Shape returns the shape of t's values, or the zero Shape for an aggregate.
func (t *Type) Shape() Shape { return t.shape }

// IsAggregate reports whether t is an array or a struct. These live only in memory.
func (t *Type) IsAggregate() bool { return t.kind >= KindArray }

// Size returns the bytes that an object takes, padding included. It saturates at 2^60.
func (t *Type) Size() int64 { return t.size }

// Align returns the alignment of an object in bytes.
func (t *Type) Align() int { return int(t.align) }

// Depth returns how deeply arrays and structs nest in t: 0 if t is neither.
func (t *Type) Depth() int { return int(t.depth) }

// Elem returns the element type of a vector or array, or nil.
func (t *Type) Elem() *Type { return t.elem }

// Scalar returns the element type of a vector, and any other type as it is.
func (t *Type) Scalar() *Type {
	if t.kind == KindVector {
		return t.elem
	}
	return t
}

// Len returns the number of elements of a vector or array.
func (t *Type) Len() int64 { return t.len }

// Stride returns the bytes from one element of a vector or array to the next.
func (t *Type) Stride() int64 { return t.stride }

// Fields returns the fields of a struct. The caller must not change them.
func (t *Type) Fields() []Field { return t.fields }

// Mode returns the address space of a pointer.
func (t *Type) Mode() Mode { return t.mode }

// Name returns the name of a struct or opaque type, which may be empty.
func (t *Type) Name() string { return t.name }

var scalarNames = [...]string{"bool", "char", "short", "int", "long", "half", "float", "double"}

// String names t for a message, much as OpenCL C would. It does not spell out a struct's fields.
func (t *Type) String() string {
	switch t.kind {
	case KindPointer:
		return "ptr<" + t.mode.String() + ">"
	case KindOpaque:
		return t.name
	case KindVector:
		return t.elem.String() + strconv.FormatInt(t.len, 10)
	case KindArray:
		var lengths strings.Builder
		for ; t.kind == KindArray; t = t.elem {
			lengths.WriteString("[" + strconv.FormatInt(t.len, 10) + "]")
		}
		return t.String() + lengths.String()
	case KindStruct:
		return strings.TrimSpace("struct " + t.name)
	}
	return scalarNames[t.code/MaxLanes]
}

// single reports whether m is exactly one address space.
func (m Mode) single() bool { return m != 0 && m&(m-1) == 0 && m < 1<<numModes }
