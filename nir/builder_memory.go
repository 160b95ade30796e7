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

func (b *Builder) deref(op Op, mode Mode, t *Type, srcs ...Value) Value {
	return b.emit(op, b.f.pointerShape(), srcs, uint32(mode), b.f.encodeType(t))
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

func (b *Builder) arrayIndex(index Value) Value {
	require(index.f == b.f && index.Lanes() == 1, "an index is not a scalar")
	if n, ok := index.Int(); ok && index.Bits() != b.f.PointerBits() {
		return b.ImmAddress(n)
	}
	return b.I2I(index, b.f.PointerBits())
}

// DerefStruct points to a field of a struct.
func (b *Builder) DerefStruct(parent Value, field int) Value {
	fields := b.pointee(parent).fields
	require(0 <= field && field < len(fields), "the type has no such field")
	v := b.deref(DerefStruct, parent.Mode(), fields[field].Type, parent)
	b.f.words = append(b.f.words, uint32(field))
	return v
}

// DerefCast reads the bits of address as a pointer. If it is such a deref already, it is returned as it is.
func (b *Builder) DerefCast(address Value, mode Mode, t *Type) Value {
	if f := b.f; address.f == f && address.lanes == 0 {
		if in := address.instr(); in.op.IsDeref() {
			at := in.args + uint32(in.nsrc)
			if have := f.words[at+1]; f.words[at] == uint32(mode) && (have == uint32(t.code) || t.code == 0 && f.typeAt(have) == t) {
				return address
			}
		}
	}
	return b.newCast(address, mode, t)
}

func (b *Builder) newCast(address Value, mode Mode, t *Type) Value {
	require(address.f == b.f && address.Shape() == b.f.pointerShape(), "an address does not have the size of a pointer")
	require(mode.single(), "a pointer has one mode")
	return b.deref(DerefCast, mode, t, address)
}

// DerefConvert converts a pointer to or from [ModeGeneric]. One that has the mode already is returned as it is.
func (b *Builder) DerefConvert(parent Value, mode Mode) Value {
	t := b.pointee(parent)
	if parent.Mode() == mode {
		return parent
	}
	v := b.deref(DerefConvert, mode, t, parent)
	must(v.checkDerefConvert())
	return v
}

// LoadDeref reads a scalar, vector, pointer or handle. Alignment 0 is that of its type.
func (b *Builder) LoadDeref(src Value, access Access, align int) Value {
	shape := b.pointee(src).shape
	require(shape.bits != 0, "an array or a struct cannot be loaded as a value")
	must(checkAlign(uint32(align)))
	v := b.insert(LoadDeref, shape, 1)
	b.f.words = append(b.f.words, src.id, uint32(access), uint32(align))
	return v
}

// StoreDeref writes a scalar, vector, pointer or handle. Alignment 0 is that of its type.
func (b *Builder) StoreDeref(dst, value Value, access Access, align int) Value {
	t, id := b.pointee(dst), b.whole(value)
	if shape := b.f.instrs[id].shape; shape != t.shape || shape.bits == 0 {
		must(checkAccessShape(t, shape))
	}
	must(checkAlign(uint32(align)))
	v := b.insert(StoreDeref, Shape{}, 2)
	b.f.words = append(b.f.words, dst.id, id, uint32(access), uint32(align))
	return v
}

// Load is [Builder.LoadDeref] without qualifiers.
func (b *Builder) Load(src Value) Value { return b.LoadDeref(src, 0, 0) }

// Store is [Builder.StoreDeref] without qualifiers.
func (b *Builder) Store(dst, value Value) Value { return b.StoreDeref(dst, value, 0, 0) }

// Copy is [Builder.CopyDeref] without qualifiers.
func (b *Builder) Copy(dst, src Value) Value { return b.CopyDeref(dst, src, 0, 0, 0, 0) }
