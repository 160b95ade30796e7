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
	dst = t.b.DerefCast(dst, dst.Mode(), elem)
	copyElements(t.b, t.groupScope(in.Execution()), dst, t.pointerTo(in.Source(), elem), t.size(in.NumElements()), t.size(in.Stride()))
	t.define(t.value(in.Event()))
}

// copyElements is shareCopy for objects of the type that dst points to. A 3-vector is copied with its padding.
func copyElements(b *nir.Builder, scope nir.Scope, dst, src, count, stride nir.Value) {
	if elem := dst.Type(); elem.Kind() == nir.KindVector && elem.Len() == 3 {
		padded := nir.VectorType(elem.Elem(), 4)
		dst = b.DerefCast(dst, dst.Mode(), padded)
		src = b.DerefCast(src, src.Mode(), padded)
	}
	shareCopy(b, scope, dst.Mode(), count, stride, func(to, from nir.Value) {
		b.Copy(b.DerefPtrAsArray(dst, to), b.DerefPtrAsArray(src, from))
	})
}

func (t *translator) opUntypedGroupAsyncCopyKHR(in spirv.UntypedGroupAsyncCopyKHR) {
	b := t.b
	bytes := nir.IntType(8)
	size := t.size(in.ElementNumBytes())
	dst, src := t.pointerTo(in.Destination(), bytes), t.pointerTo(in.Source(), bytes)
	shareCopy(b, t.groupScope(in.Execution()), dst.Mode(), t.size(in.NumElements()), t.size(in.Stride()), func(to, from nir.Value) {
		b.MemcpyDeref(b.DerefPtrAsArray(dst, b.IMul(to, size)), b.DerefPtrAsArray(src, b.IMul(from, size)), size, 0, 1, 0, 1)
	})
	t.define(t.value(in.Event()))
}

// size returns the unsigned integer id with the width of a pointer. Compilers mix widths in one instruction.
func (t *translator) size(id spirv.ID) nir.Value { return t.b.U2U(t.value(id), t.pointerBits) }

// shareCopy has each work-item of the scope copy some of count elements. The stride is that of the side that is not local.
func shareCopy(b *nir.Builder, scope nir.Scope, destination nir.Mode, count, stride nir.Value, copyOne func(to, from nir.Value)) {
	own, all := groupExtent(b, scope)
	b.For(b.U2U(own, count.Bits()), count, b.U2U(all, count.Bits()), func(i nir.Value) {
		if destination == nir.ModeShared {
			copyOne(i, b.IMul(i, stride))
		} else {
			copyOne(b.IMul(i, stride), i)
		}
	})
}

func (t *translator) opGroupWaitEvents(in spirv.GroupWaitEvents) {
	scope := t.groupScope(in.Execution())
	t.barrier(scope, ordering{scope, nir.SemanticsAcquire | nir.SemanticsRelease, nir.ModeShared | nir.ModeGlobal})
}
