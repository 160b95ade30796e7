package pass

import (
	"cmp"

	"github.com/spv2nir/spv2nir/nir"
)

// splitCopies turns a copy into loads and stores, if it is all that keeps a local variable in memory.
func (o *optimizer) splitCopies() bool {
	o.survey()
	return o.splitSurveyedCopies()
}

func (o *optimizer) splitSurveyedCopies() (changed bool) {
	u := &o.usage
	for _, c := range u.copies {
		guide := c.dst
		if !u.isFree(guide) {
			guide = c.src
		}
		if u.isFree(guide) && o.spend(1) {
			before := o.f.ValueBound()
			splitCopy(o.f.Value(int(c.id)), int64(c.size), o.f.Locals()[guide.local-1].Type, int64(guide.offset))
			o.spend(o.f.ValueBound() - before)
			changed = true
		}
	}
	return changed
}

// splitCopy cuts v where the members of a t begin and end, starting at its byte start.
func splitCopy(v nir.Value, size int64, t *nir.Type, start int64) {
	b, dst, src := nir.Before(v), v.Src(0), v.Src(1)
	dstAlign, srcAlign := cmp.Or(v.Align(), dst.Type().Align()), cmp.Or(v.SrcAlign(), src.Type().Align())

	// Padding is copied too, as another member of a union may lie there. In a Vulkan buffer that
	// could be the neighbour's bytes.
	const vulkanModes = nir.ModeUBO | nir.ModeSSBO | nir.ModePushConst
	skipPadding := v.Op() == nir.CopyDeref && (dst.Mode()|src.Mode())&vulkanModes != 0

	for offset := int64(0); offset < size; {
		part, isMember := partAt(t, start+offset, size-offset)
		if isMember || !skipPadding {
			value := b.LoadDeref(derefAt(b, uncast(src), offset, part), v.SrcAccess(), lowAlign(srcAlign, offset, part))
			b.StoreDeref(derefAt(b, uncast(dst), offset, part), value, v.Access(), lowAlign(dstAlign, offset, part))
		}
		offset += accessSize(part.Shape())
	}
	v.Remove()
}

// partAt returns the scalar or vector that begins at an offset in t and takes no more than room.
// If there is none, it returns the largest integer that is aligned there.
func partAt(t *nir.Type, offset, room int64) (part *nir.Type, isMember bool) {
	rest := offset
	for m, ok := memberAt(t, rest); ok; m, ok = memberAt(t, rest) {
		t, rest = m.typ, rest-m.offset
	}
	if !t.IsAggregate() && rest == 0 && accessSize(t.Shape()) <= room {
		return t, true
	}
	size := alignAt(4, offset)
	for int64(size) > room {
		size /= 2
	}
	return nir.IntType(8 * size), false
}

// uncast returns the pointer that deref is a cast of, whose type may tell more.
func uncast(deref nir.Value) nir.Value {
	if parent, ok := parentOf(deref); ok && deref.Op() == nir.DerefCast {
		return parent
	}
	return deref
}

// lowAlign returns the alignment index for a t at an offset: 0 unless it is less than t's own.
func lowAlign(align int, offset int64, t *nir.Type) int {
	if align = alignAt(align, offset); align < t.Align() {
		return align
	}
	return 0
}
