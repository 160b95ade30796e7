package openclc

import (
	"cmp"
	"fmt"

	"github.com/spv2nir/spv2nir/nir"
)

func (w *body) deref(v nir.Value) expr {
	t := w.valueTypes[v.ID()]
	switch v.Op() {
	case nir.DerefVar:
		return w.variable(v.Var())
	case nir.DerefCast:
		return w.operand(t, v.Src(0))
	case nir.DerefConvert:
		p := w.value(v.Src(0))
		if !t.generic {
			return w.fromGeneric(t, p)
		}
		p.typ.generic = true
		return p
	case nir.DerefStruct:
		return w.field(v, w.parent(v))
	}
	return w.element(v, w.parent(v))
}

func (w *body) variable(v *nir.Variable) expr {
	if isProgramScope(v) {
		return w.placeOf(v, w.programVariable(v))
	}
	return w.places[v]
}

// parent returns the pointer that a deref starts from, in the address space that the deref has in C.
func (w *body) parent(v nir.Value) expr {
	return w.operand(w.valueTypes[v.ID()].pointingTo(w.pointeeName(v.Src(0).Type())), v.Src(0))
}

// genericType returns the type of a value as a generic pointer.
func (w *body) genericType(v nir.Value) ctype {
	if t := w.valueTypes[v.ID()]; t.class == pointer {
		return t
	}
	return w.pointerTo(nir.ModeGeneric, w.byteName())
}

func (w *body) field(v nir.Value, parent expr) expr {
	holder := v.Src(0).Type()
	field := holder.Fields()[v.Field()]
	if w.isTagged(parent.typ) || !w.layoutOf(holder).exists() {
		return w.advance(parent, w.literal(w.address(), uint64(field.Offset)))
	}
	t := parent.typ.pointingTo(w.pointeeName(field.Type))
	if parent.place {
		return expr{text: parent.pointee().within(postfix) + "." + fieldName(v.Field()), typ: t, place: true}
	}
	return expr{text: parent.within(postfix) + "->" + fieldName(v.Field()), typ: t, place: true}
}

// element serves both the deref of an element and the one that steps over whole objects.
func (w *body) element(v nir.Value, parent expr) expr {
	holder := v.Src(0).Type()
	elem, stride := holder, holder.Size()
	if v.Op() == nir.DerefArray {
		elem, stride = holder.Elem(), holder.Stride()
	}
	if w.isTagged(parent.typ) || !w.layoutOf(elem).exists() || stride != elem.Size() {
		return w.advance(parent, binary(w.address(), w.number(unsigned, v.Src(1)), "*", w.literal(w.address(), uint64(stride))))
	}
	name := w.pointeeName(elem)
	var base expr
	if v.Op() == nir.DerefArray && holder.Kind() == nir.KindArray && w.layoutOf(holder).exists() {
		base = parent.pointee()
	} else {
		base = w.repoint(name, parent)
	}
	return expr{text: base.within(postfix) + "[" + w.index(v.Src(1)) + "]", typ: parent.typ.pointingTo(name), place: true}
}

// index returns a signed subscript. C extends it on its own.
func (w *body) index(v nir.Value) string {
	if n, ok := v.Int(); ok && n == int64(int32(n)) {
		return fmt.Sprint(n)
	}
	extends := v.Op() == nir.I2I || v.Op() == nir.U2U
	if extends && v.Src(0).Bits() < v.Bits() && w.slots[v.ID()].placement == inUser {
		return w.number(conversionClasses[v.Op()].from, v.Src(0)).String()
	}
	return w.number(signed, v).String()
}

// advance returns a pointer to the byte that lies at an offset from p.
func (w *body) advance(p, offset expr) expr {
	p = w.repoint(w.byteName(), p)
	if !w.isTagged(p.typ) {
		offset = w.as(scalarOf(signed, w.PointerBits), offset)
	}
	return binary(p.typ, p, "+", offset)
}

// accessed returns the scalar or vector that a load or a store gets at, through p.
func (w *body) accessed(v nir.Value, p expr) expr {
	t := v.Src(0).Type()
	name := w.pointeeName(t)
	if v.Align() != 0 && v.Align() < t.Align() {
		name = w.aliasing(w.stored(t), v.Align())
	}
	if v.Access()&nir.AccessVolatile != 0 {
		name = "volatile " + name
	}
	object := w.repoint(name, p).pointee()
	object.typ = w.stored(t)
	return object
}

func (w *body) load(v nir.Value) expr {
	if isArgument(v) {
		return w.args[v.Src(0).Var()]
	}
	return w.through(w.value(v.Src(0)), func(p expr) expr { return w.accessed(v, p) })
}

func (w *body) store(v nir.Value) expr {
	value := w.operand(w.stored(v.Src(0).Type()), v.Src(1))
	return w.through(w.writable(v.Src(0)), func(p expr) expr { return assignment(w.accessed(v, p), value) })
}

func (w *body) writable(deref nir.Value) expr {
	p := w.value(deref)
	if p.typ.space == nir.ModeConstant {
		w.refuse("a write to constant memory")
	}
	return p
}

func assignment(object, value expr) expr {
	return expr{text: object.text + " = " + value.String(), prec: conditional}
}

// copy moves a known size as one struct of words, since C need not copy the padding of the IR's
// own type. Any other size is a loop over bytes.
func (w *body) copy(v nir.Value) expr {
	dst, src := v.Src(0), v.Src(1)
	size, known := dst.Type().Size(), true
	if v.Op() == nir.MemcpyDeref {
		size, known = v.Src(2).Int()
	}
	if known && size == 0 {
		return expr{}
	}
	var qualifier string
	if (v.Access()|v.SrcAccess())&nir.AccessVolatile != 0 {
		qualifier = "volatile "
	}
	move := func(to, from expr) expr {
		if !known || size < 0 || size > 1<<30 {
			return w.copyBytes(v, qualifier, to, from)
		}
		align := min(cmp.Or(v.Align(), dst.Type().Align()), cmp.Or(v.SrcAlign(), src.Type().Align()))
		block := qualifier + w.blockName(size, commonAlign(size, align))
		return assignment(w.repoint(block, to).pointee(), w.repoint(block, from).pointee())
	}
	return w.through(w.writable(dst), func(to expr) expr {
		return w.through(w.value(src), func(from expr) expr { return move(to, from) })
	})
}

func (w *body) copyBytes(v nir.Value, qualifier string, to, from expr) expr {
	size := w.literal(w.address(), uint64(v.Src(0).Type().Size()))
	if v.Op() == nir.MemcpyDeref {
		size = w.number(unsigned, v.Src(2))
	}
	to, from = w.repoint(qualifier+w.byteName(), to), w.repoint(qualifier+w.byteName(), from)
	name := identifierLike("copy_" + qualifier + spaceName(from.typ.space) + "_to_" + spaceName(to.typ.space))
	params := w.spell(to.typ) + "to, " + w.spell(from.typ) + "from, size_t size"
	return call(ctype{}, w.helper("void", name, params, "for (size_t i = 0; i < size; i++)\n\tto[i] = from[i];"), to, from, size)
}
