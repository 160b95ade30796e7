package openclc

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A layout is how C declares a type of memory, with the same size, alignment and offsets. Some
// types have none, such as an array with gaps or an empty struct. They are addressed in bytes.
type layout struct {
	base string // the name of the type, or for an array that of its innermost element; empty if there is none
	dims string // of an array, like "[8][32]"
}

// maxTypeDepth bounds the recursion over types.
const maxTypeDepth = 24

func (l layout) exists() bool { return l.base != "" }

// declare returns the declaration of an object.
func (l layout) declare(name string) string { return l.base + " " + name + l.dims }

func (f *file) layoutOf(t *nir.Type) layout {
	l, known := f.layouts[t]
	if known {
		return l
	}
	switch {
	case t.Size() == 0 || t.Depth() > maxTypeDepth || t.Size() >= 1<<(min(f.PointerBits, 48)-1):
	case t.Kind() == nir.KindStruct:
		l.base = f.declareStruct(t)
	case t.Kind() != nir.KindArray:
		l.base = f.aliasing(f.stored(t), 0)
	case t.Stride() == t.Elem().Size():
		l = f.layoutOf(t.Elem())
		l.dims = "[" + strconv.FormatInt(t.Len(), 10) + "]" + l.dims
	}
	f.layouts[t] = l
	return l
}

// aliasing returns a name for a number type by which it may alias any other. An alignment other
// than zero replaces the type's own.
func (f *file) aliasing(t ctype, align int) string {
	plain := f.spell(t)
	name, attributes := "any_"+plain, "may_alias"
	if align != 0 {
		name += "_align" + strconv.Itoa(align)
		attributes += ", aligned(" + strconv.Itoa(align) + ")"
	}
	if f.once(name) {
		fmt.Fprintf(&f.types, "typedef %s __attribute__((%s)) %s;\n", plain, attributes, name)
	}
	return name
}

// byteName returns the type that a pointer has if nothing better is known.
func (f *file) byteName() string { return f.layoutOf(nir.IntType(8)).base }

// pointeeName returns the type that C sees behind a pointer to t, which may be nil.
func (f *file) pointeeName(t *nir.Type) string {
	if t == nil || !f.layoutOf(t).exists() {
		return f.byteName()
	}
	l := f.layoutOf(t)
	if l.dims == "" {
		return l.base
	}
	if f.arrays[l] == "" {
		f.arrays[l] = "nir_array" + strconv.Itoa(len(f.arrays)+1)
		fmt.Fprintf(&f.types, "typedef %s;\n", l.declare(f.arrays[l]))
	}
	return f.arrays[l]
}

// declareStruct returns the name of a new struct type, or nothing if C cannot have its layout.
// A struct that C would lay out otherwise is packed, with its padding spelled out.
func (f *file) declareStruct(t *nir.Type) string {
	natural := hasNaturalLayout(t)
	var members strings.Builder
	end := int64(0)
	pad := func(to int64) {
		if !natural && to > end {
			fmt.Fprintf(&members, "\t%s pad%d[%d];\n", f.byteName(), end, to-end)
		}
	}
	for i, field := range t.Fields() {
		l := f.layoutOf(field.Type)
		if !l.exists() || field.Offset < end {
			return ""
		}
		pad(field.Offset)
		fmt.Fprintf(&members, "\t%s;\n", l.declare(fieldName(i)))
		end = field.Offset + field.Type.Size()
	}
	if end == 0 || end > t.Size() || t.Size()%int64(t.Align()) != 0 {
		return ""
	}
	pad(t.Size())
	attributes := "may_alias"
	if !natural {
		attributes += fmt.Sprintf(", packed, aligned(%d)", t.Align())
	}
	// LLVM names a struct "struct.point". A tag cannot be hidden by a variable, as a typedef can.
	name := "struct " + f.names.claim("struct", strings.TrimPrefix(t.Name(), "struct."))
	fmt.Fprintf(&f.types, "%s {\n%s} __attribute__((%s));\n", name, &members, attributes)
	return name
}

func fieldName(i int) string { return "f" + strconv.Itoa(i) }

func hasNaturalLayout(t *nir.Type) bool {
	natural := nir.StructType("", append([]nir.Field(nil), t.Fields()...), false)
	for i, field := range natural.Fields() {
		if field.Offset != t.Fields()[i].Offset {
			return false
		}
	}
	return natural.Size() == t.Size() && natural.Align() == t.Align()
}

// blockName returns a struct type of that size and alignment, in which every byte counts.
func (f *file) blockName(size int64, align int) string {
	unit := unitOf(size, align)
	name := fmt.Sprintf("nir_bytes%d_align%d", size, align)
	if f.once(name) {
		words := f.aliasing(scalarOf(unsigned, 8*unit), 0)
		fmt.Fprintf(&f.types, "typedef struct __attribute__((may_alias, aligned(%d))) { %s words[%d]; } %s;\n", align, words, size/int64(unit), name)
	}
	return name
}

// unitOf returns the bytes of the widest word, up to an int, that memory of a size and an alignment is made of.
func unitOf(size int64, align int) int { return min(4, commonAlign(size, align)) }

// commonAlign returns the greatest alignment, up to the given one, that size is a multiple of.
func commonAlign(size int64, align int) int {
	for size%int64(align) != 0 {
		align /= 2
	}
	return align
}
