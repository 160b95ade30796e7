package openclc

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A variable is how a variable of the IR is declared.
type variable struct {
	name string
	// typ is its type in C. Where C cannot declare or initialize its own, that is an array of words.
	typ *nir.Type
	// external says that it is not static: a linker looks for it, or it is used before it is defined.
	external bool
	defined  bool
}

func isProgramScope(v *nir.Variable) bool { return v.Mode&(nir.ModeGlobal|nir.ModeConstant) != 0 }

func isKernelScope(v *nir.Variable) bool { return v.Mode&(nir.ModeShared|nir.ModePrivate) != 0 }

func initOf(v *nir.Variable) *nir.Constant {
	if v.Init == nil {
		return &nir.Constant{}
	}
	return v.Init
}

// programVariable returns a variable of the program's scope, which will be defined.
func (f *file) programVariable(v *nir.Variable) variable {
	if _, named := f.variables[v]; !named {
		if v.Linkage == nir.Import {
			f.fail(nir.ErrInvalid, fmt.Sprintf("unresolved variable %q", v.Name))
		}
		if v.Mode == nir.ModeGlobal {
			f.need(globalVariables)
		}
		f.nameVariable(v, f.names.claim("variable", v.Name), false)
	}
	return f.variables[v]
}

func (f *file) nameVariable(v *nir.Variable, name string, external bool) {
	f.variables[v] = variable{name: name, typ: f.declaredType(v), external: external}
	f.undefined = append(f.undefined, v)
}

// declaredType returns the type of v if C can declare it with its first content, and else as many words.
func (f *file) declaredType(v *nir.Variable) *nir.Type {
	if f.layoutOf(v.Type).exists() && (v.Init == nil || f.newInitializer(v).fits(v.Type, 0)) {
		return v.Type
	}
	unit := int64(1)
	if len(initOf(v).Relocs) > 0 {
		unit = int64(f.PointerBits / 8)
	}
	words := nir.ArrayType(nir.IntType(8*int(unit)), max(1, (v.Type.Size()+unit-1)/unit), 0)
	switch {
	case !f.layoutOf(words).exists():
		f.refuse(fmt.Sprintf("a variable as large as %q", v.Name))
	case !f.newInitializer(v).fits(words, 0):
		f.refuse(fmt.Sprintf("the unaligned address in the first content of %q", v.Name))
	}
	return words
}

// declareVariable returns the declaration of v, without its address space.
func (f *file) declareVariable(v *nir.Variable, as variable) string {
	text := f.layoutOf(as.typ).declare(as.name)
	if v.Alignment() > as.typ.Align() {
		text += " __attribute__((aligned(" + strconv.Itoa(v.Alignment()) + ")))"
	}
	return text
}

// defineVariables writes the variables of the program's scope, and those that they point to.
func (f *file) defineVariables() {
	f.at = nir.Value{}
	for len(f.undefined) > 0 && f.err == nil {
		v := f.undefined[0]
		f.undefined = f.undefined[1:]
		f.in = v.Name
		if v.Mode == nir.ModeGlobal {
			f.need(globalVariables)
		}
		if v.Linkage == nir.Import {
			f.announce(v)
			continue
		}
		content := f.newInitializer(v).text(f.variables[v].typ, 0)
		as := f.variables[v]
		storage := "static "
		if as.external {
			storage = ""
		}
		fmt.Fprintf(&f.data, "%s%s %s = %s;\n", storage, spaceName(v.Mode), f.declareVariable(v, as), content)
		as.defined = true
		f.variables[v] = as
	}
}

// announce declares a variable that is defined later or elsewhere.
func (f *file) announce(v *nir.Variable) {
	as := f.variables[v]
	as.external = true
	f.variables[v] = as
	if f.once("extern " + as.name) {
		fmt.Fprintf(&f.data, "extern %s %s;\n", spaceName(v.Mode), f.declareVariable(v, as))
	}
}

// An initializer writes the first content of a variable as a value of some type. It leaves out
// the zeros at the end, so its work is in proportion to the content and not to the type.
type initializer struct {
	*file
	bytes  []byte
	relocs []nir.Reloc // by offset; those that have not been passed
}

func (f *file) newInitializer(v *nir.Variable) *initializer {
	content := initOf(v)
	byOffset := func(a, b nir.Reloc) int { return cmp.Compare(a.Offset, b.Offset) }
	return &initializer{f, bytes.TrimRight(content.Bytes, "\x00"), slices.SortedFunc(slices.Values(content.Relocs), byOffset)}
}

func (in *initializer) isZeroFrom(offset int64) bool {
	return offset >= int64(len(in.bytes)) && len(in.relocs) == 0
}

// isBlank reports whether the bytes from start to end are zeros, and none is part of an address.
func (in *initializer) isBlank(start, end int64) bool {
	size := int64(len(in.bytes))
	nonzero := func(b byte) bool { return b != 0 }
	return !slices.ContainsFunc(in.bytes[min(start, size):min(end, size)], nonzero) && (len(in.relocs) == 0 || in.relocs[0].Offset >= end)
}

func (in *initializer) bitsAt(offset, size int64) (bits uint64) {
	for i := offset; i < min(offset+size, int64(len(in.bytes))); i++ {
		bits |= uint64(in.bytes[i]) << (8 * (i - offset))
	}
	return bits
}

// takeReloc passes the address that fills a scalar, if there is one.
func (in *initializer) takeReloc(t *nir.Type, offset int64) (reloc nir.Reloc, ok bool) {
	if len(in.relocs) == 0 || in.relocs[0].Offset != offset || in.stored(t) != in.address() {
		return reloc, false
	}
	reloc = in.relocs[0]
	in.relocs = in.relocs[1:]
	return reloc, true
}

// part returns the type and the offset of the i'th field, element or lane of t.
func part(t *nir.Type, i int64) (*nir.Type, int64) {
	if t.Kind() == nir.KindStruct {
		return t.Fields()[i].Type, t.Fields()[i].Offset
	}
	return t.Elem(), i * t.Stride()
}

func numParts(t *nir.Type) int64 { return max(t.Len(), int64(len(t.Fields()))) }

// fits reports whether an object of type t can be given the content at offset. It cannot if that
// has data in padding, an address in another type, or a float that no literal spells.
func (in *initializer) fits(t *nir.Type, offset int64) bool {
	if numParts(t) == 0 {
		if _, ok := in.takeReloc(t, offset); ok {
			return true
		}
		bits, size := in.bitsAt(offset, t.Size()), t.Shape().Bits()
		spelled := in.stored(t).class != floating || bits == 0 || size > 16 && isFinite(bits, size)
		return spelled && (len(in.relocs) == 0 || in.relocs[0].Offset >= offset+t.Size())
	}
	end := offset
	for i := int64(0); i < numParts(t) && !in.isZeroFrom(end); i++ {
		typ, at := part(t, i)
		if !in.isBlank(end, offset+at) || !in.fits(typ, offset+at) {
			return false
		}
		end = offset + at + typ.Size()
	}
	return in.isBlank(end, offset+t.Size())
}

// text returns the content at offset as the initializer of a type that it fits.
func (in *initializer) text(t *nir.Type, offset int64) string {
	var out strings.Builder
	in.write(&out, t, offset)
	return out.String()
}

func (in *initializer) write(out *strings.Builder, t *nir.Type, offset int64) {
	const perLine = 8
	switch {
	case numParts(t) == 0:
		out.WriteString(in.scalar(t, offset))
	case t.Kind() == nir.KindVector:
		lanes := make([]expr, t.Len())
		for i := range lanes {
			lanes[i].text = in.scalar(t.Elem(), offset+int64(i)*t.Stride())
		}
		out.WriteString(in.vector(in.stored(t), lanes).text)
	default:
		out.WriteString("{")
		for i := range numParts(t) {
			typ, at := part(t, i)
			if i > 0 && in.isZeroFrom(offset+at) {
				break
			}
			if i > 0 {
				out.WriteString(",")
			}
			switch {
			case i%perLine == 0 && numParts(t) > perLine && !in.isZeroFrom(offset+at):
				out.WriteString("\n\t")
			case i > 0:
				out.WriteString(" ")
			}
			if t.Kind() == nir.KindStruct {
				out.WriteString("." + fieldName(int(i)) + " = ")
			}
			in.write(out, typ, offset+at)
		}
		out.WriteString("}")
	}
}

func (in *initializer) scalar(t *nir.Type, offset int64) string {
	if reloc, ok := in.takeReloc(t, offset); ok {
		return in.addressOf(reloc)
	}
	bits, stored := in.bitsAt(offset, t.Size()), in.stored(t)
	switch {
	case bits == 0:
		return "0"
	case stored.class == floating:
		return floatText(bits, stored.bits())
	}
	return integerText(stored, bits)
}

func (in *initializer) addressOf(reloc nir.Reloc) string {
	if reloc.Func != nil {
		return strconv.FormatInt(in.addresses[reloc.Func], 10)
	}
	if !isProgramScope(reloc.Var) {
		in.refuse(fmt.Sprintf("the address of %q in a variable's first content", reloc.Var.Name))
		return "0"
	}
	target := in.programVariable(reloc.Var)
	if !target.defined {
		in.announce(reloc.Var)
	}
	p := in.cast(in.pointerTo(reloc.Var.Mode, in.byteName()), expr{text: target.name, place: true})
	if reloc.Addend != 0 {
		p = binary(p.typ, p, "+", in.literal(scalarOf(signed, in.PointerBits), uint64(reloc.Addend)))
	}
	p.typ.generic = reloc.Generic
	return in.bitsOf(p).String()
}
