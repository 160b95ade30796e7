package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

type atomicRule struct {
	from spirv.Op
	to   nir.Atomic
}

// Subtraction, increment and decrement are additions of another operand.
//
//vtn:dispatch translator.atomicUpdate
var atomicRules = [...]atomicRule{
	{spirv.OpAtomicExchange, nir.AtomicXchg},
	{spirv.OpAtomicIAdd, nir.AtomicIAdd},
	{spirv.OpAtomicISub, nir.AtomicIAdd},
	{spirv.OpAtomicIIncrement, nir.AtomicIAdd},
	{spirv.OpAtomicIDecrement, nir.AtomicIAdd},
	{spirv.OpAtomicSMin, nir.AtomicIMin},
	{spirv.OpAtomicUMin, nir.AtomicUMin},
	{spirv.OpAtomicSMax, nir.AtomicIMax},
	{spirv.OpAtomicUMax, nir.AtomicUMax},
	{spirv.OpAtomicAnd, nir.AtomicIAnd},
	{spirv.OpAtomicOr, nir.AtomicIOr},
	{spirv.OpAtomicXor, nir.AtomicIXor},
	{spirv.OpAtomicFAddEXT, nir.AtomicFAdd},
	{spirv.OpAtomicFMinEXT, nir.AtomicFMin},
	{spirv.OpAtomicFMaxEXT, nir.AtomicFMax},
}

func (t *translator) atomicUpdate(in spirv.Inst, rule *atomicRule) {
	view, bits := spirv.AtomicIAdd(in), t.resultShape().Bits()
	if rule.to != nir.AtomicXchg {
		class := nir.ClassInt
		if rule.to >= nir.AtomicFAdd {
			class = nir.ClassFloat
		}
		checkClass(t.resultType(), class)
	}
	var value nir.Value
	switch in.Op() {
	case spirv.OpAtomicIIncrement:
		value = t.b.Imm(bits, 1)
	case spirv.OpAtomicIDecrement:
		value = t.b.Imm(bits, -1)
	case spirv.OpAtomicISub:
		value = t.b.INeg(t.likeResult(view.Value()))
	default:
		value = t.likeResult(view.Value())
	}
	if t.resultType().kind == typeVector && t.resultType().elem.kind == typeFloat {
		t.updateLanes(view, value, rule.to)
		return
	}
	object := t.atomicObject(view.Pointer(), t.resultType().nir)
	o := t.withLegacyScope(t.ordering(view.Memory(), view.Semantics()), object.Mode())
	t.define(t.b.DerefAtomic(object, value, rule.to, o.scope, o.semantics, o.modes))
}

// updateLanes updates a vector of floats. SPV_NV_shader_atomic_fp16_vector makes only each lane atomic.
func (t *translator) updateLanes(in spirv.AtomicIAdd, value nir.Value, update nir.Atomic) {
	vector := place{t.pointerTo(in.Pointer(), t.resultType().nir), t.resultType()}
	if vector.Mode() == nir.ModeImage {
		panic(unsupportedf("an atomic operation on a texel of several channels cannot be translated"))
	}
	o := t.ordering(in.Memory(), in.Semantics())
	t.define(t.b.Gather(value.Lanes(), func(i int) nir.Value {
		return t.b.DerefAtomic(vector.part(t.b, int64(i)).Value, value.Lane(i), update, o.scope, o.semantics, o.modes)
	}))
}

// withLegacyScope widens the scope of an update that may be one of OpenCL 1.x's atomic functions on
// global memory. Producers write those as relaxed in the work-group, but programs count on them
// between groups, and the OpenCL 1.2 environment has only the scope Device. A wider scope is always right.
func (m *Module) withLegacyScope(o ordering, mode nir.Mode) ordering {
	if m.kernel && o.scope == nir.ScopeWorkgroup && o.semantics == 0 && mode&(nir.ModeGlobal|nir.ModeGeneric) != 0 {
		o.scope = nir.ScopeDevice
	}
	return o
}

func (t *translator) atomicObject(pointer spirv.ID, typ *nir.Type) nir.Value {
	if typ.Kind() == nir.KindVector {
		panic(unsupportedf("an atomic operation on a vector cannot be translated"))
	}
	return t.pointerTo(pointer, typ)
}

func (t *translator) opAtomicLoad(in spirv.AtomicLoad) {
	bits, o := t.resultShape().Bits(), t.ordering(in.Memory(), in.Semantics())
	t.define(t.b.DerefAtomicLoad(bits, t.atomicObject(in.Pointer(), t.resultType().nir), o.scope, o.semantics, o.modes))
}

func (t *translator) opAtomicStore(in spirv.AtomicStore) {
	value, o := t.operand(in.Value()), t.ordering(in.Memory(), in.Semantics())
	checkPlain(value.typ)
	t.b.DerefAtomicStore(t.atomicObject(in.Pointer(), value.typ.nir), value.Value, o.scope, o.semantics, o.modes)
}

// The weak form may fail for no reason, but need not.
//
//vtn:dispatch translator.compareExchange
var compareExchanges = [...]spirv.Op{spirv.OpAtomicCompareExchange, spirv.OpAtomicCompareExchangeWeak}

func (t *translator) compareExchange(inst spirv.Inst) {
	in := spirv.AtomicCompareExchange(inst)
	t.resultShape()
	object := t.atomicObject(in.Pointer(), t.resultType().nir)
	o := t.withLegacyScope(t.ordering(in.Memory(), in.Equal(), in.Unequal()), object.Mode())
	t.define(t.b.DerefAtomicSwap(object, t.likeResult(in.Comparator()), t.likeResult(in.Value()), o.scope, o.semantics, o.modes))
}

// A flag is a 32-bit integer, set unless it is zero.
func (t *translator) opAtomicFlagTestAndSet(in spirv.AtomicFlagTestAndSet) {
	b, o := t.b, t.ordering(in.Memory(), in.Semantics())
	old := b.DerefAtomic(t.pointerTo(in.Pointer(), nir.IntType(32)), b.Imm32(1), nir.AtomicXchg, o.scope, o.semantics, o.modes)
	t.define(b.INe(old, b.Imm32(0)))
}

func (t *translator) opAtomicFlagClear(in spirv.AtomicFlagClear) {
	o := t.ordering(in.Memory(), in.Semantics())
	t.b.DerefAtomicStore(t.pointerTo(in.Pointer(), nir.IntType(32)), t.b.Imm32(0), o.scope, o.semantics, o.modes)
}
