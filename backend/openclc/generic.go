package openclc

import (
	"strings"

	"github.com/spv2nir/spv2nir/nir"
)

// A generic pointer has one of three forms in C. If all its origins lie in one address space, it is
// a pointer into that space. Otherwise it is a generic pointer of the device, or if the device has
// none, a tagged integer: its top two bits are 01 for local memory and 10 for private memory. The
// addresses of global memory begin with 00 or 11, and stay as they are.

const (
	localTag   = "1"
	privateTag = "2"
)

// isTagged reports whether t is a pointer that is an integer in C.
func (f *file) isTagged(t ctype) bool {
	return t.class == pointer && t.space == nir.ModeGeneric && !f.has[genericSpace]
}

// toGeneric turns a pointer into one that may point anywhere.
func (f *file) toGeneric(p expr) expr {
	t := f.pointerTo(nir.ModeGeneric, p.typ.name)
	space := p.typ.space
	switch {
	case space == nir.ModeGeneric:
		return p
	case space == nir.ModeConstant:
		f.refuse("a generic pointer to constant memory")
	case f.isTagged(t) && space != nir.ModeGlobal:
		f.needTags()
		tag := map[nir.Mode]string{nir.ModeShared: localTag, nir.ModeFunction: privateTag}[space]
		name := spaceName(space)
		return call(t, f.helper("ulong", "tag_"+name, name+" void *p", "return p ? (ulong)p | "+tag+"uL << 62 : 0;"), p)
	}
	return f.cast(t, p)
}

// needTags refuses a program whose addresses have no bits to spare.
func (f *file) needTags() {
	if f.PointerBits < 64 {
		f.need(genericSpace)
	}
}

// fromGeneric turns a generic pointer into one of type t, into whose space it points.
func (f *file) fromGeneric(t ctype, p expr) expr {
	switch {
	case p.typ.space == t.space:
		p.typ.generic = false
		return f.as(t, p)
	case p.typ.space != nir.ModeGeneric: // it does not point there, so only null has a meaning
		return f.splat(t, 0)
	case t.space == nir.ModeConstant:
		f.refuse("a generic pointer to constant memory")
	case f.isTagged(p.typ) && t.space != nir.ModeGlobal:
		p = call(p.typ, f.helper("ulong", "untag", "ulong p", "return p << 2 >> 2;"), p)
	}
	return f.cast(t, p)
}

// pointsInto tells whether a generic pointer points into one of some address spaces.
func (f *file) pointsInto(modes nir.Mode, p expr) expr {
	t := scalarOf(truth, 1)
	if modes&nir.ModePrivate != 0 {
		modes |= nir.ModeFunction
	}
	if p.typ.space != nir.ModeGeneric {
		if modes&p.typ.space == 0 {
			return f.literal(t, 0)
		}
		return binary(t, p, "!=", atom("0", t))
	}
	var tests []string
	for _, space := range [...]nir.Mode{nir.ModeShared, nir.ModeFunction, nir.ModeGlobal} {
		if modes&space != 0 {
			tests = append(tests, f.spaceTest(space, p).String())
		}
	}
	if tests == nil {
		return f.literal(t, 0)
	}
	return expr{text: strings.Join(tests, " || "), typ: t, prec: infix}
}

func (f *file) spaceTest(space nir.Mode, p expr) expr {
	t, name := scalarOf(truth, 1), spaceName(space)
	if !f.isTagged(p.typ) {
		return binary(t, call(p.typ, "to_"+name, p), "!=", atom("0", t))
	}
	f.needTags()
	test := map[nir.Mode]string{
		nir.ModeShared:   "p >> 62 == " + localTag,
		nir.ModeFunction: "p >> 62 == " + privateTag,
		nir.ModeGlobal:   "p != 0 && p >> 62 != " + localTag + " && p >> 62 != " + privateTag,
	}[space]
	return call(t, f.helper("bool", "is_"+name, "ulong p", "return "+test+";"), p)
}

// through returns an access through p. For a tagged pointer it is a choice among three, so p and
// the other operands of the access should be short.
func (f *file) through(p expr, access func(p expr) expr) expr {
	if !f.isTagged(p.typ) {
		return access(p)
	}
	in := func(space nir.Mode) expr { return access(f.fromGeneric(f.pointerTo(space, p.typ.name), p)) }
	unlessLocal := choose(f.spaceTest(nir.ModeFunction, p), in(nir.ModeFunction), in(nir.ModeGlobal))
	return choose(f.spaceTest(nir.ModeShared, p), in(nir.ModeShared), unlessLocal)
}
