package memory

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/nir/pass/internal/job"
)

// ResolveGeneric makes a phi or select of generic pointers that all point into one space carry
// pointers of that space. It converts each source from the generic mode and the result back. The
// pass on derefs then cancels these conversions against the program's, up to the accesses.
func ResolveGeneric(f *nir.Func, j *job.Job) (changed bool) {
	aliases := j.Aliases()
	for v := range f.Values() {
		if op := v.Op(); op != nir.Phi && op != nir.BCSel {
			continue
		}
		space := aliases.Space(v)
		if space == 0 || space == nir.ModeCode {
			continue
		}
		joined := joinIn(space, v)
		b := nir.After(joined)
		v.ReplaceWith(b.DerefConvert(b.DerefCast(joined, space, nir.IntType(8)), nir.ModeGeneric))
		changed = true
	}
	return changed
}

// joinIn builds the phi or select v anew, of its sources as pointers into a space.
func joinIn(space nir.Mode, v nir.Value) nir.Value {
	convert := func(b *nir.Builder, pointer nir.Value) nir.Value {
		if op := pointer.Op(); op == nir.Const || op == nir.Undef { // null is 0 in every space
			return pointer
		}
		return b.DerefConvert(b.DerefCast(pointer, nir.ModeGeneric, nir.IntType(8)), space)
	}
	b := nir.Before(v)
	if v.Op() == nir.BCSel {
		return b.BCSel(v.Src(0), convert(b, v.Src(1)), convert(b, v.Src(2)))
	}
	incoming := v.AppendIncoming(nil)
	for i, in := range incoming {
		incoming[i].Value = convert(nir.AtEnd(in.Pred), in.Value)
	}
	return b.Phi(v.Shape(), incoming...)
}
