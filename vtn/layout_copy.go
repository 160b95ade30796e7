package vtn

import "github.com/spv2nir/spv2nir/nir"

// Copies under Vulkan's layouts. NIR's copy moves every byte of a type, padding included. But in a
// buffer the padding belongs to the host, or is past the end, and in any struct the next member may lie
// in the padding that ends the one before. So a type that has padding is copied part by part.

// A footprint says which bytes of a type hold data.
type footprint struct {
	end    int64 // one past the last of them
	filled int64 // their number
}

// measure sets t's footprint, from those of its parts. Sums saturate, as sizes do.
func (t *spvType) measure() {
	const most = 1 << 60
	repeated := func(part footprint) footprint {
		if t.nir.Len() == 0 {
			return footprint{}
		}
		filled := min(part.filled, t.nir.Stride()) * min(t.nir.Len(), most/max(t.nir.Stride(), 1))
		return footprint{end: min(t.nir.Size()-t.nir.Stride()+part.end, most), filled: filled}
	}
	switch {
	case t.kind == typeStruct:
		t.footprint = footprint{}
		for i, member := range t.members {
			t.end = max(t.end, min(t.nir.Fields()[i].Offset+member.end, most))
			t.filled = min(t.filled+member.filled, most)
		}
	case t.rowMajor:
		row := t.nir.Elem().Size()
		t.footprint = repeated(footprint{row, row})
	case t.isAggregate():
		t.footprint = repeated(t.elem.footprint)
	default:
		t.footprint = footprint{usedBytes(t.nir), usedBytes(t.nir)}
	}
}

// copiesWhole reports whether one copy of all bytes does what a copy of the parts would.
func (t *translator) copiesWhole(dst, src place) bool {
	const ownModes = nir.ModeFunction | nir.ModePrivate | nir.ModeConstant
	typ := dst.typ
	switch {
	case typ.strided || src.typ.strided || !typ.nir.Equal(src.typ.nir):
		return false
	case t.kernel:
		return true
	case (dst.Mode()|src.Mode())&^ownModes != 0:
		return typ.filled == typ.nir.Size() && typ.memberAccess == nil && src.typ.memberAccess == nil
	}
	return typ.end == typ.nir.Size() || dst.Op() == nir.DerefVar && src.Op() == nir.DerefVar
}

// copyParts copies between objects of the same structure and any layout.
func (t *translator) copyParts(dst, src place, to, from memoryAccess) {
	const mostUnrolledBytes = 256 // without a loop, the optimizer can keep a small array in registers
	t.spend(1)
	switch n := dst.typ.length(); {
	case dst.typ.kind != src.typ.kind || n != src.typ.length():
		panic(invalidf("a %s cannot be copied to a %s", src.typ, dst.typ))
	case !dst.typ.isAggregate():
		dst.store(t.b, src.load(t.b, from), to)
	case t.copiesWhole(dst, src):
		t.b.CopyDeref(dst.Value, src.Value, to.access, to.align, from.access, from.align)
	case dst.typ.kind == typeArray && (t.kernel || max(n, dst.typ.nir.Size()) > mostUnrolledBytes):
		t.b.For(t.b.ImmAddress(0), t.b.ImmAddress(n), t.b.ImmAddress(1), func(i nir.Value) {
			t.copyParts(dst.element(t.b, i), src.element(t.b, i), t.accessOfPart(to, dst, 0), t.accessOfPart(from, src, 0))
		})
	default:
		for i := range n {
			t.copyParts(dst.part(t.b, i), src.part(t.b, i), t.accessOfPart(to, dst, i), t.accessOfPart(from, src, i))
		}
	}
}

// accessOfPart returns what is known of the access to the i'th part of an object that is accessed as a.
func (t *translator) accessOfPart(a memoryAccess, whole place, i int64) memoryAccess {
	part := a.ofPart()
	if !t.kernel { // every explicit layout aligns its scalars
		part.align = min(a.align, scalarAlign(whole.typ.member(i).nir))
	}
	if whole.typ.memberAccess != nil && whole.Mode() != nir.ModeFunction {
		part.access |= whole.typ.memberAccess[i]
	}
	return part
}
