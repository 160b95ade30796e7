// Package deref has what several passes need to know about chains of derefs.
package deref

import (
	"math"
	"slices"
	"sort"

	"github.com/spv2nir/spv2nir/internal/numeric"
	"github.com/spv2nir/spv2nir/nir"
)

// maxChain is how far back a chain of derefs is followed, so that a long one costs no more than a short one.
const maxChain = 32

// Parent returns the deref that points into the same object as pointer and that it is derived from, if there is one.
func Parent(pointer nir.Value) (parent nir.Value, ok bool) {
	switch pointer.Op() {
	case nir.DerefArray, nir.DerefPtrAsArray, nir.DerefStruct:
		return pointer.Src(0), true
	case nir.DerefCast:
		parent = pointer.Src(0)
		return parent, parent.Op().IsDeref() && parent.Mode() == pointer.Mode()
	case nir.DerefConvert:
		return pointer.Src(0), pointer.Mode()&(nir.ModeGeneric|nir.ModeFunction) != 0
	}
	return nir.Value{}, false
}

// RootVar returns the variable that pointer points into, or nil if that is not known.
func RootVar(pointer nir.Value) *nir.Variable {
	for range maxChain {
		if pointer.Op() == nir.DerefVar {
			return pointer.Var()
		}
		parent, related := Parent(pointer)
		if !related {
			break
		}
		pointer = parent
	}
	return nil
}

// StepOffset returns how many bytes pointer lies past its parent, if that is a constant that fits 32 bits.
func StepOffset(pointer nir.Value) (offset int64, ok bool) {
	var stride int64
	switch pointer.Op() {
	case nir.DerefStruct:
		offset = pointer.Src(0).Type().Fields()[pointer.Field()].Offset
		return offset, offset == int64(int32(offset))
	case nir.DerefArray:
		stride = pointer.Src(0).Type().Stride()
	case nir.DerefPtrAsArray:
		stride = pointer.Type().Size()
	default:
		return 0, true
	}
	index, ok := pointer.Src(1).Int()
	offset = index * stride
	return offset, ok && index == int64(int32(index)) && stride <= math.MaxInt32 && offset == int64(int32(offset))
}

// A Member is the element or field of an aggregate that holds some byte.
type Member struct {
	Index  int64
	Offset int64
	Type   *nir.Type
}

// MemberAt returns the member of t that holds the byte at offset. There is none in padding, or if t is no aggregate.
func MemberAt(t *nir.Type, offset int64) (m Member, ok bool) {
	switch {
	case offset < 0 || offset >= t.Size() || !t.IsAggregate():
		return m, false
	case t.Kind() == nir.KindArray:
		index := offset / t.Stride()
		m = Member{index, index * t.Stride(), t.Elem()}
	default:
		fields := t.Fields()
		i := fieldAt(fields, offset)
		if i < 0 {
			return m, false
		}
		m = Member{int64(i), fields[i].Offset, fields[i].Type}
	}
	return m, m.Offset <= offset && offset < m.Offset+m.Type.Size()
}

// At returns a pointer to a t that lies offset bytes past base. It selects members as far
// as they lead there, and counts the rest in bytes.
func At(b *nir.Builder, base nir.Value, offset int64, t *nir.Type) nir.Value {
	for {
		m, ok := MemberAt(base.Type(), offset)
		if !ok || offset+t.Shape().Bytes() > m.Offset+m.Type.Size() {
			break
		}
		offset -= m.Offset
		if base.Type().Kind() == nir.KindArray {
			base = b.DerefArray(base, b.ImmAddress(m.Index))
		} else {
			base = b.DerefStruct(base, int(m.Index))
		}
	}
	if offset != 0 {
		base = b.DerefPtrAsArray(b.DerefCast(base, base.Mode(), nir.IntType(8)), b.ImmAddress(offset))
	}
	return b.DerefCast(base, base.Mode(), t)
}

// LowAlign returns the alignment index for a t at an offset: 0 unless it is less than t's own.
func LowAlign(align int, offset int64, t *nir.Type) int {
	align = numeric.AlignAt(align, offset)
	if align < t.Align() {
		return align
	}
	return 0
}

// Locate returns the variable and the constant offset that pointer points to, or nil.
func Locate(pointer nir.Value) (v *nir.Variable, offset int64) {
	for range maxChain {
		if pointer.Op() == nir.DerefVar {
			return pointer.Var(), offset
		}
		parent, related := Parent(pointer)
		step, constant := StepOffset(pointer)
		if !related || !constant {
			break
		}
		pointer = parent
		offset += step
	}
	return nil, 0
}

// fieldAt returns the field that holds the byte at an offset, or -1. Offsets mostly grow with the
// fields, which allows a binary search, but an explicit layout may have them in any order.
func fieldAt(fields []nir.Field, offset int64) int {
	holds := func(f nir.Field) bool { return f.Offset <= offset && offset < f.Offset+f.Type.Size() }
	i := sort.Search(len(fields), func(i int) bool { return fields[i].Offset > offset }) - 1
	if i >= 0 && holds(fields[i]) {
		return i
	}
	return slices.IndexFunc(fields, holds)
}
