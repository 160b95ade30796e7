package nir

func (f *Func) pointerShape() Shape { return Shape{f.pointerBits, 1} }

// pointee returns what the deref v points to, and nil if v is no deref.
func (v Value) pointee() *Type {
	if !v.Op().IsDeref() || v.lanes != 0 {
		return nil
	}
	in := v.instr()
	return v.f.decodeType(v.f.words[in.args+uint32(in.nsrc)+1])
}

// pointee is [Value.pointee] for a source that must be a deref.
func (b *Builder) pointee(deref Value) *Type {
	f := b.f
	require(deref.f == f && deref.lanes == 0, "a pointer is missing or belongs to another function")
	in := deref.instr()
	require(in.op.IsDeref(), "a pointer is not the result of a deref")
	return f.typeAt(f.words[in.args+uint32(in.nsrc)+1])
}

// deref adds a deref of parent, and of index too unless that is 0.
func (b *Builder) deref(op Op, mode Mode, t *Type, parent Value, index uint32) Value {
	f, id := b.f, b.whole(parent)
	if index == 0 {
		v := b.insert(op, f.pointerShape(), 1)
		f.words = append(f.words, id, uint32(mode), f.encodeType(t))
		return v
	}
	v := b.insert(op, f.pointerShape(), 2)
	f.words = append(f.words, id, index, uint32(mode), f.encodeType(t))
	return v
}

// DerefVar points to a variable.
func (b *Builder) DerefVar(v *Variable) Value {
	f := b.f
	require(v.Mode != ModeFunction || f.owns(v), "a local variable belongs to another function")
	deref := b.insert(DerefVar, f.pointerShape(), 0)
	f.words = append(f.words, uint32(v.Mode), f.encodeType(v.Type), f.encodeVar(v))
	return deref
}

func (f *Func) owns(v *Variable) bool { return v.Index() < len(f.locals) && f.locals[v.slot] == v }

// DerefArray points to an element of an array or a lane of a vector. The index is a signed integer of any size.
func (b *Builder) DerefArray(parent, index Value) Value {
	elem := b.pointee(parent).elem
	require(elem != nil, "only an array or a vector has elements")
	return b.deref(DerefArray, parent.Mode(), elem, parent, b.arrayIndex(index))
}

// DerefPtrAsArray steps whole objects from parent. The index is a signed integer of any size.
func (b *Builder) DerefPtrAsArray(parent, index Value) Value {
	t := b.pointee(parent)
	return b.deref(DerefPtrAsArray, parent.Mode(), t, parent, b.arrayIndex(index))
}

func (b *Builder) arrayIndex(index Value) (id uint32) {
	require(index.f == b.f && index.Lanes() == 1, "an index is not a scalar")
	if index.Bits() == b.f.PointerBits() {
		return b.whole(index)
	}
	if n, ok := index.Int(); ok {
		return b.ImmAddress(n).id
	}
	return b.I2I(index, b.f.PointerBits()).id
}

// DerefStruct points to a field of a struct.
func (b *Builder) DerefStruct(parent Value, field int) Value {
	fields := b.pointee(parent).fields
	require(0 <= field && field < len(fields), "the type has no such field")
	v := b.deref(DerefStruct, parent.Mode(), fields[field].Type, parent, 0)
	b.f.words = append(b.f.words, uint32(field))
	return v
}

// DerefCast reads the bits of address as a pointer. If it is such a deref already, it is returned as it is.
func (b *Builder) DerefCast(address Value, mode Mode, t *Type) Value {
	if address.f == b.f && address.isDerefOf(mode, t) {
		return address
	}
	return b.newCast(address, mode, t)
}

// isDerefOf reports whether v is a deref of that mode and type.
func (v Value) isDerefOf(mode Mode, t *Type) bool {
	in := v.instr()
	if !in.op.IsDeref() || v.lanes != 0 {
		return false
	}
	at := in.args + uint32(in.nsrc)
	have := v.f.words[at+1]
	return v.f.words[at] == uint32(mode) && (have == uint32(t.code) || t.code == 0 && v.f.typeAt(have) == t)
}

func (b *Builder) newCast(address Value, mode Mode, t *Type) Value {
	require(address.f == b.f && address.Shape() == b.f.pointerShape(), "an address does not have the size of a pointer")
	require(mode.single(), "a pointer has one mode")
	return b.deref(DerefCast, mode, t, address, 0)
}

// DerefConvert converts a pointer to or from [ModeGeneric]. One that has the mode already is returned as it is.
func (b *Builder) DerefConvert(parent Value, mode Mode) Value {
	t := b.pointee(parent)
	if parent.Mode() == mode {
		return parent
	}
	v := b.deref(DerefConvert, mode, t, parent, 0)
	must(v.checkDerefConvert())
	return v
}

// LoadDeref reads a scalar, vector, pointer or handle. Alignment 0 is that of its type.
func (b *Builder) LoadDeref(src Value, access Access, align int) Value {
	t := b.pointee(src)
	return b.LoadAs(src, src.Mode(), t, access, align)
}

// LoadAs is [Builder.LoadDeref] of what [Builder.DerefCast] makes of an address.
func (b *Builder) LoadAs(address Value, mode Mode, t *Type, access Access, align int) Value {
	if address.f != b.f || !address.isDerefOf(mode, t) {
		address = b.newCast(address, mode, t)
	}
	require(t.shape.bits != 0, "an array or a struct cannot be loaded as a value")
	must(checkAlign(uint32(align)))
	v := b.insert(LoadDeref, t.shape, 1)
	b.f.words = append(b.f.words, address.id, uint32(access), uint32(align))
	return v
}

// StoreDeref writes a scalar, vector, pointer or handle. Alignment 0 is that of its type.
func (b *Builder) StoreDeref(dst, value Value, access Access, align int) Value {
	t := b.pointee(dst)
	return b.StoreAs(dst, dst.Mode(), t, value, access, align)
}

// StoreAs is [Builder.StoreDeref] to what [Builder.DerefCast] makes of an address.
func (b *Builder) StoreAs(address Value, mode Mode, t *Type, value Value, access Access, align int) Value {
	if address.f != b.f || !address.isDerefOf(mode, t) {
		address = b.newCast(address, mode, t)
	}
	id := b.whole(value)
	if shape := b.f.instrs[id].shape; shape != t.shape || shape.bits == 0 {
		must(checkAccessShape(t, shape))
	}
	must(checkAlign(uint32(align)))
	v := b.insert(StoreDeref, Shape{}, 2)
	b.f.words = append(b.f.words, address.id, id, uint32(access), uint32(align))
	return v
}

// Load is [Builder.LoadDeref] without qualifiers.
func (b *Builder) Load(src Value) Value { return b.LoadDeref(src, 0, 0) }

// Store is [Builder.StoreDeref] without qualifiers.
func (b *Builder) Store(dst, value Value) Value { return b.StoreDeref(dst, value, 0, 0) }

// Copy is [Builder.CopyDeref] without qualifiers.
func (b *Builder) Copy(dst, src Value) Value { return b.CopyDeref(dst, src, 0, 0, 0, 0) }
