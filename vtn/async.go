package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An asynchronous copy is done at once, shared out among the work-items. So its event stands for
// nothing, and waiting for it is a barrier.

func (t *translator) opGroupAsyncCopy(in spirv.GroupAsyncCopy) {
	dst := t.pointer(in.Destination())
	elem := dst.Type()
	for elem.Kind() == nir.KindArray { // LLVM's back end points to the whole array
		elem = elem.Elem()
	}
	if elem.Kind() == nir.KindVector && elem.Len() == 3 { // copied with their padding
		elem = nir.VectorType(elem.Elem(), 4)
	}
	dst = t.b.DerefCast(dst, dst.Mode(), elem)
	t.shareCopy(t.groupScope(in.Execution()), dst, t.pointerTo(in.Source(), elem), t.size(in.NumElements()), t.size(in.Stride()),
		func(dst, src, to, from nir.Value) {
			t.b.Copy(t.b.DerefPtrAsArray(dst, to), t.b.DerefPtrAsArray(src, from))
		})
	t.define(t.value(in.Event()))
}

func (t *translator) opUntypedGroupAsyncCopyKHR(in spirv.UntypedGroupAsyncCopyKHR) {
	b, bytes, size := t.b, nir.IntType(8), t.size(in.ElementNumBytes())
	dst, src := t.pointerTo(in.Destination(), bytes), t.pointerTo(in.Source(), bytes)
	t.shareCopy(t.groupScope(in.Execution()), dst, src, t.size(in.NumElements()), t.size(in.Stride()),
		func(dst, src, to, from nir.Value) {
			b.MemcpyDeref(b.DerefPtrAsArray(dst, b.IMul(to, size)), b.DerefPtrAsArray(src, b.IMul(from, size)), size, 0, 1, 0, 1)
		})
	t.define(t.value(in.Event()))
}

// size returns the unsigned integer id with the width of a pointer. Compilers mix widths in one instruction.
func (t *translator) size(id spirv.ID) nir.Value { return t.b.U2U(t.value(id), t.pointerBits) }

// shareCopy has each work-item of the scope copy some of count elements. The stride is that of the side that is not local.
func (t *translator) shareCopy(scope nir.Scope, dst, src, count, stride nir.Value, copyOne func(dst, src, to, from nir.Value)) {
	b := t.b
	own, all := t.groupExtent(scope)
	b.For(b.U2U(own, t.pointerBits), count, b.U2U(all, t.pointerBits), func(i nir.Value) {
		if dst.Mode() == nir.ModeShared {
			copyOne(dst, src, i, b.IMul(i, stride))
		} else {
			copyOne(dst, src, b.IMul(i, stride), i)
		}
	})
}

func (t *translator) opGroupWaitEvents(in spirv.GroupWaitEvents) {
	scope := t.groupScope(in.Execution())
	t.barrier(scope, ordering{scope, nir.SemanticsAcquire | nir.SemanticsRelease, nir.ModeShared | nir.ModeGlobal})
}
