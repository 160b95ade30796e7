package opt

import (
	"cmp"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/deref"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// SplitCopies turns a copy into loads and stores, if it is all that keeps a local variable in memory.
func SplitCopies(f *nir.Func, j *job.Job) (changed bool) { return splitCopies(f, j, scanLocals(f, j)) }

func splitCopies(f *nir.Func, j *job.Job, u *localUses) (changed bool) {
	for _, c := range u.copies {
		guide := c.dst
		if !u.isFree(guide) {
			guide = c.src
		}
		if u.isFree(guide) && j.Spend(1) {
			before := f.ValueBound()
			splitCopy(f.Value(int(c.id)), int64(c.size), f.Locals()[guide.local-1].Type, int64(guide.offset))
			j.Spend(f.ValueBound() - before)
			changed = true
		}
	}
	return changed
}

// splitCopy cuts v where the members of a t begin and end, starting at its byte start.
func splitCopy(v nir.Value, size int64, t *nir.Type, start int64) {
	b := nir.Before(v)
	dst := v.Src(0)
	src := v.Src(1)
	dstAlign, srcAlign := cmp.Or(v.Align(), dst.Type().Align()), cmp.Or(v.SrcAlign(), src.Type().Align())

	// Padding is copied too, as another member of a union may lie there. In a Vulkan buffer that
	// could be the neighbour's bytes.
	const vulkanModes = nir.ModeUBO | nir.ModeSSBO | nir.ModePushConst
	skipPadding := v.Op() == nir.CopyDeref && (dst.Mode()|src.Mode())&vulkanModes != 0

	for offset := int64(0); offset < size; {
		part, isMember := partAt(t, start+offset, size-offset)
		if isMember || !skipPadding {
			value := b.LoadDeref(deref.At(b, uncast(src), offset, part), v.SrcAccess(), deref.LowAlign(srcAlign, offset, part))
			b.StoreDeref(deref.At(b, uncast(dst), offset, part), value, v.Access(), deref.LowAlign(dstAlign, offset, part))
		}
		offset += part.Shape().Bytes()
	}
	v.Remove()
}

// partAt returns the scalar or vector that begins at an offset in t and takes no more than room.
// If there is none, it returns the largest integer that is aligned there.
func partAt(t *nir.Type, offset, room int64) (part *nir.Type, isMember bool) {
	rest := offset
	for m, ok := deref.MemberAt(t, rest); ok; m, ok = deref.MemberAt(t, rest) {
		t = m.Type
		rest -= m.Offset
	}
	if !t.IsAggregate() && rest == 0 && t.Shape().Bytes() <= room {
		return t, true
	}
	size := numeric.AlignAt(4, offset)
	for int64(size) > room {
		size /= 2
	}
	return nir.IntType(8 * size), false
}

// uncast returns the pointer that deref is a cast of, whose type may tell more.
func uncast(pointer nir.Value) nir.Value {
	if parent, ok := deref.Parent(pointer); ok && pointer.Op() == nir.DerefCast {
		return parent
	}
	return pointer
}
