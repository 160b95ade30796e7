package nir

import "hash/maphash"

// Equal reports whether t and u have the same structure and layout, in constant time.
// Names of structs and fields do not count.
func (t *Type) Equal(u *Type) bool { return t.code == u.code && t.fingerprint == u.fingerprint }

// A fingerprint stands for the structure of a type that is not predeclared. Comparing types part
// by part would let a module with two large, equal ones take quadratic time. With 128 bits and
// seeds that no input can know, two that differ do not get the same one.
type fingerprint [2]uint64

var fingerprintSeeds = [2]maphash.Seed{maphash.MakeSeed(), maphash.MakeSeed()}

// with returns the fingerprint of p followed by a part, at an offset.
func (p fingerprint) with(part *Type, offset int64) fingerprint {
	return fingerprintOf([6]uint64{p[0], p[1], part.fingerprint[0], part.fingerprint[1], uint64(part.code), uint64(offset)})
}

func fingerprintOf[T string | [6]uint64](x T) fingerprint {
	return fingerprint{maphash.Comparable(fingerprintSeeds[0], x), maphash.Comparable(fingerprintSeeds[1], x)}
}

// sealed gives t, which is otherwise complete, its fingerprint.
func (t *Type) sealed() *Type {
	t.fingerprint = fingerprintOf([6]uint64{uint64(t.kind), uint64(t.size), uint64(t.align), uint64(t.len), uint64(t.stride)})
	if t.kind == KindOpaque {
		t.fingerprint = t.fingerprint.with(&Type{fingerprint: fingerprintOf(t.name)}, 0)
	}
	if t.elem != nil {
		t.fingerprint = t.fingerprint.with(t.elem, 0)
	}
	for _, field := range t.fields {
		t.fingerprint = t.fingerprint.with(field.Type, field.Offset)
	}
	return t
}
