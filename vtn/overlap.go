package vtn

import "github.com/spv2nir/spv2nir/nir"

// LLVM's back end writes memmove as OpCopyMemorySized, just as it does memcpy. NIR's copy does not
// allow overlap, so in its modules a copy that may have some is checked at run time.

func (t *translator) mayOverlap(dst, src, size nir.Value) bool {
	if !t.fromLLVMBackEnd() || dst.Mode() != src.Mode() && (dst.Mode()|src.Mode())&nir.ModeGeneric == 0 {
		return false
	}
	n, known := size.Uint()
	isWhole := func(v *nir.Variable) bool { return v != nil && known && n == uint64(v.Type.Size()) }
	to, from := variableUnder(dst), variableUnder(src)
	return !isWhole(to) && !isWhole(from) && (to == nil || from == nil || to == from)
}

// variableUnder returns the variable that p points into, if a few steps lead there.
func variableUnder(p nir.Value) *nir.Variable {
	for range 16 {
		switch {
		case p.Op() == nir.DerefVar:
			return p.Var()
		case !p.Op().IsDeref():
			return nil
		}
		p = p.Src(0)
	}
	return nil
}

// moveBytes does by itself a copy whose two sides overlap, and leaves any other to copyApart.
func moveBytes(b *nir.Builder, dst, src, size nir.Value, to, from nir.Access, copyApart func() nir.Value) {
	byteType := nir.IntType(8)
	if dst.Mode() != src.Mode() {
		dst, src = b.DerefConvert(dst, nir.ModeGeneric), b.DerefConvert(src, nir.ModeGeneric)
	}
	dst, src = b.DerefCast(dst, dst.Mode(), byteType), b.DerefCast(src, src.Mode(), byteType)
	b.If(b.ULt(b.UAbsUSub(dst, src), size), func() nir.Value {
		backward := b.ULt(src, dst)
		b.For(b.ImmAddress(0), size, b.ImmAddress(1), func(i nir.Value) {
			i = b.BCSel(backward, b.IAdd(size, b.INot(i)), i)
			b.StoreDeref(b.DerefPtrAsArray(dst, i), b.LoadDeref(b.DerefPtrAsArray(src, i), from, 0), to, 0)
		})
		return nir.Value{}
	}, copyApart)
}
