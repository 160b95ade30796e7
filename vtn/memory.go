package vtn

import (
	"math/bits"

	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// A memoryAccess is what memory operands say. Alignment 0 is that of the type.
type memoryAccess struct {
	access nir.Access
	align  int
}

// ofPart returns what is known of an access to some part of the object.
func (a memoryAccess) ofPart() memoryAccess { return memoryAccess{a.access, min(a.align, 1)} }

// readAccess decodes the memory operands at the start of words, if there are any, and returns the words after them.
func readAccess(words []uint32) (a memoryAccess, rest []uint32) {
	if len(words) == 0 {
		return a, nil
	}
	const (
		coherent = spirv.MemoryAccessMakePointerAvailable | spirv.MemoryAccessMakePointerVisible
		hasParam = spirv.MemoryAccessAligned | coherent | spirv.MemoryAccessAliasScopeINTELMask | spirv.MemoryAccessNoAliasINTELMask
	)
	mask := spirv.MemoryAccess(words[0])
	params := bits.OnesCount32(uint32(mask & hasParam))
	if len(words) <= params {
		panic(invalidf("a memory operand lacks its parameter"))
	}
	if mask&spirv.MemoryAccessAligned != 0 {
		a.align = alignment(uint64(words[1]))
	}
	if mask&spirv.MemoryAccessVolatile != 0 {
		a.access |= nir.AccessVolatile
	}
	if mask&spirv.MemoryAccessNontemporal != 0 {
		a.access |= nir.AccessNonTemporal
	}
	if mask&coherent != 0 {
		a.access |= nir.AccessCoherent
	}
	return a, words[1+params:]
}

// accessed returns the object that the pointer id leads to, taken to have the type of the value
// that is loaded or stored: to LLVM, whence most modules come, pointers have no types.
func (t *translator) accessed(id spirv.ID, typ *spvType, a *memoryAccess) place {
	p := t.pointerOperand(id)
	if !t.kernel {
		// The memory may have another layout than the value: by rows, or as glslang copies between blocks.
		typ = t.laidOutAs(p.typ, typ)
		isTyped := p.typ.decl.Op() == spirv.OpTypePointer
		if pointee := t.pointeeOf(p.typ); isTyped && pointee != nil && (pointee.strided || typ.isAggregate()) {
			typ = pointee
		}
		a.access |= t.accessThrough(p)
		if a.align == 0 && p.typ.mode&(nir.ModeUBO|nir.ModeSSBO|nir.ModePushConst) != 0 {
			a.align = scalarAlign(typ.nir)
		}
	}
	return place{derefOf(t.b, p, typ.nir), typ}
}

func (t *translator) opLoad(in spirv.Load) {
	typ, id := t.dataType(in.ResultType()), in.Pointer()
	a, _ := readAccess(in[4:])
	// The commonest instruction of all takes a short way.
	if p := t.nearby(id); p != nil && p.typ.kind == typePointer && t.kernel && typ.isPlain() {
		t.set(in.Result(), t.b.LoadAs(p.Value, p.typ.mode, typ.nir, a.access, a.align), typ)
		return
	}
	if builtIn, ok := t.builtInAt(id); ok && !typ.isAggregate() {
		t.define(t.loadBuiltIn(t.b, builtIn, typ))
		return
	}
	src := t.accessed(id, typ, &a)
	t.bindAs(t.load(src, typ, a), typ)
}

func (t *translator) opStore(in spirv.Store) {
	a, _ := readAccess(in[3:])
	object := t.operand(in.Object())
	if t.fromLLVMBackEnd() {
		object = t.narrowStored(object, in.Pointer())
	}
	if p := t.nearby(in.Pointer()); p != nil && p.typ.kind == typePointer && t.kernel && object.typ.isPlain() {
		t.b.StoreAs(p.Value, p.typ.mode, object.typ.nir, object.Value, a.access, a.align)
		return
	}
	if object.typ.kind == typePointer && !t.kernel {
		t.checkSubstitute(in.Object(), object.typ, t.typeOf(object.typ.decl.Result()))
	}
	dst := t.accessed(in.Pointer(), object.typ, &a)
	t.store(dst, object, a)
}

// load returns the value of type typ that lies at src. An aggregate is copied, as memory may change.
func (t *translator) load(src place, typ *spvType, a memoryAccess) nir.Value {
	if !typ.isAggregate() {
		if src.typ.width != typ.width {
			panic(invalidf("a %s cannot be loaded as a %s", src.typ, typ))
		}
		return src.load(t.b, a)
	}
	own := t.temporary("", typ)
	t.copyParts(own, src, memoryAccess{}, a)
	return own.Value
}

func (t *translator) store(dst place, object operand, a memoryAccess) {
	switch {
	case object.typ.isAggregate():
		t.copyParts(dst, place(object), a, memoryAccess{})
	case dst.typ.isAggregate() || dst.typ.width != object.typ.width:
		panic(invalidf("a %s cannot be stored as a %s", object.typ, dst.typ))
	default:
		dst.store(t.b, object.Value, a)
	}
}

// copyOf returns a new temporary with the content of src.
func (t *translator) copyOf(src place) place {
	return place{t.load(src, src.typ, memoryAccess{}), src.typ}
}

// load reads anything but an aggregate.
func (p place) load(b *nir.Builder, a memoryAccess) nir.Value {
	switch {
	case p.typ.width != 0:
		return p.loadOddWidth(b, a)
	case p.typ.strided && !p.typ.isAggregate():
		return b.Gather(p.typ.shape.Lanes(), func(i int) nir.Value {
			return b.LoadDeref(p.part(b, int64(i)).Value, a.access, 0)
		})
	}
	return b.LoadDeref(p.Value, a.access, a.align)
}

func (p place) store(b *nir.Builder, value nir.Value, a memoryAccess) {
	switch {
	case value.Shape() != p.typ.shape:
		panic(invalidf("a value of %s bits cannot be stored as a %s", value.Shape(), p.typ))
	case p.typ.width != 0:
		p.storeOddWidth(b, value, a)
	case p.typ.strided:
		for i := range value.Lanes() {
			b.StoreDeref(p.part(b, int64(i)).Value, value.Lane(i), a.access, 0)
		}
	default:
		b.StoreDeref(p.Value, value, a.access, a.align)
	}
}

// copyAccess decodes the memory operands of a copy: one set for both sides, or one for each.
func copyAccess(words []uint32) (to, from memoryAccess) {
	to, words = readAccess(words)
	if len(words) == 0 {
		return to, to
	}
	from, _ = readAccess(words)
	return to, from
}

func (t *translator) opCopyMemory(in spirv.CopyMemory) {
	var typ *spvType
	for _, id := range [...]spirv.ID{in.Source(), in.Target()} {
		if pointee := t.pointeeOf(t.pointerOperand(id).typ); pointee != nil && (typ == nil || !pointee.strided) {
			typ = pointee
		}
	}
	if typ == nil {
		panic(invalidf("neither pointer says what is to be copied"))
	}
	to, from := copyAccess(spirv.Inst(in).Operands()[2:])
	dst, src := t.accessed(in.Target(), typ, &to), t.accessed(in.Source(), typ, &from)
	t.copyParts(dst, src, to, from)
}

func (t *translator) opCopyMemorySized(in spirv.CopyMemorySized) {
	to, from := copyAccess(spirv.Inst(in).Operands()[3:])
	size := t.b.U2U(t.value(in.Size()), t.pointerBits)
	dst, src := t.pointer(in.Target()), t.pointer(in.Source())
	copyApart := func() nir.Value {
		return t.b.MemcpyDeref(dst, src, size, to.access, max(to.align, 1), from.access, max(from.align, 1))
	}
	if t.mayOverlap(dst, src, size) {
		moveBytes(t.b, dst, src, size, to.access, from.access, copyApart)
	} else {
		copyApart()
	}
}

func (t *translator) opCopyLogical(in spirv.CopyLogical) {
	src, typ := t.operand(in.Operand()), t.dataType(in.ResultType())
	if !src.typ.isAggregate() || !typ.isAggregate() {
		panic(invalidf("only arrays and structs can be copied logically"))
	}
	t.bind(t.load(place(src), typ, memoryAccess{}))
}
