package clc

import (
	"strconv"
	"strings"
)

// Demangle reads a symbol back into its signature. It reports false for a name that is not
// mangled, and for one that needs more than a [Signature] holds, such as a template.
func Demangle(symbol string) (Signature, bool) {
	d := demangler{rest: symbol}
	if !d.take("_Z") {
		return Signature{}, false
	}
	s := Signature{Name: d.name()}
	if d.rest == bases[Void].code {
		return s, !d.failed
	}
	for !d.failed {
		p := d.param()
		s.Params = append(s.Params, p)
		if d.rest == "" && !d.failed {
			return s, true
		}
	}
	return Signature{}, false
}

// Readable returns a mangled symbol as its signature in OpenCL C, and any other name as it is.
func Readable(symbol string) string {
	if s, ok := Demangle(symbol); ok {
		return s.String()
	}
	return symbol
}

// maxParams bounds a signature's text, which references could make far longer than the symbol.
const maxParams = 256

// A demangler has a method for each layer that a type may have, from the outside in.
type demangler struct {
	rest   string
	seen   []component
	params int
	failed bool
}

func (d *demangler) require(ok bool) { d.failed = d.failed || !ok }

func (d *demangler) take(prefix string) (ok bool) {
	d.rest, ok = strings.CutPrefix(d.rest, prefix)
	return ok
}

func (d *demangler) number() int {
	digits := len(d.rest) - len(strings.TrimLeft(d.rest, "0123456789"))
	n, err := strconv.Atoi(d.rest[:digits])
	d.require(err == nil)
	d.rest = d.rest[digits:]
	return n
}

func (d *demangler) name() string {
	n := d.number()
	d.require(0 < n && n <= len(d.rest))
	if d.failed {
		return ""
	}
	name := d.rest[:n]
	d.rest = d.rest[n:]
	return name
}

func (d *demangler) remember(t Type) Type {
	d.seen = append(d.seen, component{Type: t})
	return t
}

// substitution takes a reference to an earlier component, if one comes next and fits.
func (d *demangler) substitution(fits func(component) bool) (Type, bool) {
	if !strings.HasPrefix(d.rest, "S") {
		return Type{}, false
	}
	digits, rest, ok := strings.Cut(d.rest[1:], "_")
	i := 0
	if digits != "" {
		n, err := strconv.ParseUint(digits, 36, 16)
		i, ok = int(n)+1, ok && err == nil
	}
	if !ok || i >= len(d.seen) || !fits(d.seen[i]) {
		return Type{}, false
	}
	d.rest = rest
	return d.seen[i].Type, true
}

func (d *demangler) param() Type {
	d.params++
	d.require(d.params <= maxParams)
	if d.take("P") {
		return d.remember(d.pointee())
	}
	if t, ok := d.substitution(func(c component) bool { return c.Pointer && !c.pointee }); ok {
		return t
	}
	t := d.value()
	d.require(t.Base != Void)
	return t
}

// pointee reads what follows a "P", and returns the whole pointer type.
func (d *demangler) pointee() Type {
	if t, ok := d.substitution(func(c component) bool { return c.pointee }); ok {
		return t
	}
	space := Private
	for s := Private; s <= Generic; s++ {
		if d.take(spaceQualifier + string('0'+rune(s))) {
			space = s
			break
		}
	}
	isVolatile, isConst := d.take("V"), d.take("K")
	t := PointerTo(d.value(), space)
	t.Volatile, t.Const = isVolatile, isConst
	d.seen = append(d.seen, component{t, true})
	return t
}

func (d *demangler) value() Type {
	if !d.take(atomicQualifier) {
		return d.vector()
	}
	t := d.vector()
	d.require(!t.Atomic)
	t.Atomic = true
	return d.remember(t)
}

func (d *demangler) vector() Type {
	if t, ok := d.substitution(func(c component) bool { return !c.Pointer }); ok {
		return t
	}
	if d.take("Dv") {
		lanes := d.number()
		d.require(lanes > 0 && d.take("_"))
		base, ok := d.scalar()
		d.require(ok && base.Bits() != 0)
		return d.remember(Type{Base: base, Lanes: lanes})
	}
	if base, ok := d.scalar(); ok {
		return Type{Base: base}
	}
	return d.remember(Type{Base: Named, Name: d.name()})
}

func (d *demangler) scalar() (Base, bool) {
	for base := range Named {
		if d.take(bases[base].code) {
			return base, true
		}
	}
	switch { // C's other spellings of the same types.
	case d.take("a"):
		return Char, true
	case d.take("DF16_"):
		return Half, true
	}
	return 0, false
}
