package vtn

import (
	"github.com/spv2nir/spv2nir/nir"
	"github.com/spv2nir/spv2nir/vtn/spirv"
)

// An operand is a SPIR-V value with its type. For an aggregate, Value is a deref of memory that
// holds it and does not change. For a pointer it is the address, which may or may not be a deref.
type operand struct {
	nir.Value
	typ *spvType
}

// local returns what the function being built has defined id as so far, or nil.
func (t *translator) local(id spirv.ID) *local {
	if t.evaluating {
		return nil
	}
	return t.locals.find(id)
}

// operand returns the value id, of any type.
func (t *translator) operand(id spirv.ID) operand {
	if l := t.nearby(id); l != nil {
		return l.operand
	}
	return t.distantOperand(id)
}

// nearby returns the value id if this block or the first defines it, as is usual. Otherwise it returns nil.
func (t *translator) nearby(id spirv.ID) *local {
	if t.evaluating {
		return nil
	}
	if l := t.locals.findUsual(id); l != nil && l.typ != nil && (l.block == t.block || l.block == 0) {
		return l
	}
	return nil
}

func (t *translator) distantOperand(id spirv.ID) operand {
	l := t.local(id)
	switch {
	case l == nil:
		return t.globalOperand(id)
	case l.typ == nil:
		panic(invalidf("the label %s is not a value", t.describe(id)))
	case !t.graph.Dominates(l.block, t.block):
		panic(invalidf("the definition of %s does not dominate this use", t.describe(id)))
	}
	return l.operand
}

// operandOf returns the value id, which must be able to stand for one of the type want.
func (t *translator) operandOf(id spirv.ID, want *spvType) nir.Value {
	x := t.operand(id)
	if x.typ != want {
		x = t.narrowed(x, want)
		t.checkSubstitute(id, x.typ, want)
	}
	return x.Value
}

func (t *translator) checkSubstitute(id spirv.ID, have, want *spvType) {
	if have.isAggregate() != want.isAggregate() || !sameStructure(have, want) {
		panic(invalidf("%s is a %s, not a %s", t.describe(id), have, want))
	}
	// The declared type would not tell the one who receives it how the memory is laid out.
	if have.kind == typePointer && want.kind == typePointer && (have.mode != want.mode || have.elem != nil && have.elem.strided) {
		panic(unsupportedf("the pointer %s cannot be passed on as a %s", t.describe(id), want))
	}
}

// value returns id, which must be a scalar or vector that NIR has as it is: no aggregate, and no
// integer of an odd width.
func (t *translator) value(id spirv.ID) nir.Value {
	x := t.operand(id)
	checkPlain(x.typ)
	return x.Value
}

func checkPlain(typ *spvType) {
	if typ.isAggregate() {
		panic(invalidf("a %s is neither a scalar nor a vector", typ))
	}
	if typ.width != 0 {
		panic(unsupportedf("this instruction cannot be translated for integers of %d bits", typ.width))
	}
}

// pointerOperand returns id, which must be a pointer.
func (t *translator) pointerOperand(id spirv.ID) operand {
	p := t.operand(id)
	if p.typ.kind != typePointer {
		panic(invalidf("%s is a %s, not a pointer", t.describe(id), p.typ))
	}
	return p
}

// pointer returns the pointer id as a deref of what its type says that it points to: bytes, if it does not say.
func (t *translator) pointer(id spirv.ID) nir.Value { return t.asDeref(t.pointerOperand(id)) }

func (t *translator) asDeref(p operand) nir.Value {
	if pointee := t.pointeeOf(p.typ); pointee != nil {
		return derefOf(t.b, p, pointee.nir)
	}
	if p.Op().IsDeref() && !p.IsSwizzled() {
		return derefOf(t.b, p, p.Type())
	}
	return derefOf(t.b, p, nir.IntType(8))
}

// pointerTo returns the pointer id as a deref of the given type, whatever it was declared to point to.
func (t *translator) pointerTo(id spirv.ID, typ *nir.Type) nir.Value {
	return derefOf(t.b, t.pointerOperand(id), typ)
}

// derefOf casts only now that a pointer is used, so that one that is merely passed along costs nothing.
func derefOf(b *nir.Builder, p operand, typ *nir.Type) nir.Value {
	return b.DerefCast(p.Value, p.typ.mode, typ)
}

// resultType returns the type of the present instruction's result, which may be void.
func (t *translator) resultType() *spvType { return t.typeOf(t.in.ResultType()) }

// resultShape returns the shape of the present instruction's result, which must be as value requires.
func (t *translator) resultShape() nir.Shape {
	typ := t.dataType(t.in.ResultType())
	checkPlain(typ)
	return typ.shape
}

// define makes v the result of the present instruction, whose type must be as value requires.
func (t *translator) define(v nir.Value) {
	typ := t.resultType()
	checkPlain(typ)
	t.bindAs(v, typ)
}

// bind is define for a result of any type, in the form that operand describes.
func (t *translator) bind(v nir.Value) { t.bindAs(v, t.resultType()) }

func (t *translator) bindAs(v nir.Value, typ *spvType) {
	if typ.isAggregate() {
		if !v.Op().IsDeref() || !v.Type().Equal(typ.nir) {
			panic(invalidf("the result is not a %s", typ))
		}
	} else if v.Shape() != typ.shape || typ.nir == nil {
		panic(invalidf("the result has %s bits, but its type is %s", v.Shape(), typ))
	}
	t.set(spirv.ID(t.in[2]), v, typ) // a result that has a type is always there
}

func (t *translator) set(id spirv.ID, v nir.Value, typ *spvType) {
	if dense := t.slots.dense; id != 0 && uint(id) < uint(len(dense)) && dense[id] == 0 && !t.evaluating {
		if l := t.locals.addUsual(id); l != nil {
			l.Value = v
			l.typ = typ
			l.id = id
			l.block = t.block
			return
		}
	}
	t.setAny(id, v, typ)
}

func (t *translator) setAny(id spirv.ID, v nir.Value, typ *spvType) {
	if t.evaluating {
		t.deferred = operand{v, typ}
		return
	}
	if id == 0 || uint32(id) >= t.binary.Bound || t.isGlobal(id) || t.locals.find(id) != nil {
		panic(t.badResult(id))
	}
	*t.locals.add(id) = local{operand{v, typ}, id, t.block}
}

// globalOperand returns a module-level value. It is made once in each function that uses it.
func (t *translator) globalOperand(id spirv.ID) operand {
	g, i := t.global(id), t.slots.get(id)-1
	if g.kind == globalDeferred {
		return t.buildDeferred(g)
	}
	if t.evaluating {
		return t.materialize(id, g)
	}
	if t.hoisted[i] == 0 {
		t.hoisted[i] = uint32(t.materialize(id, g).ID())
		t.touched = append(t.touched, i)
	}
	return operand{t.f.Value(int(t.hoisted[i])), g.typ}
}

func (t *translator) materialize(id spirv.ID, g *global) operand {
	var v nir.Value
	switch top := t.top; {
	case g.kind < globalLanes || g.kind > globalBuiltIn:
		panic(invalidf("%s is not a value", t.describe(id)))
	case g.kind == globalBuiltIn:
		v = t.builtInVariable(g)
	case g.kind == globalAddress:
		v = materializeAddress(t.top, t.addresses[g.at])
	case g.kind == globalUndef:
		v = t.undefined(g.typ)
	case g.typ.isAggregate():
		v = top.DerefVar(t.constantVariable(*g))
	default:
		v = top.Const(g.typ.shape.Bits(), t.lanesOf(g)...)
	}
	return operand{v, g.typ}
}

func (t *translator) undefined(typ *spvType) nir.Value {
	switch {
	case typ.isAggregate():
		return t.newLocal("undefined", typ.nir)
	case typ.width != 0: // the bits beyond the width must be clear
		return t.top.Zero(typ.shape)
	}
	return t.top.Undef(typ.shape)
}

func materializeAddress(b *nir.Builder, a address) nir.Value {
	var p nir.Value
	switch {
	case a.function != nil && a.generic:
		p = b.DerefCast(b.FuncAddress(a.function), nir.ModeCode, nir.IntType(8))
	case a.function != nil:
		p = b.FuncAddress(a.function)
	case a.addend != 0:
		bytes := b.DerefCast(b.DerefVar(a.variable), a.variable.Mode, nir.IntType(8))
		p = b.DerefPtrAsArray(bytes, b.ImmAddress(a.addend))
	default:
		p = b.DerefVar(a.variable)
	}
	if a.generic {
		return b.DerefConvert(p, nir.ModeGeneric)
	}
	return p
}

// buildDeferred translates a module-level instruction at the place of its use.
func (t *translator) buildDeferred(g *global) operand {
	if t.evaluating {
		panic(unsupportedf("a %s cannot be used in a constant", g.typ))
	}
	in := t.in
	t.in = t.inst(g.at)
	t.evaluating = true
	if t.in.Op() == spirv.OpSpecConstantOp {
		t.in = operationOf(spirv.SpecConstantOp(t.in))
	}
	t.dispatch(t.in)
	t.in, t.evaluating = in, false
	return t.deferred
}

//vtn:dispatch translator.undef
var undefs = [...]spirv.Op{spirv.OpUndef, spirv.OpPoisonKHR}

func (t *translator) undef(in spirv.Inst) { t.bind(t.undefined(t.dataType(in.ResultType()))) }

// Each of these gives its first operand as it is. For OpFreezeKHR, see removePoison.
//
//vtn:dispatch translator.identity
var identities = [...]spirv.Op{spirv.OpCopyObject, spirv.OpExpectKHR, spirv.OpFreezeKHR, spirv.OpFPGARegALTERA}

func (t *translator) identity(in spirv.Inst) {
	id, typ := spirv.ID(in.Operands()[0]), t.resultType()
	if x := t.operand(id); x.typ.kind == typePointer && typ.kind == typePointer && (x.typ.elem != nil || &x.typ.decl[0] == &typ.decl[0]) {
		typ = x.typ // it may say more than the declared type
	}
	t.bindAs(t.operandOf(id, typ), typ)
}

// An exact multiplication by one changes no number, and nothing may be fused or reassociated across it.
func (t *translator) opArithmeticFenceEXT(in spirv.ArithmeticFenceEXT) {
	x := t.value(in.Target())
	t.b.Flags = nir.Exact
	t.define(t.b.FMul(x, t.b.ImmFloat(x.Bits(), 1)))
}
