package lower

import (
	"cmp"
	"slices"

	"github.com/spv2nir/spv2nir/nir"
)

// lowerUser rewrites an intrinsic that has a deref for a source.
func (io *ioLowering) lowerUser(v nir.Value) {
	b := nir.Before(v)
	var result nir.Value
	switch v.Op() {
	case nir.LoadDeref:
		result = io.load(b, io.operand(v, 0, v.Align()), v.Shape(), v.Access())
	case nir.StoreDeref:
		io.store(b, io.operand(v, 0, v.Align()), v.Src(1), v.Access())
	case nir.CopyDeref, nir.MemcpyDeref:
		io.copy(b, v)
	case nir.DerefAtomicLoad, nir.DerefAtomicStore, nir.DerefAtomic, nir.DerefAtomicSwap:
		result = io.inEachSpace(b, io.operand(v, 0, 0), func(a ioAddress) nir.Value { return io.atomic(b, a, v) })
	case nir.DerefModeIs:
		result = io.pointsInto(b, io.pointer(b, io.at(v.Src(0))), v.Mode())
	case nir.DerefArrayLength:
		result = io.arrayLength(b, io.at(v.Src(0)), v.Src(0).Type())
	default:
		io.typeAddresses(b, v)
		return
	}
	if v.Bits() == 0 {
		v.Remove()
	} else {
		v.ReplaceWith(result)
	}
}

// operand returns the address in v's i'th source, with the alignment that v states or its type has.
func (io *ioLowering) operand(v nir.Value, i, align int) ioAddress {
	src := v.Src(i)
	a := ioAddress{mode: src.Mode(), root: src, align: src.Type().Align()} // a typed_address
	if src.Op().IsDeref() {
		a = io.at(src)
	}
	a.align = cmp.Or(align, min(a.align, src.Type().Align()))
	return a
}

// typeAddresses serves every intrinsic that has no form on addresses, present or future.
func (io *ioLowering) typeAddresses(b *nir.Builder, v nir.Value) {
	for i, src := range v.Srcs() {
		if v.Op().SrcClass(i) != nir.ClassDeref || !src.Op().IsDeref() {
			continue
		}
		a, bits := io.at(src), io.s.PointerBits
		switch {
		case io.formatOf(a.mode) == nir.AddressIndexOffset:
			v.SetSrc(i, b.TypedAddress(b.U2U(io.offset(b, a), bits), src.Mode(), src.Type(), io.index(b, a)))
		case a.mode&(nir.ModeKernelInput|nir.ModePushConst) != 0:
			v.SetSrc(i, b.TypedAddress(b.U2U(io.offset(b, a), bits), src.Mode(), src.Type()))
		default:
			v.SetSrc(i, b.TypedAddress(io.pointer(b, a), src.Mode(), src.Type()))
		}
	}
}

// inEachSpace builds an access. For a generic pointer it builds one for each space that has
// intrinsics of its own, and branches between them.
func (io *ioLowering) inEachSpace(b *nir.Builder, a ioAddress, access func(ioAddress) nir.Value) nir.Value {
	if a.mode != nir.ModeGeneric || isFlat(io.formatOf(a.mode)) {
		return access(a)
	}
	pointer := io.pointer(b, a)
	in := func(mode nir.Mode) func() nir.Value {
		return func() nir.Value { return access(ioAddress{mode: mode, root: pointer, align: a.align}) }
	}
	either := func(mode nir.Mode, otherwise func() nir.Value) func() nir.Value {
		if isFlat(io.formatOf(mode)) {
			return otherwise
		}
		return func() nir.Value { return b.If(io.pointsInto(b, pointer, mode), in(mode), otherwise) }
	}
	return either(nir.ModeShared, either(nir.ModeFunction, in(nir.ModeGlobal)))()
}

func (io *ioLowering) load(b *nir.Builder, a ioAddress, shape nir.Shape, access nir.Access) nir.Value {
	if shape.Bits() == 1 {
		return b.INe(io.load(b, a, nir.ShapeOf(8, shape.Lanes()), access), b.Imm(8, 0))
	}
	return io.inEachSpace(b, a, func(a ioAddress) nir.Value {
		switch flat := isFlat(io.formatOf(a.mode)); {
		case flat && a.mode&nir.ReadOnlyModes != 0:
			return b.LoadGlobalConstant(shape, io.flat(b, a), access, a.align)
		case flat:
			return b.LoadGlobal(shape, io.flat(b, a), access, a.align)
		case a.mode == nir.ModeShared:
			return b.LoadShared(shape, io.offset(b, a), access, a.align)
		case a.mode == nir.ModeKernelInput:
			return b.LoadKernelInput(shape, io.offset(b, a), access, a.align)
		case a.mode == nir.ModePushConst:
			return b.LoadPushConstant(shape, io.offset(b, a), access, a.align)
		case a.mode == nir.ModeSSBO:
			return b.LoadSSBO(shape, io.index(b, a), io.offset(b, a), access, a.align)
		case a.mode == nir.ModeUBO:
			return b.LoadUBO(shape, io.index(b, a), io.offset(b, a), access, a.align)
		case a.mode == nir.ModeUniform:
			return b.LoadUniform(shape, io.index(b, a), io.offset(b, a), access, a.align)
		}
		return b.LoadScratch(shape, io.offset(b, a), access, a.align)
	})
}

func (io *ioLowering) store(b *nir.Builder, a ioAddress, value nir.Value, access nir.Access) {
	if value.Bits() == 1 {
		value = b.B2I(value, 8)
	}
	io.inEachSpace(b, a, func(a ioAddress) nir.Value {
		switch {
		case isFlat(io.formatOf(a.mode)):
			b.StoreGlobal(io.flat(b, a), value, access, a.align)
		case a.mode == nir.ModeShared:
			b.StoreShared(io.offset(b, a), value, access, a.align)
		case a.mode == nir.ModeSSBO:
			b.StoreSSBO(io.index(b, a), io.offset(b, a), value, access, a.align)
		case a.mode&nir.PerItemModes != 0:
			b.StoreScratch(io.offset(b, a), value, access, a.align)
		default:
			io.fail(nir.ErrInvalid, "%s memory is read-only, but is written to", a.mode)
		}
		return nir.Value{}
	})
}

// An atomicForm is an atomic on a deref, and what it becomes at a flat address, in local memory and in a buffer.
type atomicForm struct{ deref, flat, shared, buffer nir.Op }

var atomicForms = [...]atomicForm{
	{nir.DerefAtomicLoad, nir.GlobalAtomicLoad, nir.SharedAtomicLoad, nir.SSBOAtomicLoad},
	{nir.DerefAtomicStore, nir.GlobalAtomicStore, nir.SharedAtomicStore, nir.SSBOAtomicStore},
	{nir.DerefAtomic, nir.GlobalAtomic, nir.SharedAtomic, nir.SSBOAtomic},
	{nir.DerefAtomicSwap, nir.GlobalAtomicSwap, nir.SharedAtomicSwap, nir.SSBOAtomicSwap},
}

// atomic builds the atomic v for an address in one space.
func (io *ioLowering) atomic(b *nir.Builder, a ioAddress, v nir.Value) nir.Value {
	forms := atomicForms[slices.IndexFunc(atomicForms[:], func(forms atomicForm) bool { return forms.deref == v.Op() })]
	with := func(address ...nir.Value) []nir.Value {
		for i := 1; i < v.NumSrcs(); i++ {
			address = append(address, v.Src(i))
		}
		return address
	}
	switch {
	case a.mode&(nir.PerItemModes|nir.ReadOnlyModes) != 0:
		return io.unsharedAtomic(b, a, v)
	case isFlat(io.formatOf(a.mode)):
		return b.RebuildAs(forms.flat, v, with(io.flat(b, a))...)
	case a.mode == nir.ModeShared:
		return b.RebuildAs(forms.shared, v, with(io.offset(b, a))...)
	}
	return b.RebuildAs(forms.buffer, v, with(io.index(b, a), io.offset(b, a))...)
}

// unsharedAtomic is an atomic on memory that no other work-item writes: a plain load and store.
func (io *ioLowering) unsharedAtomic(b *nir.Builder, a ioAddress, v nir.Value) (old nir.Value) {
	if v.Op() != nir.DerefAtomicStore {
		old = io.load(b, a, v.Shape(), 0)
	}
	switch value := v.Src(v.NumSrcs() - 1); {
	case v.Op() == nir.DerefAtomicLoad:
	case v.Op() == nir.DerefAtomicSwap:
		io.store(b, a, b.BCSel(b.IEq(old, v.Src(1)), value, old), 0)
	case v.Op() == nir.DerefAtomicStore || v.Atomic() == nir.AtomicXchg:
		io.store(b, a, value, 0)
	case v.Atomic().Op().ResultClass() == nir.ClassFloat && v.Bits() < 16:
		io.fail(nir.ErrInvalid, "an atomic %s works on %d bits", v.Atomic(), v.Bits())
	default:
		io.store(b, a, b.ALU(v.Atomic().Op(), old, value), 0)
	}
	return old
}

func (io *ioLowering) arrayLength(b *nir.Builder, a ioAddress, array *nir.Type) nir.Value {
	if a.mode&resourceModes == 0 || a.variable == nil && isFlat(io.formatOf(a.mode)) {
		io.fail(nir.ErrUnsupported, "the length of a run-time array is asked, but its buffer is not known")
		return b.Imm32(0)
	}
	room := b.USubSat(b.GetBufferSize(io.index(b, a)), io.offset(b, a))
	return b.UDiv(room, b.Imm(32, max(1, array.Stride())))
}
