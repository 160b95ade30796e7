package lower

import (
	"math/bits"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// An ioAddress is where a deref points, as a sum whose terms are added only where it is used.
// That lets constants fold, and keeps the arithmetic of an offset in 32 bits.
type ioAddress struct {
	// mode is the space that it is known to point into, even if the deref is generic.
	mode nir.Mode
	// The sum starts at a pointer or, without one, at the start of a block: that of variable, or of the whole space.
	root     nir.Value
	variable *nir.Variable
	dynamic  nir.Value // optional
	constant int64
	align    int
}

const (
	bufferModes   = nir.ModeUBO | nir.ModeSSBO
	resourceModes = bufferModes | nir.ModeUniform
)

// formatOf returns how a space is addressed.
func (l *ioLayout) formatOf(mode nir.Mode) nir.AddressFormat {
	switch a := l.s.Addresses; {
	case mode&nir.PerItemModes != 0:
		return a.Scratch
	case mode == nir.ModeShared:
		return a.Shared
	case mode&bufferModes != 0:
		return a.Buffer
	case mode == nir.ModeUniform:
		return nir.AddressIndexOffset
	case mode&(nir.ModeKernelInput|nir.ModePushConst) != 0:
		return nir.AddressOffset32
	case mode == nir.ModeGeneric:
		return a.Generic
	default:
		return a.Global
	}
}

// tagOf returns the top bits of a pointer into a space that is addressed by offset.
func (l *ioLayout) tagOf(mode nir.Mode) uint64 {
	tag := uint64(3)
	if mode == nir.ModeShared {
		tag = 1
	} else if mode&nir.PerItemModes != 0 {
		tag = 2
	}
	return tag << (l.s.PointerBits - 2)
}

// sumBits is the size in which the addresses of a space are computed.
func (l *ioLayout) sumBits(mode nir.Mode) int {
	if format := l.formatOf(mode); format == nir.AddressOffset32 || format == nir.AddressIndexOffset {
		return 32
	}
	return l.s.PointerBits
}

func (io *ioLowering) at(deref nir.Value) ioAddress { return io.derefs[io.places[deref.ID()]].address }

func (io *ioLowering) addressOf(deref nir.Value) ioAddress {
	b := nir.Before(deref)
	switch deref.Op() {
	case nir.DerefVar:
		return io.addressOfVariable(deref.Var())
	case nir.DerefStruct:
		return io.at(deref.Src(0)).plus(deref.Src(0).Type().Fields()[deref.Field()].Offset)
	case nir.DerefArray:
		return io.indexed(b, io.at(deref.Src(0)), deref.Src(1), deref.Src(0).Type().Stride())
	case nir.DerefPtrAsArray:
		return io.indexed(b, io.at(deref.Src(0)), deref.Src(1), deref.Type().Size())
	}
	// A cast or a conversion keeps what is known, unless it claims another space.
	a, from := ioAddress{mode: deref.Mode(), root: deref.Src(0)}, deref.Src(0)
	if from.Op().IsDeref() {
		known := io.at(from)
		if deref.Mode() == from.Mode() || deref.Mode() == known.mode || deref.Op() == nir.DerefConvert && deref.Mode() == nir.ModeGeneric {
			a = known
		} else {
			a.root = io.pointerOf(from)
		}
	}
	if a.align == 0 || deref.Op() == nir.DerefCast {
		a.align = deref.Type().Align()
	}
	return a
}

func (io *ioLowering) addressOfVariable(v *nir.Variable) ioAddress {
	a := ioAddress{mode: v.Mode, variable: v, align: v.Alignment()}
	switch home, moved := io.homes[v]; {
	case v.Mode == nir.ModeFunction:
		a.constant = io.offsets[v.Index()]
	case moved:
		a.variable, a.constant = home.block, home.offset
	case v.Mode == nir.ModeKernelInput:
		a.constant = v.Offset
	}
	return a
}

func (a ioAddress) plus(offset int64) ioAddress {
	a.constant, a.align = a.constant+offset, numeric.AlignAt(a.align, offset)
	return a
}

func (io *ioLowering) indexed(b *nir.Builder, a ioAddress, index nir.Value, stride int64) ioAddress {
	if n, ok := index.Int(); ok {
		return a.plus(n * stride)
	}
	size := io.sumBits(a.mode)
	if op := index.Op(); (op == nir.I2I || op == nir.U2U) && index.Src(0).Bits() == size && size < index.Bits() {
		index = index.Src(0) // it was widened only to be an index
	}
	offset := b.I2I(index, size)
	switch {
	case stride == 1:
	case bits.OnesCount64(uint64(stride)) == 1 && stride < 1<<31:
		offset = b.IShl(offset, b.Imm32(bits.TrailingZeros64(uint64(stride))))
	default:
		offset = b.IMul(offset, b.Imm(offset.Bits(), stride))
	}
	a.dynamic, a.align = addTerm(b, a.dynamic, offset), numeric.AlignAt(a.align, stride)
	return a
}

// addTerm adds two values, either of which may be missing.
func addTerm(b *nir.Builder, x, y nir.Value) nir.Value {
	switch {
	case x == nir.Value{}:
		return y
	case y == nir.Value{}:
		return x
	}
	return b.IAdd(x.Current(), y.Current())
}

// sum adds a's offsets to start, which may be missing, in the given size.
func (a ioAddress) sum(b *nir.Builder, start nir.Value, bits int) nir.Value {
	if a.dynamic != (nir.Value{}) {
		start = addTerm(b, start, b.I2I(a.dynamic.Current(), bits))
	}
	if a.constant != 0 || start == (nir.Value{}) {
		start = addTerm(b, start, b.Imm(bits, a.constant))
	}
	return start.Current()
}

// pointerOf returns the bits of a deref, which it computes in the deref's place.
func (io *ioLowering) pointerOf(deref nir.Value) nir.Value {
	d := &io.derefs[io.places[deref.ID()]]
	if d.pointer == (nir.Value{}) {
		d.pointer = io.pointer(nir.Before(deref), d.address)
	}
	return d.pointer
}

func (io *ioLowering) pointer(b *nir.Builder, a ioAddress) nir.Value {
	var start nir.Value
	switch format := io.formatOf(a.mode); {
	case a.root != nir.Value{}:
		start = a.root
	case format == nir.AddressOffset32:
		a.constant += int64(io.tagOf(a.mode))
	case format == nir.AddressIndexOffset:
		if !io.fitsIndex(a) {
			return b.ImmAddress(0)
		}
		return b.Pack64(io.offset(b, a), b.IAdd(io.index(b, a), b.Imm32(1))) // so that null has no index
	case a.mode == nir.ModeShared:
		start = b.LoadSharedBase()
	case a.mode&nir.PerItemModes != 0:
		start = b.LoadScratchBase()
	default:
		start = b.LoadVarAddress(a.variable)
	}
	return a.sum(b, start, io.s.PointerBits)
}

// fitsIndex reports whether a pointer has room for an index and an offset.
func (io *ioLowering) fitsIndex(a ioAddress) bool {
	if io.s.PointerBits < 64 {
		io.fail(nir.ErrUnsupported, "a 32-bit pointer to %s memory cannot hold an index and an offset (inlining may remove the pointer)", a.mode)
	}
	return io.s.PointerBits == 64
}

// offset returns a's place in its block, in a space that is not flat.
func (io *ioLowering) offset(b *nir.Builder, a ioAddress) nir.Value {
	var start nir.Value
	if a.root != (nir.Value{}) {
		if start = b.U2U(a.root.Current(), 32); io.s.PointerBits == 32 {
			start = b.IAnd(start, b.Imm32(maxBlockSize-1))
		}
	}
	return a.sum(b, start, 32)
}

// index returns the resource that a points into.
func (io *ioLowering) index(b *nir.Builder, a ioAddress) nir.Value {
	switch {
	case a.variable != nil:
		return b.LoadBufferIndex(a.variable)
	case io.fitsIndex(a):
		return b.ISub(b.Unpack64High(a.root.Current()), b.Imm32(1))
	}
	return b.Imm32(0)
}

// flat returns the address of an access to a flat space, in the size of its format.
func (io *ioLowering) flat(b *nir.Builder, a ioAddress) nir.Value {
	if io.formatOf(a.mode) == nir.AddressGlobal32 {
		return b.U2U(io.pointer(b, a), 32)
	}
	return b.U2U(io.pointer(b, a), 64)
}

// pointsInto tells whether a generic pointer came from local, private or global memory. Null counts as global.
func (io *ioLowering) pointsInto(b *nir.Builder, pointer nir.Value, mode nir.Mode) nir.Value {
	var base, size nir.Value
	switch {
	case mode&(nir.ModeShared|nir.PerItemModes) == 0:
		return b.INot(b.IOr(io.pointsInto(b, pointer, nir.ModeShared), io.pointsInto(b, pointer, nir.ModeFunction)))
	case !isFlat(io.formatOf(mode)):
		return b.IEq(b.IAnd(pointer, b.ImmAddress(3<<(io.s.PointerBits-2))), b.ImmAddress(int64(io.tagOf(mode))))
	case mode == nir.ModeShared:
		base, size = b.LoadSharedBase(), b.LoadSharedSize()
	default:
		base, size = b.LoadScratchBase(), b.LoadScratchSize()
	}
	return b.ULt(b.ISub(pointer, base), b.U2U(size, pointer.Bits()))
}
