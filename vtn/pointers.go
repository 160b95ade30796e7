package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

type chainRule struct {
	op      spirv.Op
	untyped bool // the first operand is the type to index
	element bool // the first index steps over whole objects
}

//vtn:dispatch translator.accessChain
var accessChains = [...]chainRule{
	{spirv.OpAccessChain, false, false},
	{spirv.OpInBoundsAccessChain, false, false},
	{spirv.OpPtrAccessChain, false, true},
	{spirv.OpInBoundsPtrAccessChain, false, true},
	{spirv.OpUntypedAccessChainKHR, true, false},
	{spirv.OpUntypedInBoundsAccessChainKHR, true, false},
	{spirv.OpUntypedPtrAccessChainKHR, true, true},
	{spirv.OpUntypedInBoundsPtrAccessChainKHR, true, true},
}

func (t *translator) accessChain(in spirv.Inst, rule *chainRule) {
	ids := in.Operands()
	var indexed *spvType
	if rule.untyped {
		indexed = t.dataType(spirv.ID(ids[0]))
		ids = ids[1:]
	}
	base, ids := t.pointerOperand(spirv.ID(ids[0])), ids[1:]
	if indexed == nil {
		indexed = t.pointeeOf(base.typ)
		if indexed == nil {
			panic(invalidf("the base of the access chain points to no object"))
		}
	}
	var p place
	if base.typ.buffers != 0 && !rule.element {
		p, ids = t.selectBuffer(base, indexed, ids)
	} else {
		indexed = t.laidOutAs(base.typ, indexed)
		p = place{derefOf(t.b, base, indexed.nir), indexed}
	}
	if rule.element {
		p = t.step(p, base.typ, spirv.ID(ids[0]))
		ids = ids[1:]
	}
	access := base.typ.access
	for _, id := range ids {
		if p.typ.kind != typeStruct {
			p = p.element(t.b, t.index(spirv.ID(id)))
			continue
		}
		member := int64(min(t.constUint(spirv.ID(id)), 1<<32))
		parent := p.typ
		p = p.part(t.b, member)
		if parent.memberAccess != nil {
			access |= parent.memberAccess[member]
		}
	}
	t.bindAs(p.Value, chainType(t.pointerType(in.ResultType()), p, access))
}

// chainType returns the declared type of a pointer to p, or one that adds what that leaves out:
// a matrix's layout, decorations, or that a Uniform block is a storage buffer.
func chainType(declared *spvType, p place, access nir.Access) *spvType {
	if !p.typ.strided && access == 0 && p.Mode() == declared.mode {
		return declared
	}
	if p.Mode() != declared.mode && p.Mode()|declared.mode != nir.ModeUBO|nir.ModeSSBO {
		panic(invalidf("an access chain cannot lead from %s to %s memory", p.Mode(), declared.mode))
	}
	actual := *declared
	actual.mode = p.Mode()
	actual.access = access
	if p.typ.strided {
		actual.pointee = 0
		actual.elem = p.typ
	}
	return &actual
}

// laidOutAs returns typ, or the type that gives its matrices the layout of those that a pointer leads to.
func (t *translator) laidOutAs(pointer, typ *spvType) *spvType {
	if pointer.buffers != 0 {
		panic(unsupportedf("an array of buffers cannot be used as a whole"))
	}
	if pointee := pointer.elem; pointee != nil && pointee.strided && &pointee.decl[0] == &typ.decl[0] {
		return pointee
	}
	return typ
}

// step moves a pointer by whole objects.
func (t *translator) step(p place, pointer *spvType, count spirv.ID) place {
	if n, ok := t.tryConstUint(count); ok && n == 0 {
		return p
	}
	if !t.kernel && pointer.stride != 0 {
		array := t.b.DerefCast(p.Value, p.Mode(), nir.ArrayType(p.typ.nir, 0, int64(pointer.stride)))
		return place{t.b.DerefArray(array, t.index(count)), p.typ}
	}
	return place{t.b.DerefPtrAsArray(p.Value, t.index(count)), p.typ}
}

// index returns id, a scalar integer of any width, as a signed one of a width that NIR has.
func (t *translator) index(id spirv.ID) nir.Value {
	x := t.operand(id)
	switch {
	case x.typ.kind != typeInt:
		panic(invalidf("the index %s is a %s", t.describe(id), x.typ))
	case x.typ.isWide():
		return x.Lane(0)
	}
	return signExtended(t.b, x)
}

// DeviceOnly and HostOnly memory are global memory, so their casts change nothing.
//
//vtn:dispatch translator.convertPointer
var pointerConversions = [...]spirv.Op{
	spirv.OpPtrCastToGeneric, spirv.OpGenericCastToPtr,
	spirv.OpPtrCastToCrossWorkgroupALTERA, spirv.OpCrossWorkgroupCastToPtrALTERA,
}

func (t *translator) convertPointer(in spirv.Inst) {
	id := spirv.ID(in.Operands()[0])
	if x := t.operand(id); x.typ.kind == typeOpaque && t.resultType().kind == typeOpaque {
		t.define(x.Value) // to LLVM a handle is a pointer, as in CLK_NULL_RESERVE_ID
		return
	}
	t.define(t.b.DerefConvert(t.pointer(id), t.pointerType(in.ResultType()).mode))
}

func (t *translator) opGenericCastToPtrExplicit(in spirv.GenericCastToPtrExplicit) {
	t.define(toSpace(t.b, t.pointer(in.Pointer()), t.pointerType(in.ResultType()).mode))
}

// toSpace converts a generic pointer to a mode, or to null if it points elsewhere.
func toSpace(b *nir.Builder, generic nir.Value, mode nir.Mode) nir.Value {
	if generic.Mode() != nir.ModeGeneric {
		panic(invalidf("a %s pointer is not generic", generic.Mode()))
	}
	return b.BCSel(b.DerefModeIs(generic, mode), b.DerefConvert(generic, mode), b.ImmAddress(0))
}

func (t *translator) opGenericPtrMemSemantics(in spirv.GenericPtrMemSemantics) {
	b, p := t.b, t.pointer(in.Pointer())
	bit := func(mode nir.Mode, semantics spirv.MemorySemantics) nir.Value {
		return b.BCSel(b.DerefModeIs(p, mode), b.Imm32(int(semantics)), b.Imm32(0))
	}
	t.define(b.IOr(bit(nir.ModeGlobal, spirv.MemorySemanticsCrossWorkgroupMemory), bit(nir.ModeShared, spirv.MemorySemanticsWorkgroupMemory)))
}

func (t *translator) opPtrEqual(in spirv.PtrEqual) {
	t.define(t.b.IEq(t.value(in.Operand1()), t.value(in.Operand2())))
}

func (t *translator) opPtrNotEqual(in spirv.PtrNotEqual) {
	t.define(t.b.INe(t.value(in.Operand1()), t.value(in.Operand2())))
}

func (t *translator) opPtrDiff(in spirv.PtrDiff) {
	p, size := t.pointerOperand(in.Operand1()), int64(1)
	if p.typ.stride != 0 {
		size = int64(p.typ.stride)
	} else if pointee := t.pointeeOf(p.typ); pointee != nil {
		size = pointee.nir.Size()
	}
	bytes := t.b.ISub(p.Value, t.value(in.Operand2()))
	t.define(t.b.I2I(t.b.IDiv(bytes, t.b.ImmAddress(size)), t.resultShape().Bits()))
}

func (t *translator) opSizeOf(in spirv.SizeOf) {
	t.define(t.b.Imm(t.resultShape().Bits(), t.sizeOf(t.pointerOperand(in.Pointer()).typ)))
}

func (d *declarer) opSizeOf(in spirv.SizeOf) {
	g := d.global(in.Pointer())
	if g.typ == nil || g.typ.kind != typePointer || d.resultType().kind != typeInt {
		panic(invalidf("OpSizeOf takes a pointer and gives an integer"))
	}
	d.defineNumber(d.resultType(), uint64(d.sizeOf(g.typ)), 0)
}

func (s *scope) sizeOf(pointer *spvType) int64 {
	pointee := s.pointeeOf(pointer)
	if pointee == nil {
		panic(invalidf("the pointer does not say what it points to"))
	}
	return pointee.nir.Size()
}

func (t *translator) opArrayLength(in spirv.ArrayLength) {
	t.arrayLength(t.pointer(in.Structure()), in.ArrayMember())
}

func (t *translator) opUntypedArrayLengthKHR(in spirv.UntypedArrayLengthKHR) {
	t.arrayLength(t.pointerTo(in.Pointer(), t.dataType(in.Structure()).nir), in.ArrayMember())
}

func (t *translator) arrayLength(block nir.Value, member uint32) {
	array := t.b.DerefStruct(block, int(member))
	if typ := array.Type(); typ.Kind() != nir.KindArray || typ.Len() != 0 || typ.Stride() == 0 || array.Mode()&(nir.ModeSSBO|nir.ModeUBO) == 0 {
		panic(invalidf("member %d is not a run-time array in a buffer", member))
	}
	t.define(t.b.U2U(t.b.DerefArrayLength(array), t.resultShape().Bits()))
}
