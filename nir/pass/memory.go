package pass

import (
	"math"
	"sort"

	"github.com/spv2nir/spv2nir/nir"
)

// What several passes need to know about derefs.

// maxChain is how far back a chain of derefs is followed, so that a long one costs no more than a short one.
const maxChain = 32

// readOnlyModes do not change while a kernel runs.
const readOnlyModes = nir.ModeConstant | nir.ModeKernelInput | nir.ModeUBO | nir.ModePushConst | nir.ModeUniform

func isCopy(op nir.Op) bool { return op == nir.CopyDeref || op == nir.MemcpyDeref }

func isVolatile(v nir.Value) bool {
	access := v.Access()
	if isCopy(v.Op()) {
		access |= v.SrcAccess()
	}
	return access&nir.AccessVolatile != 0
}

// parentOf returns the deref that points into the same object as deref and that it is derived from, if there is one.
func parentOf(deref nir.Value) (parent nir.Value, ok bool) {
	switch deref.Op() {
	case nir.DerefArray, nir.DerefPtrAsArray, nir.DerefStruct:
		return deref.Src(0), true
	case nir.DerefCast:
		parent = deref.Src(0)
		return parent, parent.Op().IsDeref() && parent.Mode() == deref.Mode()
	case nir.DerefConvert:
		return deref.Src(0), deref.Mode()&(nir.ModeGeneric|nir.ModeFunction) != 0
	}
	return nir.Value{}, false
}

// rootVar returns the variable that deref points into, or nil if that is not known.
func rootVar(deref nir.Value) *nir.Variable {
	for range maxChain {
		if deref.Op() == nir.DerefVar {
			return deref.Var()
		}
		var ok bool
		if deref, ok = parentOf(deref); !ok {
			break
		}
	}
	return nil
}

// stepOffset returns how many bytes deref lies past its parent, if that is a constant that fits 32 bits.
func stepOffset(deref nir.Value) (offset int64, ok bool) {
	var stride int64
	switch deref.Op() {
	case nir.DerefStruct:
		offset = deref.Src(0).Type().Fields()[deref.Field()].Offset
		return offset, offset == int64(int32(offset))
	case nir.DerefArray:
		stride = deref.Src(0).Type().Stride()
	case nir.DerefPtrAsArray:
		stride = deref.Type().Size()
	default:
		return 0, true
	}
	index, ok := deref.Src(1).Int()
	offset = index * stride
	return offset, ok && index == int64(int32(index)) && stride <= math.MaxInt32 && offset == int64(int32(offset))
}

// accessSize returns the bytes that a load or store of that shape touches.
func accessSize(s nir.Shape) int64 { return int64(laneSize(s) * s.Lanes()) }

func laneSize(s nir.Shape) int { return (s.Bits() + 7) / 8 }

// A member is the element or field of an aggregate that holds some byte.
type member struct {
	index  int64
	offset int64
	typ    *nir.Type
}

// memberAt returns the member of t that holds the byte at offset. There is none in padding, or if t is no aggregate.
func memberAt(t *nir.Type, offset int64) (m member, ok bool) {
	switch {
	case offset < 0 || offset >= t.Size() || !t.IsAggregate():
		return m, false
	case t.Kind() == nir.KindArray:
		index := offset / t.Stride()
		m = member{index, index * t.Stride(), t.Elem()}
	default:
		fields := t.Fields()
		i := sort.Search(len(fields), func(i int) bool { return fields[i].Offset > offset }) - 1
		if i < 0 {
			return m, false
		}
		m = member{int64(i), fields[i].Offset, fields[i].Type}
	}
	return m, m.offset <= offset && offset < m.offset+m.typ.Size()
}

// derefAt returns a pointer to a t that lies offset bytes past base. It selects members as far
// as they lead there, and counts the rest in bytes.
func derefAt(b *nir.Builder, base nir.Value, offset int64, t *nir.Type) nir.Value {
	for {
		m, ok := memberAt(base.Type(), offset)
		if !ok || offset+accessSize(t.Shape()) > m.offset+m.typ.Size() {
			break
		}
		if offset -= m.offset; base.Type().Kind() == nir.KindArray {
			base = b.DerefArray(base, b.ImmAddress(m.index))
		} else {
			base = b.DerefStruct(base, int(m.index))
		}
	}
	if offset != 0 {
		base = b.DerefPtrAsArray(b.DerefCast(base, base.Mode(), nir.IntType(8)), b.ImmAddress(offset))
	}
	return b.DerefCast(base, base.Mode(), t)
}

// alignAt returns the alignment of an address that lies offset bytes past a multiple of align.
func alignAt(align int, offset int64) int {
	both := int64(align) | offset
	return int(both & -both)
}
