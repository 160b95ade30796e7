package nirtest

import "github.com/spv2nir/spv2nir/nir"

// newTypes returns some types for local variables, the later ones made of the earlier.
func (g *generator) newTypes() []*nir.Type {
	types := []*nir.Type{
		nir.ShapeType(g.shape()), nir.IntType(g.intBits()), nir.VectorType(nir.FloatType(g.floatBits()), g.lanes()),
	}
	for range 2 {
		if g.oneIn(2) {
			types = append(types, nir.ArrayType(pick(g, types...), 1+g.Int64N(3), 0))
			continue
		}
		fields := make([]nir.Field, 1+g.IntN(3))
		for i := range fields {
			fields[i].Type = pick(g, types...)
		}
		types = append(types, nir.StructType("", fields, false))
	}
	return types
}

// sharedType is what the pointer parameter of a helper points to.
func (g *generator) sharedType() *nir.Type { return g.types[len(g.types)-1] }

// sharedObject returns a deref of the shared type.
func (b *body) sharedObject() nir.Value { return b.scopes[0].objects[0] }

func (b *body) keepObject(deref nir.Value) {
	b.scopes[b.at].objects = append(b.scopes[b.at].objects, deref)
}

func (b *body) declareLocals() {
	t := b.sharedType()
	for range 2 + b.IntN(3) {
		object := b.DerefVar(b.Func().NewLocal("", t))
		b.initialize(object)
		b.keepObject(object)
		t = pick(b.generator, b.types...)
	}
}

func (b *body) initialize(object nir.Value) {
	switch t := object.Type(); t.Kind() {
	case nir.KindArray:
		for i := range t.Len() {
			b.initialize(b.DerefArray(object, b.ImmAddress(i)))
		}
	case nir.KindStruct:
		for i := range t.Fields() {
			b.initialize(b.DerefStruct(object, i))
		}
	default:
		b.Store(object, b.value(t.Shape()))
	}
}

// part returns a deref of some local object or a part of one, going down until it is enough or has no parts.
func (b *body) part(enough func(*nir.Type) bool) nir.Value {
	object := b.visible(func(s *scope) []nir.Value { return s.objects })
	for t := object.Type(); !enough(t) && (t.IsAggregate() || t.Kind() == nir.KindVector); t = object.Type() {
		if t.Kind() == nir.KindStruct {
			object = b.DerefStruct(object, b.IntN(len(t.Fields())))
		} else {
			object = b.DerefArray(object, b.index(int(t.Len())))
		}
		b.keepObject(object)
	}
	return object
}

func (b *body) leaf() nir.Value {
	return b.part(func(t *nir.Type) bool { return !t.IsAggregate() && !b.oneIn(4) })
}

func (b *body) loadLocal() {
	if !b.NoLocals {
		b.keep(b.Load(b.leaf()))
	}
}

func (b *body) storeLocal() {
	if !b.NoLocals {
		leaf := b.leaf()
		b.Store(leaf, b.value(leaf.Type().Shape()))
	}
}

// copyLocal copies between objects of one type, which are the same or lie apart. At times it
// picks one of them by a condition, and so lets their addresses escape.
func (b *body) copyLocal() {
	if b.NoLocals {
		return
	}
	dst := b.part(func(*nir.Type) bool { return !b.oneIn(3) })
	src := b.part(dst.Type().Equal)
	switch {
	case !src.Type().Equal(dst.Type()):
	case b.oneIn(6):
		b.keepObject(b.DerefCast(b.BCSel(b.value(nir.ShapeOf(1, 1)), dst, src), nir.ModeFunction, dst.Type()))
	default:
		b.Copy(dst, src)
	}
}

func (b *body) outputAt(t *nir.Type, i int) nir.Value {
	return b.DerefPtrAsArray(b.DerefCast(b.out, nir.ModeGlobal, t), b.Imm32(i))
}

func (b *body) loadInput() {
	t := nir.ShapeType(b.intShape())
	b.keep(b.Load(b.DerefPtrAsArray(b.DerefCast(b.in, nir.ModeGlobal, t), b.index(itemBytes/int(t.Size())))))
}

func (b *body) storeOutput() {
	t := nir.ShapeType(b.intShape())
	first, end := maxVector/int(t.Size()), itemBytes/int(t.Size())
	b.Store(b.outputAt(t, first+b.IntN(end-first)), b.value(t.Shape()))
}
